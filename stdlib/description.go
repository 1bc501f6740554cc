package stdlib

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/readyroom/readyroom/internal/manifest"
	rt "github.com/readyroom/readyroom/runtime"
)

// description is the API in LuaLS annotations, one file per topic. The aliases
// and permissions come from the bindings.
//
//go:embed api/*.lua
var description embed.FS

var declaration = regexp.MustCompile(`^function ([\w.:]+)\((.*)\) end$`)

// firstTopics are the files of the description that open the manual, in order.
const firstTopics = `ready events threads promise exports chat players life stats nearby presentation
	rights resource log kvp files tunables statebags mysql http vectors controller world`

// topics gives the files of the description in the order of the manual: those
// in firstTopics, and then the others by name.
func topics() (texts []string) {
	order := strings.Fields(firstTopics)
	rank := func(file string) int {
		if at := slices.Index(order, strings.TrimSuffix(path.Base(file), ".lua")); at >= 0 {
			return at
		}
		return len(order)
	}
	files, _ := fs.Glob(description, "api/*.lua") // The pattern is valid, and the result is sorted.
	slices.SortStableFunc(files, func(a, b string) int { return rank(a) - rank(b) })
	for _, file := range files {
		text, _ := description.ReadFile(file)
		texts = append(texts, strings.TrimPrefix(string(text), "---@meta\n"))
	}
	return texts
}

// firstResult finds the type of each function's first result.
var firstResult = regexp.MustCompile(`(?m)^---@return (\S+).*\n(?:---.*\n)*function ([\w.]+)\(`)

// failingWithFalse has the functions that are described as giving false, and not nil, when they fail.
var failingWithFalse = sync.OnceValue(func() map[string]bool {
	all := map[string]bool{}
	for _, found := range firstResult.FindAllStringSubmatch(strings.Join(topics(), "\n"), -1) {
		all[found[2]] = found[1] == "boolean" || strings.HasSuffix(found[1], "|false")
	}
	return all
})

// refusalOf gives the first result of a function that fails: false or nil.
func refusalOf(function string) rt.Value {
	if failingWithFalse()[function] {
		return rt.Bool(false)
	}
	return rt.Nil
}

// aliases has the other names of each function or table, in order.
var aliases = sync.OnceValue(func() map[string][]string {
	all := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(Bindings())) {
		if b := Bindings()[name]; b.Name != name && !b.InAlias {
			all[b.Name] = append(all[b.Name], name)
		}
	}
	return all
})

// Definitions gives the API as one file for lua-language-server.
func Definitions() string {
	var out, assignments strings.Builder
	out.WriteString("---@meta\n-- The Readyroom API, for editors. It is generated; do not edit it.\n")
	for _, topic := range topics() {
		out.WriteString("\n")
		for line := range strings.Lines(topic) {
			if found := declaration.FindStringSubmatch(strings.TrimSpace(line)); found != nil {
				if permissions := Bindings()[found[1]].Permissions; len(permissions) > 0 {
					fmt.Fprintf(&out, "---\n---Needs the permission `%s`.\n", permissions[0])
				}
			}
			name, _, _ := strings.Cut(strings.TrimPrefix(strings.Replace(line, "(", " ", 1), "function "), " ")
			for _, alias := range aliases()[name] {
				fmt.Fprintf(&assignments, "%s = %s\n", alias, name)
			}
			// Only in a class does the editor mark a misspelt function.
			if strings.HasPrefix(line, name+" = {}") && strings.HasPrefix(name, "Open77.") {
				fmt.Fprintf(&out, "---@class %s\n", name)
			}
			out.WriteString(line)
		}
	}
	out.WriteString("\n" + assignments.String() + "\n-- The keys of open77.lua.\n")
	for _, key := range manifest.Keys() {
		if rt.IsNil(bindings().Get(key)) && key != "name" { // too likely a forgotten local
			fmt.Fprintf(&out, "---@type fun(value: string|string[]|boolean)\n%s = nil\n", key)
		}
	}
	return out.String()
}
