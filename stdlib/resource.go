package stdlib

import (
	"hash/crc32"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	errUnknownResource = rt.Reason("unknown_resource")
	errUnknownMetadata = rt.Reason("unknown_metadata_key")
)

func defineResource(a api) {
	a.define((*host.Instance).Name, "Open77.resource.name", "GetCurrentResourceName")
	a.define(generation, "Open77.resource.generation", "GetCurrentResourceGeneration")
	a.define(resourceState, "Open77.resource.state", "GetResourceState")
	a.define(listResources, "Open77.resource.list")
	a.define(metadata, "Open77.resource.metadata", "GetResourceMetadata")
	a.define(func(i *host.Instance) int { return len(i.Host.Resources()) }, "GetNumResources")
	a.define(resourceByIndex, "GetResourceByFindIndex")
	a.define(func() bool { return true }, "IsDuplicityVersion")
	a.define(func() string { return "Lua 5.4" }, "Open77.runtime.luaVersion")
	a.define(func(i *host.Instance) bool { return i.Host.Closing() }, "Open77.runtime.isStopping")
	a.define(hashKey, "GetHashKey", "joaat")
}

func hashKey(t *rt.Thread, s string) int64 {
	t.ChargeBytes(len(s))
	return int64(crc32.ChecksumIEEE([]byte(s))) | int64(len(s)&0xFF)<<32
}

func generationOf(r *host.Resource) int {
	if r == nil || r.Instance == nil {
		return 0
	}
	return r.Instance.Generation
}

func generation(i *host.Instance, name *string) int {
	if name == nil || *name == i.Name() {
		return i.Generation
	}
	return generationOf(i.Host.Resource(*name))
}

func resourceState(i *host.Instance, name string) host.State {
	if r := i.Host.Resource(name); r != nil {
		return r.State
	}
	return host.Missing
}

type resourceRow struct {
	Name, Version           string
	State                   host.State
	Generation, MemoryBytes int
	Error                   string `lua:",omitzero"`
}

func listResources(t *rt.Thread, i *host.Instance) (rows []resourceRow) {
	for _, r := range i.Host.Resources() {
		row := resourceRow{Name: r.Name, Version: r.Version(), State: r.State, Generation: generationOf(r), MemoryBytes: r.Memory()}
		if t.Charge(100); r.Err != nil {
			row.Error = r.Err.Error()
		}
		rows = append(rows, row)
	}
	return rows
}

func resourceByIndex(i *host.Instance, index int) *string {
	if all := i.Host.Resources(); index >= 0 && index < len(all) {
		return &all[index].Name
	}
	return nil
}

// metadata gives a manifest's value for a key, its list for a plural key, or a table of all.
func metadata(i *host.Instance, name string, key *string, index *int) (any, error) {
	r := i.Host.Resource(name)
	if r == nil || r.Manifest() == nil {
		return nil, errUnknownResource
	}
	m := r.Manifest()
	if name == i.Name() {
		m = i.Bundle().Manifest
	}
	all := map[string]any{}
	for entry := range m.Entries {
		all[entry] = m.Values(entry)[0]
	}
	all["name"], all["resource"], all["version"], all["auto_start"] = name, name, m.Version, m.AutoStart
	for _, list := range []string{"dependencies", "permissions", "shared_scripts", "server_scripts", "client_scripts", "server_exports"} {
		all[list] = m.Values(list)
	}
	switch {
	case key == nil:
		return all, nil
	case index != nil && *index >= 0 && *index < len(m.Values(*key)):
		return m.Values(*key)[*index], nil
	case all[*key] == nil || orDefault(index, 0) != 0:
		return nil, errUnknownMetadata
	}
	return all[*key], nil
}
