// Package bytecode turns a syntax tree into functions for gopher-lua's VM.
//
// Calls, closures, upvalues, moves and jumps are gopher-lua's own instructions.
// What it lacks or gets wrong (integers, and with them the operators; tables;
// <close>) is an extended instruction: a NOP that holds the operands A, B and C,
// then a word that holds an Op and a signed argument. Package runtime carries those out.
package bytecode

import (
	"sort"

	lua "github.com/yuin/gopher-lua"
)

// Op is the operation of an extended instruction. R(x) is a register, K(x) a
// constant and RK(x) either.
type Op uint8

// The operations. The binary ones, Add to ShiftRight, mean R(A) = RK(B) op RK(C).
const (
	Add Op = iota
	Subtract
	Multiply
	Divide
	FloorDivide
	Modulo
	Power
	BitAnd
	BitOr
	BitXor
	ShiftLeft
	ShiftRight
	BitNot     // R(A) = ~RK(B), with C = B
	Negate     // R(A) = -RK(B), with C = B
	Length     // R(A) = #RK(B)
	Concat     // R(A) = R(B) .. ... .. R(C)
	Equal      // jump if (RK(B) == RK(C)) == A
	Less       // jump if (RK(B) < RK(C)) == A
	LessEqual  // jump if (RK(B) <= RK(C)) == A
	NewTable   // R(A) = {} with room for B fields and `argument` items
	Get        // R(A) = RK(B)[RK(C)]
	GetField   // R(A) = R(B)[K(argument)], whose key is a string
	GetGlobal  // R(A) = globals[K(argument)]
	Self       // R(A+1) = R(B); R(A) = R(B)[K(argument)]
	Set        // R(A)[RK(B)] = RK(C)
	SetGlobal  // globals[RK(B)] = RK(C)
	SetList    // R(A)[argument+i] = R(A+i) for i up to B, or up to the top if B is 0
	Globals    // R(A) = globals
	ForPrepare // start the numeric loop at R(A); jump if it has no turn
	ForNext    // step the numeric loop at R(A); jump if it has another turn
	Iterate    // R(A+4), ... = the next C values of the generic loop at R(A); jump unless nil
	Defer      // R(A) is to be closed
	Close      // close what is to be closed from R(A) up
)

const (
	// ConstantBit marks an RK operand as a constant's index.
	ConstantBit = 1 << 8

	maxBx   = 1<<18 - 1
	maxJump = maxBx >> 1
	maxB    = 1<<9 - 1
)

// Opcode gives gopher-lua's opcode of an instruction.
func Opcode(word uint32) int { return int(word >> 26) }

// Operands gives A, B and C.
func Operands(word uint32) (a, b, c int) {
	return int(word >> 18 & 0xFF), int(word & maxB), int(word >> 9 & maxB)
}

// Extension reads the second word of an extended instruction.
func Extension(word uint32) (op Op, argument int) { return Op(word), int(int32(word) >> 8) }

func encode(opcode, a, b, c int) uint32 { return uint32(opcode<<26 | a<<18 | c<<9 | b) }

// Origin says where the value of an operand came from, for error messages.
type Origin struct {
	Kind string // "global", "local", "upvalue", "field", "method" or "constant"
	Name string
}

type note struct {
	pc, operand int32
	Origin
}

// OriginOf names an operand of the instruction that ends just before pc.
func OriginOf(proto *lua.FunctionProto, pc, operand int) (Origin, bool) {
	notes := proto.Constants[len(proto.Constants)-1].(*lua.LUserData).Value.([]note)
	first := sort.Search(len(notes), func(i int) bool { return int(notes[i].pc) >= pc })
	for _, n := range notes[first:] {
		if int(n.pc) != pc {
			break
		}
		if int(n.operand) == operand {
			return n.Origin, true
		}
	}
	return Origin{}, false
}
