package stdlib

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

func defineRequire(a API) {
	a.Define(func(t *rt.Thread, i *engine.Instance, name string) rt.Value {
		t.Charge(len(name))
		// A file of the same name comes first, so that a new Go module changes no resource.
		if load := i.Preloaded(name); load != nil && !hasModuleFile(i, name, t.Site().File) {
			return load(t)
		}
		return engine.Local[Modules](i).Require(t, name, i.Bundle(), i.File)
	}, "require")
}

// Modules holds what each file that a VM has required returned. Its value is nil while the file runs.
type Modules map[string]*rt.Ref

// Require is Lua's require for the files of a bundle, which open gives.
func (loaded *Modules) Require(t *rt.Thread, name string, b *catalog.Bundle, open func(string) *catalog.File) rt.Value {
	file, err := FindModule(name, t.Site().File, b, open)
	if err != nil {
		t.Raise("%s", err)
	}
	if module := (*loaded)[file.Name]; module != nil {
		if rt.IsNil(module.Value) {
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
		if rt.IsNil(module.Value) {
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

// FindModule takes "a.b", "a/b" and "a/b.lua" from a resource's folder, and "@lib/a.b"
// from that of a dependency. from is the name of the file that asks. If that is a
// dependency's, so are the folder and the dependencies that count.
func FindModule(name, from string, b *catalog.Bundle, open func(string) *catalog.File) (*catalog.File, error) {
	owner, module, err := moduleOwner(name, from, b)
	if err != nil {
		return nil, fmt.Errorf("module '%s' not found: %w", name, err)
	}
	base := ModulePath(module)
	if file := openModule(base, owner, b, open); file != nil {
		return file, nil
	}
	hint := text.Suggest(base+".lua", slices.Sorted(maps.Keys(owner.Files)))
	return nil, fmt.Errorf("module '%s' not found: no file %s/%s.lua%s", name, owner.Name, base, hint)
}

// hasModuleFile reports whether FindModule would succeed, without the cost of its hint.
func hasModuleFile(i *engine.Instance, name, from string) bool {
	owner, module, err := moduleOwner(name, from, i.Bundle())
	return err == nil && openModule(ModulePath(module), owner, i.Bundle(), i.File) != nil
}

// openModule gives the file that a module's path stands for in owner, which is b or a dependency of it, or nil.
func openModule(base string, owner, b *catalog.Bundle, open func(string) *catalog.File) *catalog.File {
	folder := ""
	if owner != b {
		folder = "@" + owner.Name
	}
	for _, candidate := range []string{base + ".lua", path.Join(base, "init.lua")} {
		if file := open(path.Join(folder, candidate)); file != nil && candidate != manifest.FileName {
			return file
		}
	}
	return nil
}

// ModulePath gives the path, without ".lua", that a module's name stands for.
func ModulePath(module string) string {
	base := strings.TrimSuffix(module, ".lua")
	if !strings.Contains(base, "/") {
		base = strings.ReplaceAll(base, ".", "/")
	}
	return path.Clean(base)
}

// moduleOwner gives the resource in which a module is to be looked for, and the rest of its name.
func moduleOwner(name, from string, b *catalog.Bundle) (owner *catalog.Bundle, module string, err error) {
	resource, module, shared := manifest.CutShared(name)
	if strings.Contains(name, "..") || strings.HasPrefix(module, "/") {
		return nil, "", errors.New(`require reaches only the resource's own folder, and a dependency's as "@name/file"`)
	}
	asker, _, _ := strings.Cut(from, "/")
	owner = cmp.Or(b.Dependency(asker), b)
	switch {
	case !shared || resource == owner.Name:
		return owner, module, nil
	case owner.Manifest == nil || !owner.Manifest.DependsOn(resource):
		return nil, "", fmt.Errorf("add this line to %s/%s: dependency %q", owner.Name, manifest.FileName, resource)
	case b.Dependency(resource) == nil:
		return nil, "", fmt.Errorf("there is no resource %s", resource)
	}
	return b.Dependency(resource), module, nil
}
