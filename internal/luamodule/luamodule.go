// Package luamodule finds and loads the files that Lua's require names. The standard library uses it for
// running resources, and the author's tools use it so that they resolve a name in the same way.
package luamodule

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// Opener returns the Lua file at a path such as "lib/a.lua" or "@dependency/a.lua", or nil if there is none.
type Opener = func(path string) *catalog.File

// Loaded holds the result of each file that one VM has required. The zero value is ready to use.
type Loaded struct {
	// byFile has a Ref for each file's name. The Ref's value is nil while the file is still running.
	byFile map[string]*rt.Ref
}

// Require is Lua's require for the files of a bundle. It runs each file once, and raises an error if the file
// is missing, does not compile, or is already being loaded.
func (loaded *Loaded) Require(t *rt.Thread, name string, bundle *catalog.Bundle, open Opener) rt.Value {
	file, err := Find(name, t.Site().File, bundle, open)
	if err != nil {
		t.Raise("%s", err)
	}
	if module := loaded.byFile[file.Name]; module != nil {
		if rt.IsNil(module.Value) {
			t.Raise("module '%s' is still loading; do two files require each other?", name)
		}
		return module.Value
	}
	chunk, err := file.Chunk()
	if err != nil {
		t.Throw(rt.String(err.Error()))
	}

	if loaded.byFile == nil {
		loaded.byFile = map[string]*rt.Ref{}
	}
	module := &rt.Ref{}
	loaded.byFile[file.Name] = module
	defer func() {
		if rt.IsNil(module.Value) {
			delete(loaded.byFile, file.Name) // The file raised an error, and may be tried again.
		}
	}()

	value := t.Apply(chunk.Function(t.VM().Globals), rt.String(name))
	if rt.IsNil(value) {
		value = rt.Bool(true)
	}
	t.VM().Keep(module, value)
	return value
}

// Find returns the file that a module's name stands for. It takes "a.b", "a/b" and "a/b.lua" from a resource's
// folder, and "@lib/a.b" from the folder of a dependency. from is the name of the file that asks. If that file
// belongs to a dependency, the search uses the dependency's own folder and dependencies.
func Find(name, from string, bundle *catalog.Bundle, open Opener) (*catalog.File, error) {
	owner, module, err := findOwner(name, from, bundle)
	if err != nil {
		return nil, fmt.Errorf("module '%s' not found: %w", name, err)
	}
	base := Path(module)
	if file := openIn(owner, base, bundle, open); file != nil {
		return file, nil
	}
	hint := text.Suggest(base+".lua", slices.Sorted(maps.Keys(owner.Files)))
	return nil, fmt.Errorf("module '%s' not found: no file %s/%s.lua%s", name, owner.Name, base, hint)
}

// Exists reports whether Find would succeed, without the cost of the hint in Find's error.
func Exists(name, from string, bundle *catalog.Bundle, open Opener) bool {
	owner, module, err := findOwner(name, from, bundle)
	return err == nil && openIn(owner, Path(module), bundle, open) != nil
}

// Path returns the path, without ".lua", that a module's name stands for.
func Path(module string) string {
	base := strings.TrimSuffix(module, ".lua")
	if !strings.Contains(base, "/") {
		base = strings.ReplaceAll(base, ".", "/")
	}
	return path.Clean(base)
}

// openIn returns the file for a module's path in owner, or nil. The owner is bundle or a dependency of it.
func openIn(owner *catalog.Bundle, base string, bundle *catalog.Bundle, open Opener) *catalog.File {
	folder := ""
	if owner != bundle {
		folder = "@" + owner.Name
	}
	for _, candidate := range []string{base + ".lua", path.Join(base, "init.lua")} {
		if file := open(path.Join(folder, candidate)); file != nil && candidate != manifest.FileName {
			return file
		}
	}
	return nil
}

// findOwner returns the resource in which to look for a module, and the module's name within that resource.
func findOwner(name, from string, bundle *catalog.Bundle) (owner *catalog.Bundle, module string, err error) {
	resource, module, shared := manifest.CutShared(name)
	if strings.Contains(name, "..") || strings.HasPrefix(module, "/") {
		return nil, "", errors.New(`require reaches only the resource's own folder, and a dependency's as "@name/file"`)
	}

	asker, _, _ := strings.Cut(from, "/")
	owner = cmp.Or(bundle.Dependency(asker), bundle)
	switch {
	case !shared || resource == owner.Name:
		return owner, module, nil
	case owner.Manifest == nil || !owner.Manifest.DependsOn(resource):
		return nil, "", fmt.Errorf("add this line to %s/%s: dependency %q", owner.Name, manifest.FileName, resource)
	case bundle.Dependency(resource) == nil:
		return nil, "", fmt.Errorf("there is no resource %s", resource)
	}
	return bundle.Dependency(resource), module, nil
}
