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

// Type is one as LuaLS writes it. Whether it may be nil is left out, apart from Field.Optional.
type Type struct {
	Kind Kind
	// Text is the name, or the literal without its quotes.
	Text    string
	Choices []*Type
	// Item is the type of a List's items, or of the fields that a Record does not name. It is nil if there are none.
	Item *Type
	// Fields are those of a Record, or the parameters of a Function.
	Fields []Field
}

// Field is a field or a parameter.
type Field struct {
	Name     string
	Optional bool
	Type     *Type
}

var token = regexp.MustCompile(`"[^"]*"|'[^']*'|\[\]|[\w.]+|\S`)

// parser reads a type from the start of a line, and leaves the description that may follow it.
type parser struct{ tokens []string }

func newParser(text string) *parser { return &parser{token.FindAllString(text, -1)} }

func (p *parser) next() string {
	if len(p.tokens) == 0 {
		return ""
	}
	first := p.tokens[0]
	p.tokens = p.tokens[1:]
	return first
}

func (p *parser) accept(text string) bool {
	found := len(p.tokens) > 0 && p.tokens[0] == text
	if found {
		p.next()
	}
	return found
}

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

func (p *parser) simple() *Type {
	switch first := p.next(); {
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
	f := Field{Name: p.next(), Optional: p.accept("?"), Type: &Type{Kind: Named, Text: "any"}}
	p.accept(":")
	if len(p.tokens) > 0 && p.tokens[0] != "," && p.tokens[0] != ")" { // a parameter need not have a type
		f.Type = p.union()
	}
	for _, choice := range f.Type.Choices {
		f.Optional = f.Optional || choice.Kind == Named && choice.Text == "nil"
	}
	to.Fields = append(to.Fields, f)
}
