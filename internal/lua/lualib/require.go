package lualib

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	rt "github.com/readyroom/readyroom/runtime"
)

// modules is the state of require in a Script. Like Lua 5.4's, it keeps to its first `loaded`
// and `preload` tables, but reads package.path and package.searchers anew each time.
type modules struct {
	packageTable, loaded, preload *rt.Table
}

// openPackage adds require and package to a new VM, whose libraries count as loaded modules.
func openPackage(vm *rt.VM) {
	m := modules{packageTable: rt.NewTable(0, 0), loaded: rt.NewTable(0, 0), preload: rt.NewTable(0, 0)}
	function := func(fn rt.GoFunction) rt.Value {
		return rt.NewFunction(fn, m.packageTable.Value(), m.loaded.Value(), m.preload.Value())
	}
	separator := string(filepath.Separator)
	m.packageTable.SetField("config", rt.String(separator+"\n;\n?\n!\n-\n"))
	m.packageTable.SetField("path", rt.String(filepath.FromSlash("./?.lua;./?/init.lua")))
	m.packageTable.SetField("cpath", rt.String(""))
	m.packageTable.SetField("loaded", m.loaded.Value())
	m.packageTable.SetField("preload", m.preload.Value())
	searchers := rt.NewList([]rt.Value{function(m.findPreloaded), function(m.findFile)})
	m.packageTable.SetField("searchers", searchers.Value())
	m.packageTable.SetField("searchpath", rt.NewFunction(searchPath))
	vm.Globals.SetField("package", m.packageTable.Value())
	vm.Globals.SetField("require", function(m.require))
	for name, v := range vm.Globals.Keyed() {
		// The name json is left free for a file, since well-known modules have it.
		if v.Kind() == rt.TableKind && name.String() != "json" {
			m.loaded.Set(name, v)
		}
	}
}

func (m modules) require(t *rt.Thread) int {
	name := rt.String(t.StringArg(1))
	loaded := m.loaded.Value()
	if module := t.Index(loaded, name); rt.Truthy(module) {
		return t.Return(module)
	}
	loader, origin := m.findLoader(t, name)
	if module := t.Apply(loader, name, origin); !rt.IsNil(module) {
		t.SetIndex(loaded, name, module)
	} else if rt.IsNil(t.Index(loaded, name)) {
		t.SetIndex(loaded, name, rt.Bool(true))
	}
	return t.Return(t.Index(loaded, name), origin)
}

// findLoader asks each searcher in turn. If none has the module, its error lists what they tried.
func (m modules) findLoader(t *rt.Thread, name rt.Value) (loader, origin rt.Value) {
	searchers, isTable := rt.AsTable(m.packageTable.Field("searchers"))
	if !isTable {
		t.Raise("'package.searchers' must be a table")
	}
	var tried strings.Builder
	for i := 1; !rt.IsNil(searchers.Get(rt.Int(i))); i++ {
		t.Return(searchers.Get(rt.Int(i)), name)
		t.Call(1, 2)
		origin = t.Pop()
		loader = t.Pop()
		if loader.Kind() == rt.FunctionKind {
			return loader, origin
		}
		if reason, isText := rt.AsString(loader); isText {
			tried.WriteString("\n\t" + reason)
		}
	}
	t.Raise("module '%s' not found:%s", name, tried.String())
	return rt.Nil, rt.Nil
}

func (m modules) findPreloaded(t *rt.Thread) int {
	name := t.StringArg(1)
	if loader := t.Index(m.preload.Value(), rt.String(name)); !rt.IsNil(loader) {
		return t.Return(loader, rt.String(":preload:"))
	}
	return returnString(t, fmt.Sprintf("no field package.preload['%s']", name))
}

func (m modules) findFile(t *rt.Thread) int {
	name := t.StringArg(1)
	templates, isText := rt.AsString(m.packageTable.Field("path"))
	if !isText {
		t.Raise("'package.path' must be a string")
	}
	path, err := firstFile(strings.ReplaceAll(name, ".", string(filepath.Separator)), templates)
	if err != nil {
		return returnString(t, err.Error())
	}
	loader, err := loadPath(path, t.VM().Globals.Value())
	if err != nil {
		t.Raise("error loading module '%s' from file '%s':\n\t%s", name, path, err)
	}
	return t.Return(loader, rt.String(path))
}

func searchPath(t *rt.Thread) int {
	name := t.StringArg(1)
	templates := t.StringArg(2)
	if separator := t.OptionalStringArg(3, "."); separator != "" {
		name = strings.ReplaceAll(name, separator, t.OptionalStringArg(4, string(filepath.Separator)))
	}
	path, err := firstFile(name, templates)
	return returnOutcome(t, rt.String(path), err)
}

// firstFile puts name in place of each "?" in templates such as "?.lua;lib/?.lua", and returns the first path
// that is a file.
func firstFile(name, templates string) (string, error) {
	paths := strings.Split(strings.ReplaceAll(templates, "?", name), ";")
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path, nil
		}
	}
	return "", fmt.Errorf("no file '%s'", strings.Join(paths, "'\n\tno file '"))
}
