package stdlib

import (
	"hash/crc32"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/manifest"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	errUnknownResource = rt.Reason("unknown_resource")
	errUnknownMetadata = rt.Reason("unknown_metadata_key")
)

func defineResource(a API) {
	a.Define((*engine.Instance).Name, "Open77.resource.name", "GetCurrentResourceName")
	a.Define(generation, "Open77.resource.generation", "GetCurrentResourceGeneration")
	a.Define(resourceState, "Open77.resource.state", "GetResourceState")
	a.Define(listResources, "Open77.resource.list")
	a.Define(metadata, "Open77.resource.metadata", "GetResourceMetadata")
	a.Define(func(i *engine.Instance) int { return len(i.Host.Resources()) }, "GetNumResources")
	a.Define(resourceByIndex, "GetResourceByFindIndex")
	a.Define(func() bool { return true }, "IsDuplicityVersion")
	a.Define(func() string { return "Lua 5.4" }, "Open77.runtime.luaVersion")
	a.Define(func(i *engine.Instance) bool { return i.Host.Closing() }, "Open77.runtime.isStopping")
	a.Define(hashKey, "GetHashKey", "joaat")
	a.Define(entityExists, "DoesEntityExist")
	defineMetrics(a)
}

func hashKey(t *rt.Thread, value rt.Value) (int64, error) {
	name, isString := value.Text()
	if !isString {
		return 0, engine.ErrArgument
	}
	t.ChargeBytes(len(name))
	return int64(crc32.ChecksumIEEE([]byte(name))) | int64(len(name)&0xFF)<<32, nil
}

// resourceName reads an argument that names a resource, which need not exist.
func resourceName(value rt.Value) (string, error) {
	name, _ := value.Text()
	if name == "" {
		return "", rt.Reason("invalid_resource_name")
	}
	return name, nil
}

func generationOf(r *engine.Resource) int {
	if r == nil || r.Instance == nil {
		return 0
	}
	return r.Instance.Generation
}

func generation(i *engine.Instance, name *string) int {
	if name == nil || *name == i.Name() {
		return i.Generation
	}
	return generationOf(i.Host.Resource(*name))
}

func resourceState(i *engine.Instance, name string) engine.State {
	if r := i.Host.Resource(name); r != nil {
		return r.State
	}
	return engine.Missing
}

type resourceRow struct {
	Name, Version           string
	State                   engine.State
	Generation, MemoryBytes int
	Error                   string `lua:",omitzero"`
}

func listResources(t *rt.Thread, i *engine.Instance) (rows []resourceRow) {
	for _, r := range i.Host.Resources() {
		row := resourceRow{Name: r.Name, Version: r.Version(), State: r.State, Generation: generationOf(r), MemoryBytes: r.Memory()}
		t.Charge(100)
		if r.Err != nil {
			row.Error = r.Err.Error()
		}
		rows = append(rows, row)
	}
	return rows
}

func resourceByIndex(i *engine.Instance, index int) *string {
	if all := i.Host.Resources(); index >= 0 && index < len(all) {
		return &all[index].Name
	}
	return nil
}

// manifestFields are those of Open77's table for a manifest, each with the directive that it comes from.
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

// directiveOf gives the manifest's spelling of a key.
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

// manifestValue gives a list for a plural directive and the first value for any other, or nil.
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

// metadata gives a manifest as a table, or its value for one key. An index, from 0, picks one of a list.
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
		m = i.Bundle().Manifest // During a reload, the resource's own is still the old one.
	}
	if key == nil {
		all := map[string]any{}
		for _, field := range manifestFields {
			all[field.name] = manifestValue(name, m, field.directive)
		}
		return all, nil
	}
	directive := directiveOf(*key)
	if values := m.Values(directive); index != nil && *index >= 0 && *index < len(values) {
		return values[*index], nil
	}
	value := manifestValue(name, m, directive)
	if value == nil || orDefault(index, 0) != 0 {
		return nil, errUnknownMetadata
	}
	return value, nil
}
