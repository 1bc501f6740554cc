package runtime

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/runtime/bytecode"
	"github.com/readyroom/readyroom/runtime/syntax"
)

// MaxSourceBytes limits one Lua file.
const MaxSourceBytes = 8 << 20

// Chunk is compiled source. Any number of VMs may run it at once.
type Chunk struct{ proto *lua.FunctionProto }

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
	return &Chunk{proto}, nil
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
func (c *Chunk) Function(env *Table) *Function {
	return &Function{Proto: c.proto, Env: env.raw.Lua()}
}

// Lines lists in order the lines that have code, as Options.Lines hears of them.
func (c *Chunk) Lines() (lines []int) {
	for protos := []*lua.FunctionProto{c.proto}; len(protos) > 0; protos = append(protos[1:], protos[0].FunctionPrototypes...) {
		all := protos[0].DbgSourcePositions
		lines = append(lines, all[:len(all)-1]...) // without the return that every function ends in
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
