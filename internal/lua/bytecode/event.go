package bytecode

var events = map[Op]string{
	GetGlobal: "index", GetField: "index", GetMethod: "index", Get: "index", GetItem: "index",
	SetGlobal: "newindex", SetField: "newindex", Set: "newindex",
	Add: "add", Subtract: "sub", Multiply: "mul", Divide: "div", FloorDivide: "idiv", Modulo: "mod", Power: "pow",
	BitAnd: "band", BitOr: "bor", BitXor: "bxor", ShiftLeft: "shl", ShiftRight: "shr", BitNot: "bnot",
	Negate: "unm", Length: "len", Concat: "concat", CloseDeferred: "close",
	Equal: "eq", Less: "lt", LessEqual: "le",
	LessConstant: "lt", LessEqualConstant: "le", GreaterConstant: "lt", GreaterEqualConstant: "le",
}

// Event names the metamethod that the operation may call, without its underscores, or returns "".
func (op Op) Event() string {
	if op >= AddConstant && op <= ShiftRightConstant {
		op = op - AddConstant + Add
	}
	return events[op]
}
