package stdlib

import (
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/manifest"
	rt "github.com/readyroom/readyroom/runtime"
)

// manifestFields are the fields of Open77's table for a manifest, each with the directive that it comes from.
var manifestFields = []struct{ name, directive string }{
	{"name", "resource"},
	{"version", "version"},
	{"open77Version", "open77_version"},
	{"autoStart", "auto_start"},
	{"reloadPolicy", "reload_policy"},
	{"dependencies", "dependencies"},
	{"permissions", "permissions"},
	{"sharedScripts", "shared_scripts"},
	{"serverScripts", "server_scripts"},
	{"clientScripts", "client_scripts"},
	{"preloadMods", "preload_mods"},
	{"clientFiles", "files"},
}

// directiveOf returns the manifest's spelling of a key.
func directiveOf(key string) string {
	if key == "client_files" {
		return "files"
	}
	for _, field := range manifestFields {
		if field.name == key {
			return field.directive
		}
	}
	return key
}

// manifestValue returns a list for a plural directive. For any other it returns the first value, a default, or nil.
func manifestValue(resource string, m *manifest.Manifest, directive string) any {
	values := m.Values(directive)
	switch directive {
	case "resource":
		return resource
	case "version":
		return m.Version
	case "auto_start":
		return m.AutoStart
	case "open77_version":
		values = append(values, "*")
	case "reload_policy":
		values = append(values, "transactional")
	case "dependencies", "permissions", "shared_scripts", "server_scripts", "client_scripts",
		"server_exports", "preload_mods", "files":
		return values
	}
	if len(values) == 0 {
		return nil
	}
	return values[0]
}

// metadata returns a manifest as a table, or its value for one key. An index, from 0, picks an item of a list.
func metadata(i *engine.Instance, resource rt.Value, key *string, index *int) (any, error) {
	name, err := resourceName(resource)
	if err != nil {
		return nil, err
	}
	r := i.Host.Resource(name)
	if r == nil || r.Manifest() == nil {
		return nil, errUnknownResource
	}
	m := r.Manifest()
	if name == i.Name() {
		m = i.Bundle().Manifest // During a reload, r still has the old generation's manifest.
	}

	if key == nil {
		all := map[string]any{}
		for _, field := range manifestFields {
			all[field.name] = manifestValue(name, m, field.directive)
		}
		return all, nil
	}

	directive := directiveOf(*key)
	values := m.Values(directive)
	if index != nil && *index >= 0 && *index < len(values) {
		return values[*index], nil
	}
	value := manifestValue(name, m, directive)
	if value == nil || orDefault(index, 0) != 0 {
		return nil, errUnknownMetadata
	}
	return value, nil
}
