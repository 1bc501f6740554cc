package engine

import (
	"strings"

	rt "github.com/readyroom/readyroom/runtime"
)

// The limits on one Functions.
const (
	maxNames     = 256
	maxNameBytes = 64
)

// Functions holds the functions that a resource offers by name, such as its exports. The zero value is empty.
type Functions map[string]*rt.Ref

// Refusals of Functions.Set.
const (
	errName      = rt.Reason("invalid_name")
	errNameLimit = rt.Reason("registration_limit")
)

// IsFunctionName reports whether a name has 1 to 64 bytes, none of which is NUL.
func IsFunctionName(name string) bool {
	return name != "" && len(name) <= maxNameBytes && !strings.Contains(name, "\x00")
}

// Set offers a function under a name that passes IsFunctionName, in place of any other.
func (f *Functions) Set(i *Instance, name string, fn rt.Value) error {
	if !IsFunctionName(name) {
		return errName
	}
	f.Remove(name)
	if len(*f) >= maxNames {
		return errNameLimit
	}
	if *f == nil {
		*f = Functions{}
	}
	(*f)[name] = &rt.Ref{}
	i.VM.Keep((*f)[name], fn)
	return nil
}

// Remove takes away the function of a name, and reports whether there was one.
func (f Functions) Remove(name string) bool {
	ref := f[name]
	if ref != nil {
		ref.Release()
		delete(f, name)
	}
	return ref != nil
}

// publishManifestExports offers the global functions that the manifest names.
func (i *Instance) publishManifestExports() error {
	m := i.bundle.Manifest
	for _, entry := range m.Entries["server_export"] {
		fn, defined := i.VM.Globals.Field(entry.Value).Function()
		if !defined {
			const format = "manifest_export_missing:%s (no script defines that global function)"
			return m.Fault(entry.Pos, format, entry.Value)
		}
		if err := i.Exports.Set(i, entry.Value, fn.Value()); err != nil {
			return m.Fault(entry.Pos, "invalid_manifest_export:server_export:%s (%s)", entry.Value, err)
		}
	}
	return nil
}
