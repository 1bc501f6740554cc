// Package apidoc describes the Lua API of a library: the names of each function, the permissions that it
// needs, and its documentation. The author's tools and the editor definitions are made from this description,
// so they know an embedder's namespaces as well as the standard ones.
package apidoc

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	rt "github.com/readyroom/readyroom/runtime"
)

// Binding is what is known of a function besides its code.
type Binding struct {
	// Name is the function's first name. Its other names are aliases.
	Name string
	// Permissions lists the permissions of which a caller needs one. It is empty if anyone may call.
	Permissions []string
	// Abilities lists what the game must be able to do.
	Abilities []string
	// InAlias says that the function has this name only because its table has an alias.
	InAlias bool
}

// Part is what one module has defined. The module adds it to its library as a note.
type Part struct {
	// Topics are the texts of LuaLS annotation files, in the order of the manual.
	Topics []string
	// Bindings has every function by each of its names.
	Bindings map[string]Binding
}

// GoModule is the note of a library in which require finds a module of that name that is written in Go.
type GoModule string

// firstResult finds the type of each function's first result.
var firstResult = regexp.MustCompile(`(?m)^---@return (\S+).*\n(?:---.*\n)*function ([\w.]+)\(`)

// FailingWithFalse returns the functions that are described as returning false, and not nil, when they fail.
func (p *Part) FailingWithFalse() map[string]bool {
	all := map[string]bool{}
	for _, found := range firstResult.FindAllStringSubmatch(strings.Join(p.Topics, "\n"), -1) {
		resultType, function := found[1], found[2]
		all[function] = resultType == "boolean" || strings.HasSuffix(resultType, "|false")
	}
	return all
}

// Description joins the parts of a whole library. It never changes, so any goroutine may read it.
type Description struct {
	Part
	Library *rt.Library
	// Aliases has the other names of each function or table, sorted.
	Aliases map[string][]string
	// Permissions lists every permission that some function needs, sorted.
	Permissions []string
	// GoModules lists the names that require finds without a file.
	GoModules []string
}

// Of describes a library to which nothing more will be added. A module that was installed twice counts once.
func Of(library *rt.Library) *Description {
	d := &Description{Library: library, Aliases: map[string][]string{}}
	d.Bindings = map[string]Binding{}
	seen := map[*Part]bool{}
	for _, note := range library.Notes() {
		switch note := note.(type) {
		case GoModule:
			d.GoModules = append(d.GoModules, string(note))
		case *Part:
			if !seen[note] {
				d.Topics = append(d.Topics, note.Topics...)
			}
			seen[note] = true
			maps.Copy(d.Bindings, note.Bindings)
		}
	}

	for _, name := range slices.Sorted(maps.Keys(d.Bindings)) {
		binding := d.Bindings[name]
		d.Permissions = append(d.Permissions, binding.Permissions...)
		if binding.Name != name && !binding.InAlias {
			d.Aliases[binding.Name] = append(d.Aliases[binding.Name], name)
		}
	}
	slices.Sort(d.Permissions)
	d.Permissions = slices.Compact(d.Permissions)
	return d
}
