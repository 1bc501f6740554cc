package annotations

import (
	"regexp"
	"strings"
)

// Kind is the form of a Type.
type Kind int

// The kinds of type.
const (
	Named    Kind = iota // string, integer, Position
	Literal              // "alive"
	Union                // A|B
	List                 // A[]
	Record               // { name: A }, table<string, A> or a class
	Function             // fun(name: A): B
)

// Type is a type as LuaLS writes it.
type Type struct {
	Kind Kind
	// Text is the name of a Named type, or the text of a Literal without its quotes.
	Text string
	// Choices are the members of a Union.
	Choices []*Type
	// Item is the type of a List's items, or of the fields that a Record does not name. It is nil if there are none.
	Item *Type
	// Fields are those of a Record, or the parameters of a Function.
	Fields []Field
}

// Field is a field or a parameter.
type Field struct {
	Name string
	// Optional says that the name has a question mark, or that the type allows nil.
	Optional bool
	Type     *Type
}

var token = regexp.MustCompile(`"[^"]*"|'[^']*'|\[\]|[\w.]+|\S`)

// parser reads a type from the start of a line, and leaves the description that may follow it.
type parser struct{ tokens []string }

func newParser(text string) *parser { return &parser{token.FindAllString(text, -1)} }

// next consumes and returns a token, or returns "" at the end of the line.
func (p *parser) next() string {
	if len(p.tokens) == 0 {
		return ""
	}
	first := p.tokens[0]
	p.tokens = p.tokens[1:]
	return first
}

// accept consumes the next token if it is text, and reports whether it was.
func (p *parser) accept(text string) bool {
	found := len(p.tokens) > 0 && p.tokens[0] == text
	if found {
		p.next()
	}
	return found
}

// union reads `A|B|C`, or a single type.
func (p *parser) union() *Type {
	p.accept("|")
	choices := []*Type{p.list()}
	for p.accept("|") {
		choices = append(choices, p.list())
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return &Type{Kind: Union, Choices: choices}
}

// list reads a simple type with any `[]` and `?` that follow it.
func (p *parser) list() *Type {
	t := p.simple()
	for p.accept("[]") {
		t = &Type{Kind: List, Item: t}
	}
	if p.accept("?") {
		return &Type{Kind: Union, Choices: []*Type{t, {Kind: Named, Text: "nil"}}}
	}
	return t
}

// simple reads a name, a literal, a table, a function or a type in parentheses.
func (p *parser) simple() *Type {
	first := p.next()
	switch {
	case first == "(":
		inner := p.union()
		p.accept(")")
		return inner
	case first == "{":
		return p.fields(Record, "}")
	case first == "fun" && p.accept("("):
		t := p.fields(Function, ")")
		if p.accept(":") {
			p.union() // its result
		}
		return t
	case first == "table" && p.accept("<"):
		p.union() // its keys
		p.accept(",")
		t := &Type{Kind: Record, Item: p.union()}
		p.accept(">")
		return t
	case len(first) > 1 && strings.ContainsAny(first[:1], `"'`):
		return &Type{Kind: Literal, Text: first[1 : len(first)-1]}
	case first == "":
		return &Type{Kind: Named, Text: "any"}
	default:
		return &Type{Kind: Named, Text: first}
	}
}

// fields reads the fields of a table, or the parameters of a function, up to a closing token.
func (p *parser) fields(kind Kind, end string) *Type {
	t := &Type{Kind: kind}
	for len(p.tokens) > 0 && !p.accept(end) {
		p.field(t)
		p.accept(",")
	}
	return t
}

// field adds `name: type`, `name? type` or `[key] type` to a type.
func (p *parser) field(to *Type) {
	if p.accept("[") {
		p.union()
		p.accept("]")
		p.accept("?")
		p.accept(":")
		to.Item = p.union()
		return
	}

	f := Field{Type: &Type{Kind: Named, Text: "any"}}
	f.Name = p.next()
	f.Optional = p.accept("?")
	p.accept(":")
	if len(p.tokens) > 0 && p.tokens[0] != "," && p.tokens[0] != ")" { // a parameter need not have a type
		f.Type = p.union()
	}
	for _, choice := range f.Type.Choices {
		f.Optional = f.Optional || choice.Kind == Named && choice.Text == "nil"
	}
	to.Fields = append(to.Fields, f)
}
