package bytecode

import (
	"fmt"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/runtime/syntax"
)

const (
	maxRegisters = 254
	maxUpvalues  = 255
)

// function generates the code of one Lua function. Locals live in the
// registers of their slots, and temporaries from there up to top.
type function struct {
	outer     *function
	node      *syntax.FunctionExpr
	proto     *lua.FunctionProto
	constants map[any]int
	upvalues  []*syntax.Variable
	notes     []note

	locals []*syntax.Variable
	top    int        // the first free register
	at     syntax.Pos // of the instructions being emitted
	loop   *loop
	labels map[*syntax.LabelStmt]*label
}

// Generate compiles a chunk. The error, if any, is a *syntax.Error.
func Generate(chunk *syntax.Chunk) (proto *lua.FunctionProto, err error) {
	defer syntax.Catch(&err)
	f := newFunction(nil, chunk.Main, chunk.File)
	if chunk.Env != nil {
		f.extended(Globals, f.reserve(1), 0, 0, 0)
		f.locals = append(f.locals, chunk.Env)
	}
	return f.finish(), nil
}

func newFunction(outer *function, node *syntax.FunctionExpr, file string) *function {
	f := &function{outer: outer, node: node, at: node.Pos, constants: map[any]int{}, locals: slices.Clone(node.Params)}
	f.proto = &lua.FunctionProto{
		SourceName:      file,
		LineDefined:     int(node.Line),
		LastLineDefined: int(node.End.Line),
		NumParameters:   uint8(len(node.Params)),
	}
	if node.Variadic {
		f.proto.IsVarArg = lua.VarArgIsVarArg
	}
	f.reserve(len(node.Params))
	return f
}

func (f *function) finish() *lua.FunctionProto {
	f.statements(f.node.Body)
	f.at = f.node.End
	f.emitReturn(0, 1)

	f.proto.Constants = append(f.proto.Constants, &lua.LUserData{Value: f.notes})
	f.proto.NumUpvalues = uint8(len(f.upvalues))
	return f.proto
}

func (f *function) fail(format string, args ...any) {
	panic(&syntax.Error{File: f.proto.SourceName, Pos: f.at, Message: fmt.Sprintf(format, args...)})
}

// reserve takes n registers and gives the first.
func (f *function) reserve(n int) int {
	if f.top += n; f.top > maxRegisters {
		f.fail("function or expression needs too many registers")
	}
	// One spare, because gopher-lua's tail call leaves a frame's last register behind.
	f.proto.NumUsedRegisters = max(f.proto.NumUsedRegisters, uint8(f.top+1))
	return f.top - n
}

func (f *function) constant(value lua.LValue) int {
	var key any = value
	if float, ok := value.(lua.LNumber); ok {
		key = math.Float64bits(float64(float)) // keeps -0.0 apart from 0.0
	}
	index, known := f.constants[key]
	if !known {
		if index = len(f.proto.Constants); index > maxBx {
			f.fail("too many constants in one function (limit is %d)", maxBx)
		}
		f.constants[key] = index
		f.proto.Constants = append(f.proto.Constants, value)
	}
	return index
}

func (f *function) upvalue(variable *syntax.Variable) int {
	if index := slices.Index(f.upvalues, variable); index >= 0 {
		return index
	}
	if len(f.upvalues) == maxUpvalues {
		f.fail("too many upvalues (limit is %d)", maxUpvalues)
	}
	f.upvalues = append(f.upvalues, variable)
	return len(f.upvalues) - 1
}

func (f *function) pc() int { return len(f.proto.Code) }

func (f *function) word(word uint32) {
	f.proto.Code = append(f.proto.Code, word)
	f.proto.DbgSourcePositions = append(f.proto.DbgSourcePositions, int(f.at.Line))
}

// emit adds one of gopher-lua's instructions. With c = 0, b may be a wide Bx.
func (f *function) emit(opcode, a, b, c int) { f.word(encode(opcode, a, b, c)) }

func (f *function) extended(op Op, a, b, c, argument int) {
	f.emit(lua.OP_NOP, a, b, c)
	f.word(uint32(argument)<<8 | uint32(op))
}

// describe records that an operand of the last instruction holds e.
func (f *function) describe(operand int, e syntax.Expr) {
	switch e := e.(type) {
	case *syntax.GlobalExpr:
		f.note(operand, "global", e.Name)
	case *syntax.LocalExpr:
		if e.Variable.Owner == f.node {
			f.note(operand, "local", e.Variable.Name)
		} else {
			f.note(operand, "upvalue", e.Variable.Name)
		}
	case *syntax.IndexExpr:
		if key, ok := e.Key.(*syntax.StringExpr); ok {
			f.note(operand, "field", key.Value)
		} else {
			f.note(operand, "field", "?")
		}
	case *syntax.StringExpr:
		f.note(operand, "constant", e.Value)
	case *syntax.ParenExpr:
		f.describe(operand, e.Inner)
	}
}

func (f *function) note(operand int, kind, name string) {
	f.notes = append(f.notes, note{int32(f.pc()), int32(operand), Origin{kind, name}})
}

// jump is an instruction whose target is not set yet.
type jump struct {
	end      int // the pc after it
	extended bool
}

func (f *function) jump() jump {
	f.emit(lua.OP_JMP, 0, 0, 0)
	return jump{end: f.pc()}
}

func (f *function) branch(op Op, a, b, c int) jump {
	f.extended(op, a, b, c, 0)
	return jump{end: f.pc(), extended: true}
}

func (f *function) patch(target int, jumps ...jump) {
	for _, j := range jumps {
		distance, word := target-j.end, &f.proto.Code[j.end-1]
		if distance < -maxJump || distance > maxJump {
			f.fail("control structure too long")
		}
		if j.extended {
			*word |= uint32(distance) << 8
		} else {
			*word |= uint32(distance + maxJump)
		}
	}
}

func (f *function) land(jumps ...jump) { f.patch(f.pc(), jumps...) }
