package stdlib

import (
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

func defineRequire(a api) { a.define(require, "require") }

// modules holds what each required file returned. Its value is Go's nil while the file runs.
type modules map[string]*rt.Ref

func require(t *rt.Thread, i *host.Instance, name string) rt.Value {
	file := findModule(t, i, name)
	loaded := host.Local[modules](i)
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
	value := t.Apply(chunk.Function(i.VM.Globals), rt.String(name))
	if rt.IsNil(value) {
		value = rt.Bool(true)
	}
	i.VM.Keep(module, value)
	return value
}

// findModule takes "a.b", "a/b" and "a/b.lua", all from the resource's folder.
func findModule(t *rt.Thread, i *host.Instance, name string) *catalog.File {
	if strings.Contains(name, "..") || strings.HasPrefix(name, "/") || strings.HasPrefix(name, "@") {
		t.Raise("module '%s' not found: require reaches only the resource's own folder", name)
	}
	base := strings.TrimSuffix(name, ".lua")
	if !strings.Contains(base, "/") {
		base = strings.ReplaceAll(base, ".", "/")
	}
	base = path.Clean(base)
	for _, candidate := range []string{base + ".lua", base + "/init.lua"} {
		if file := i.File(candidate); file != nil && candidate != manifest.FileName {
			return file
		}
	}
	t.Raise("module '%s' not found: no file %s/%s.lua%s", name, i.Name(), base,
		text.Suggest(base+".lua", slices.Sorted(maps.Keys(i.Bundle().Files))))
	return nil
}
