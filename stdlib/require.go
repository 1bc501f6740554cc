package stdlib

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/manifest"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/text"
)

func defineRequire(a api) {
	a.define(func(t *rt.Thread, i *host.Instance, name string) rt.Value {
		return host.Local[Modules](i).Require(t, name, i.Bundle(), i.File)
	}, "require")
}

// Modules holds what each file that a VM has required returned. Its value is Go's nil while the file runs.
type Modules map[string]*rt.Ref

// Require is Lua's require for the files of a bundle, which open gives.
func (loaded *Modules) Require(t *rt.Thread, name string, b *catalog.Bundle, open func(string) *catalog.File) rt.Value {
	file, err := FindModule(name, b, open)
	if err != nil {
		t.Raise("%s", err)
	}
	if module := (*loaded)[file.Name]; module != nil {
		if module.Value == nil {
			t.Raise("module '%s' is still loading; do two files require each other?", name)
		}
		return module.Value
	}
	chunk, err := file.Chunk()
	if err != nil {
		t.Throw(rt.String(err.Error()))
	}
	module := &rt.Ref{}
	put(loaded, file.Name, module)
	defer func() {
		if module.Value == nil {
			delete(*loaded, file.Name) // it raised an error, and may be tried again
		}
	}()
	value := t.Apply(chunk.Function(t.VM().Globals), rt.String(name))
	if rt.IsNil(value) {
		value = rt.Bool(true)
	}
	t.VM().Keep(module, value)
	return value
}

// FindModule takes "a.b", "a/b" and "a/b.lua", all from the bundle's folder.
func FindModule(name string, b *catalog.Bundle, open func(string) *catalog.File) (*catalog.File, error) {
	if strings.Contains(name, "..") || strings.HasPrefix(name, "/") || strings.HasPrefix(name, "@") {
		return nil, fmt.Errorf("module '%s' not found: require reaches only the resource's own folder", name)
	}
	base := strings.TrimSuffix(name, ".lua")
	if !strings.Contains(base, "/") {
		base = strings.ReplaceAll(base, ".", "/")
	}
	base = path.Clean(base)
	for _, candidate := range []string{base + ".lua", base + "/init.lua"} {
		if file := open(candidate); file != nil && candidate != manifest.FileName {
			return file, nil
		}
	}
	return nil, fmt.Errorf("module '%s' not found: no file %s/%s.lua%s", name, b.Name, base, text.Suggest(base+".lua", slices.Sorted(maps.Keys(b.Files))))
}
