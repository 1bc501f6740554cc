package runtime

import (
	"slices"
	"strings"

	"github.com/readyroom/readyroom/runtime/bytecode"
	"github.com/readyroom/readyroom/runtime/syntax"
)

// MaxSourceBytes limits one Lua file.
const MaxSourceBytes = 8 << 20

// Chunk is compiled source. Any number of VMs may run it at once.
type Chunk struct{ main *code }

// Compile is the one way from source to code; name is the file as errors give
// it. The error, if any, is a *syntax.Error.
func Compile(name, source string) (*Chunk, error) {
	tree, err := Parse(name, source)
	if err != nil {
		return nil, err
	}
	proto, err := bytecode.Generate(tree)
	if err != nil {
		return nil, err
	}
	return &Chunk{newCode(proto)}, nil
}

// CompileLine is Compile for what a person types: an expression, or else statements.
func CompileLine(name, source string) (*Chunk, error) {
	if chunk, err := Compile(name, "return "+source); err == nil {
		return chunk, nil
	}
	return Compile(name, source)
}

// Parse is the first half of Compile.
func Parse(name, source string) (*syntax.Chunk, error) {
	refuse := func(message string) (*syntax.Chunk, error) {
		return nil, &syntax.Error{File: name, Pos: syntax.Pos{Line: 1, Column: 1}, Message: message}
	}
	switch {
	case len(source) > MaxSourceBytes:
		return refuse("source is larger than the limit of 8 MiB")
	case strings.HasPrefix(source, "\x1bLua"):
		return refuse("attempt to load a binary chunk; only source text runs here")
	case strings.HasPrefix(source, "#!"):
		source = "--" + source[2:]
	}
	return syntax.Parse(name, source)
}

// Function gives the chunk as a function whose globals are env.
func (c *Chunk) Function(env *Table) Value {
	return (&Function{code: c.main, globals: env}).Value()
}

// Lines lists in order the lines that have code, as Hooks.Line hears of them.
func (c *Chunk) Lines() (lines []int) {
	for protos := []*bytecode.Prototype{&c.main.Prototype}; len(protos) > 0; protos = append(protos[1:], protos[0].Inner...) {
		proto := protos[0]
		// The return that every function ends in is left out, with what it closes.
		last := len(proto.Code) - 1
		for last > 0 && proto.Code[last-1].Op.Closes() {
			last--
		}
		for _, line := range proto.Lines[:last] {
			lines = append(lines, int(line))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
