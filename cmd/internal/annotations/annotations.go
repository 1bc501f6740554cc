// Package annotations reads LuaLS annotations, such as those that describe the API. Read collects the classes,
// aliases and functions of a file, and types.go parses each type. Permissions and MentionsEvent search the prose.
package annotations

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Definitions are the classes, aliases and functions of some annotated Lua.
type Definitions struct {
	// Functions has each function's lists of parameters: its own, and one for each overload.
	Functions map[string][][]Field

	// named has the meaning of each class and alias, and parents the classes that each class extends.
	named   map[string]*Type
	parents map[string][]string
}

var (
	function  = regexp.MustCompile(`^function ([\w.:]+)\(`)
	classLine = regexp.MustCompile(`^(?:\(\w+\)\s*)?([\w.]+)(?:\s*:\s*([\w., ]+))?`)
	// choiceLine matches the break before a choice that an alias lists on a line of its own.
	choiceLine = regexp.MustCompile(`(?:\s*#[^\n]*)?\n---\s*\|`)
)

// Read returns the definitions in a file, and skips what it does not understand. A type that is missing is any.
func Read(source string) *Definitions {
	definitions := &Definitions{
		Functions: map[string][][]Field{},
		named:     map[string]*Type{},
		parents:   map[string][]string{},
	}
	r := reader{Definitions: definitions}
	for line := range strings.Lines(choiceLine.ReplaceAllString(source, " |")) {
		r.readLine(strings.TrimSpace(line))
	}
	return definitions
}

// reader keeps what the lines above a declaration have said.
type reader struct {
	*Definitions
	class      *Type
	parameters []Field
	overloads  [][]Field
}

// readLine adds one line to the definitions. A line that is no annotation ends the declaration.
func (r *reader) readLine(line string) {
	if found := function.FindStringSubmatch(line); found != nil {
		r.Functions[found[1]] = append([][]Field{r.parameters}, r.overloads...)
	}
	if !strings.HasPrefix(line, "---") {
		*r = reader{Definitions: r.Definitions}
		return
	}

	tag, rest, _ := strings.Cut(line, " ")
	switch tag {
	case "---@class":
		if parts := classLine.FindStringSubmatch(rest); parts != nil {
			r.class = &Type{Kind: Record}
			r.named[parts[1]] = r.class
			r.parents[parts[1]] = strings.Fields(strings.ReplaceAll(parts[2], ",", " "))
		}
	case "---@field":
		if r.class != nil {
			newParser(rest).field(r.class)
		}
	case "---@alias":
		name, meaning, _ := strings.Cut(rest, " ")
		r.named[name] = newParser(meaning).union()
	case "---@param":
		var parsed Type
		newParser(rest).field(&parsed)
		r.parameters = append(r.parameters, parsed.Fields...)
	case "---@overload":
		r.overloads = append(r.overloads, newParser(rest).union().Fields)
	}
}

// Choices returns the types that a type may be, with its unions flattened and the names of classes and aliases
// replaced by their meanings. A class has its parents' fields too.
func (d *Definitions) Choices(t *Type) []*Type { return d.choices(t, map[string]bool{}) }

// choices does the work of Choices. The names in within are being expanded, so a cycle ends at them.
func (d *Definitions) choices(t *Type, within map[string]bool) (all []*Type) {
	meaning := d.named[t.Text]
	switch {
	case t.Kind == Union:
		for _, choice := range t.Choices {
			all = append(all, d.choices(choice, within)...)
		}
		return all
	case t.Kind != Named || meaning == nil:
		return []*Type{t}
	case within[t.Text]:
		return nil
	}
	within[t.Text] = true
	defer delete(within, t.Text)
	if meaning.Kind != Record {
		return d.choices(meaning, within)
	}

	whole := *meaning
	for _, name := range d.parents[t.Text] {
		for _, parent := range d.choices(&Type{Kind: Named, Text: name}, within) {
			whole.Fields = slices.Concat(whole.Fields, parent.Fields)
			whole.Item = cmp.Or(whole.Item, parent.Item)
		}
	}
	return []*Type{&whole}
}
