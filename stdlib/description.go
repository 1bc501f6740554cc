package stdlib

import (
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/readyroom/readyroom/host/manifest"
	rt "github.com/readyroom/readyroom/runtime"
)

// description is the API in LuaLS annotations, one file per topic. The aliases
// and permissions come from the bindings.
//
//go:embed api/*.lua
var description embed.FS

var declaration = regexp.MustCompile(`^function ([\w.:]+)\((.*)\) end$`)

// topics gives the files of the description, in the order of the manual.
func topics() (texts []string) {
	for name := range strings.FieldsSeq(`ready events threads promise exports chat players rights resource log
		kvp files tunables statebags mysql http vectors controller world`) {
		text, _ := description.ReadFile("api/" + name + ".lua")
		texts = append(texts, strings.TrimPrefix(string(text), "---@meta\n"))
	}
	return texts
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

func alsoKnownAs(name string) []string {
	if others := aliases()[name]; len(others) > 0 {
		return []string{fmt.Sprintf("Also `%s`.", strings.Join(others, "`, `"))}
	}
	return nil
}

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
			if strings.HasPrefix(line, name+" = {}") && strings.HasPrefix(name, "Open77.") && !strings.Contains(out.String(), "---@class "+name+"\n") {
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

// Reference gives the API as a page of the manual.
func Reference() string {
	var out strings.Builder
	out.WriteString("# The Lua API\n\nMisuse raises an error with file and line. An expected failure gives `nil, reason` or `false, reason`,\n" +
		"and a missing permission `nil, \"permission_denied:NAME\"`. This page is generated from `stdlib/api`.\n")
	for _, topic := range topics() {
		heading, rest, _ := strings.Cut(topic, "\n\n")
		fmt.Fprintf(&out, "\n#%s\n", strings.Replace(strings.ReplaceAll("\n"+heading, "\n-- ", "\n")[1:], "\n", "\n\n", 1))
		for paragraph := range strings.SplitSeq(rest, "\n\n") {
			out.WriteString(describe(strings.Split(strings.TrimSpace(paragraph), "\n")))
		}
	}
	return out.String()
}

// describe turns one function, class or variable into Markdown.
func describe(lines []string) string {
	var prose []string
	tags := map[string][]string{}
	for _, line := range lines {
		if tagged, ok := strings.CutPrefix(line, "---@"); ok {
			tag, text, _ := strings.Cut(tagged, " ")
			tags[tag] = append(tags[tag], text)
		} else if text, ok := strings.CutPrefix(line, "---"); ok {
			prose = append(prose, text)
		}
	}
	last := lines[len(lines)-1]
	switch found := declaration.FindStringSubmatch(last); {
	case found != nil:
		if permissions := Bindings()[found[1]].Permissions; len(permissions) > 0 {
			prose = append(prose, fmt.Sprintf("Needs `%s`.", strings.Join(permissions, "` or `")))
		}
		prose = append(prose, alsoKnownAs(found[1])...)
		signature := fmt.Sprintf("%s(%s)", found[1], typed(tags["param"]))
		if len(tags["return"]) > 0 {
			signature += " -> " + strings.Join(tags["return"], ", ")
		}
		return fmt.Sprintf("\n**`%s`**\n%s\n", signature, strings.Join(prose, "\n"))
	case len(tags["field"]) > 0 && len(prose) == 0:
		return fmt.Sprintf("\nA `%s` is `{ %s }`.\n", tags["class"][0], typed(tags["field"]))
	case len(tags["alias"]) > 0:
		name, meaning, _ := strings.Cut(tags["alias"][0], " ")
		return fmt.Sprintf("\nA `%s` is `%s`.\n", name, meaning)
	case len(prose) > 0:
		name, _, _ := strings.Cut(last, " =")
		prose = append(prose, alsoKnownAs(name)...)
		return fmt.Sprintf("\n**`%s`**\n%s\n", name, strings.Join(prose, "\n"))
	}
	return ""
}

// typed turns "name type" pairs into "name: type, ...".
func typed(pairs []string) string {
	for n := range pairs {
		pairs[n] = strings.Replace(pairs[n], " ", ": ", 1)
	}
	return strings.Join(pairs, ", ")
}
