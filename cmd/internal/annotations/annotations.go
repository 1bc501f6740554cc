// Package annotations reads the types of functions from LuaLS annotations, such as those of the API.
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

	named   map[string]*Type
	parents map[string][]string
}

var (
	function  = regexp.MustCompile(`^function ([\w.:]+)\(`)
	classLine = regexp.MustCompile(`^(?:\(\w+\)\s*)?([\w.]+)(?:\s*:\s*([\w., ]+))?`)
	// choiceLine matches the break before a choice that an alias lists on a line of its own.
	choiceLine = regexp.MustCompile(`(?:\s*#[^\n]*)?\n---\s*\|`)
)

// Read takes in what it understands of a file. A type that it cannot read is any.
func Read(source string) *Definitions {
	r := reader{Definitions: &Definitions{map[string][][]Field{}, map[string]*Type{}, map[string][]string{}}}
	for line := range strings.Lines(choiceLine.ReplaceAllString(source, " |")) {
		r.line(strings.TrimSpace(line))
	}
	return r.Definitions
}

// reader keeps what the lines above a declaration have said.
type reader struct {
	*Definitions
	class      *Type
	parameters []Field
	overloads  [][]Field
}

func (r *reader) line(line string) {
	if found := function.FindStringSubmatch(line); found != nil {
		r.Functions[found[1]] = append([][]Field{r.parameters}, r.overloads...)
	}
	if !strings.HasPrefix(line, "---") {
		*r = reader{Definitions: r.Definitions}
		return
	}
	switch tag, rest, _ := strings.Cut(line, " "); tag {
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
		var one Type
		newParser(rest).field(&one)
		r.parameters = append(r.parameters, one.Fields...)
	case "---@overload":
		r.overloads = append(r.overloads, newParser(rest).union().Fields)
	}
}

// Choices gives what a type may be, with no unions and no names of classes or aliases left.
// A class has its parents' fields too.
func (d *Definitions) Choices(t *Type) []*Type { return d.choices(t, map[string]bool{}) }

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
