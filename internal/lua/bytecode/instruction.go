// Package bytecode turns a syntax tree into code for a register machine, which package
// runtime runs. The machine follows Lua's own: each call has a window of up to 256
// registers, whose first ones hold its locals.
package bytecode

// Instruction is one step of a function. What its operands mean depends on its Op.
type Instruction struct {
	Op      Op
	A, B, C uint8
	X       int32
	// Hint is where a field instruction last found its name among a table's entries. It is
	// only a guess, and changes no result. VMs share code, so it is read and written atomically.
	Hint uint32
}

// Op is what an instruction does. Below, R(x) is a register, K(x) a constant, N(x) the name
// of a field and U(x) an upvalue. To jump is to skip X instructions, or to go back if X is negative.
type Op uint8

// Values and variables.
const (
	Move         Op = iota // R(A) = R(B)
	LoadConstant           // R(A) = K(X)
	LoadNil                // R(A), ..., R(A+B-1) = nil
	GetUpvalue             // R(A) = U(B)
	SetUpvalue             // U(B) = R(A)
	GetGlobal              // R(A) = globals[N(X)]
	SetGlobal              // globals[N(X)] = R(B)
)

// Tables.
const (
	GetField  Op = SetGlobal + 1 + iota // R(A) = R(B)[N(X)]
	SetField                            // R(A)[N(X)] = R(B)
	GetMethod                           // R(A+1) = R(B); R(A) = R(B)[N(X)]
	Get                                 // R(A) = R(B)[R(C)]
	GetItem                             // R(A) = R(B)[X]
	Set                                 // R(A)[R(C)] = R(B)
	NewTable                            // R(A) = {} with room for B fields and X items
	NewRecord                           // R(A) = { N(X) = R(A), N(X+1) = R(A+1), ... } with B fields
	SetList                             // R(A)[X+i] = R(A+i) for i from 1 to B, or up to the top if B is 0
)

// Arithmetic. The binary operators mean R(A) = R(B) op R(C).
const (
	Add Op = SetList + 1 + iota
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
	BitNot // R(A) = ~R(B), with C = B
	Negate // R(A) = -R(B), with C = B
)

// The binary operators again, in the same order, meaning R(A) = R(B) op K(X) for a number K(X).
const (
	AddConstant Op = Negate + 1 + iota
	SubtractConstant
	MultiplyConstant
	DivideConstant
	FloorDivideConstant
	ModuloConstant
	PowerConstant
	BitAndConstant
	BitOrConstant
	BitXorConstant
	ShiftLeftConstant
	ShiftRightConstant
)

// Other operators.
const (
	Not    Op = ShiftRightConstant + 1 + iota // R(A) = not R(B)
	Length                                    // R(A) = #R(B)
	Concat                                    // R(A) = R(B) .. ... .. R(C)
)

// Branches. A comparison jumps if its truth is A, which is 1 or 0. Only loops jump back.
const (
	Jump                 Op = Concat + 1 + iota // jump
	JumpIfTrue                                  // jump unless R(B) is nil or false
	JumpIfFalse                                 // jump if R(B) is nil or false
	Equal                                       // R(B) == R(C)
	Less                                        // R(B) < R(C)
	LessEqual                                   // R(B) <= R(C)
	EqualConstant                               // R(B) == K(C)
	LessConstant                                // R(B) < K(C)
	LessEqualConstant                           // R(B) <= K(C)
	GreaterConstant                             // K(C) < R(B)
	GreaterEqualConstant                        // K(C) <= R(B)
)

// Loops. A for loop keeps its state from R(A) on, and its variables after that.
// IterateNext always follows Iterate.
const (
	Loop        Op = GreaterEqualConstant + 1 + iota // jump back
	ForPrepare                                       // start a numeric loop; jump if its body never runs
	ForNext                                          // step it; jump back if its body runs again
	Iterate                                          // R(A+4), ... = C results of a generic loop's iterator
	IterateNext                                      // unless R(A+4) is nil, R(A+2) = R(A+4) and jump back
)

// Functions. B and C are counts plus one here, and 0 stands for all values up to the top.
const (
	Call          Op = IterateNext + 1 + iota // C results = R(A)(B arguments after it), from R(A) on
	TailCall                                  // return R(A)(B arguments after it)
	Return                                    // return B values from R(A) on
	Vararg                                    // B values of ..., from R(A) on
	Closure                                   // R(A) = a closure of the function's prototype X
	CloseUpvalues                             // closures keep the locals from R(A) on for themselves
	Defer                                     // R(A) is a <close> variable
	CloseDeferred                             // close those from R(A) on; B is 1 if values reach up to the top

	// Trap is never generated. It stands in for an instruction before which a hook is to be called.
	Trap
)

// Jumps reports whether the operation's X is the distance of a jump.
func (op Op) Jumps() bool { return op >= Jump && op <= IterateNext && op != Iterate }

// Closes reports whether the operation ends the life of some locals.
func (op Op) Closes() bool { return op == CloseUpvalues || op == CloseDeferred }
