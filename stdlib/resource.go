package stdlib

import (
	"hash/crc32"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// resourceRowCost is what describing one resource spends, in instructions.
	resourceRowCost = 100

	errUnknownResource = rt.Reason("unknown_resource")
	errUnknownMetadata = rt.Reason("unknown_metadata_key")
)

func defineResource(a API) {
	a.Define((*engine.Instance).Name, "Open77.resource.name", "GetCurrentResourceName")
	a.Define(generation, "Open77.resource.generation", "GetCurrentResourceGeneration")
	a.Define(resourceState, "Open77.resource.state", "GetResourceState")
	a.Define(listResources, "Open77.resource.list")
	a.Define(metadata, "Open77.resource.metadata", "GetResourceMetadata")
	a.Define(countResources, "GetNumResources")
	a.Define(resourceByIndex, "GetResourceByFindIndex")

	a.Define(isServer, "IsDuplicityVersion")
	a.Define(luaVersion, "Open77.runtime.luaVersion")
	a.Define(isHostStopping, "Open77.runtime.isStopping")
	a.Define(hashKey, "GetHashKey", "joaat")
	a.Define(entityExists, "DoesEntityExist")

	defineMetrics(a)
}

func countResources(i *engine.Instance) int { return len(i.Host.Resources()) }

// isServer lets a script that is shared with clients tell which side it runs on.
func isServer() bool { return true }

func luaVersion() string { return "Lua 5.4" }

func isHostStopping(i *engine.Instance) bool { return i.Host.Closing() }

// hashKey returns a name's CRC-32 in the low 32 bits, and the low byte of its length in the 8 bits above them.
func hashKey(t *rt.Thread, value rt.Value) (int64, error) {
	name, isString := value.Text()
	if !isString {
		return 0, engine.ErrArgument
	}
	t.ChargeBytes(len(name))

	checksum := int64(crc32.ChecksumIEEE([]byte(name)))
	lengthByte := int64(len(name) & 0xFF)
	return lengthByte<<32 | checksum, nil
}

// resourceName reads an argument that names a resource, which need not exist.
func resourceName(value rt.Value) (string, error) {
	name, _ := value.Text()
	if name == "" {
		return "", rt.Reason("invalid_resource_name")
	}
	return name, nil
}

// generationOf returns the number of a resource's running generation, or 0. The resource may be nil.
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
		row := resourceRow{
			Name:        r.Name,
			Version:     r.Version(),
			State:       r.State,
			Generation:  generationOf(r),
			MemoryBytes: r.Memory(),
		}
		t.Charge(resourceRowCost)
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
