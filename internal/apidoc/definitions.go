package apidoc

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/readyroom/readyroom/internal/manifest"
	rt "github.com/readyroom/readyroom/runtime"
)

// Declaration matches the line that declares a function. Its groups are the name and the parameters.
var Declaration = regexp.MustCompile(`^function ([\w.:]+)\((.*)\) end$`)

// Definitions returns the API as one file for lua-language-server.
func (d *Description) Definitions() string {
	var out, aliases strings.Builder
	out.WriteString("---@meta\n-- The Readyroom API, for editors. It is generated; do not edit it.\n")
	for _, topic := range d.Topics {
		out.WriteString("\n")
		for line := range strings.Lines(topic) {
			name := declaredName(line)
			out.WriteString(d.annotationsBefore(line, name))
			out.WriteString(line)
			for _, alias := range d.Aliases[name] {
				fmt.Fprintf(&aliases, "%s = %s\n", alias, name)
			}
		}
	}
	return out.String() + "\n" + aliases.String() + "\n" + d.manifestKeys()
}

// declaredName returns the first word of a line after any "function", which is the name if the line declares one.
func declaredName(line string) string {
	line = strings.TrimPrefix(line, "function ")
	if end := strings.IndexAny(line, "( "); end >= 0 {
		return line[:end]
	}
	return line
}

// annotationsBefore returns the lines that the generated file adds above a declaration.
func (d *Description) annotationsBefore(line, name string) string {
	permissions := d.Bindings[name].Permissions
	switch {
	case len(permissions) > 0 && Declaration.MatchString(strings.TrimSpace(line)):
		return fmt.Sprintf("---\n---Needs the permission `%s`.\n", permissions[0])
	case strings.HasPrefix(line, name+" = {}") && strings.HasPrefix(name, "Open77."):
		// The editor marks a misspelt function only if its table is a class.
		return fmt.Sprintf("---@class %s\n", name)
	}
	return ""
}

// manifestKeys declares the keys of open77.lua, which the editor would otherwise mark as undefined globals.
func (d *Description) manifestKeys() string {
	var out strings.Builder
	out.WriteString("-- The keys of open77.lua.\n")
	for _, key := range manifest.Keys() {
		// A global called name is more often a local that the author forgot to declare.
		if key != "name" && rt.IsNil(d.Library.Get(key)) {
			fmt.Fprintf(&out, "---@type fun(value: string|string[]|boolean)\n%s = nil\n", key)
		}
	}
	return out.String()
}
