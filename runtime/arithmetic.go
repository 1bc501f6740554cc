package runtime

import (
	"math"

	"github.com/readyroom/readyroom/internal/lua/bytecode"
	"github.com/readyroom/readyroom/internal/lua/number"
)

// arithmeticEvents has the name of the metamethod for each arithmetic or bitwise operator.
var arithmeticEvents = [...]Value{
	bytecode.Add: Name("__add"), bytecode.Subtract: Name("__sub"), bytecode.Multiply: Name("__mul"),
	bytecode.Divide: Name("__div"), bytecode.FloorDivide: Name("__idiv"), bytecode.Modulo: Name("__mod"),
	bytecode.Power: Name("__pow"), bytecode.Negate: Name("__unm"),
	bytecode.BitAnd: Name("__band"), bytecode.BitOr: Name("__bor"), bytecode.BitXor: Name("__bxor"),
	bytecode.ShiftLeft: Name("__shl"), bytecode.ShiftRight: Name("__shr"), bytecode.BitNot: Name("__bnot"),
}

func isBitwise(op bytecode.Op) bool { return op >= bytecode.BitAnd && op <= bytecode.BitNot }

// arithmetic applies an operator to any two values, through a metamethod if they are not numbers.
func (t *Thread) arithmetic(op bytecode.Op, x, y operand) Value {
	if result := t.calculate(op, x.Value, y.Value); !IsNil(result) {
		return result
	}
	return t.calculateByMetamethod(op, x, y)
}

// calculate applies an operator to two numbers. It returns nil for operands
// that the operator does not take as they are.
func (t *Thread) calculate(op bytecode.Op, x, y Value) Value {
	if x.isInt() && y.isInt() && op != bytecode.Divide && op != bytecode.Power {
		return Int(t.calculateInts(op, int64(x.bits), int64(y.bits)))
	}
	if isBitwise(op) {
		i, leftOK := asInt(x)
		j, rightOK := asInt(y)
		if !leftOK || !rightOK {
			return Nil
		}
		return Int(t.calculateInts(op, i, j))
	}
	f, leftOK := asFloat(x)
	g, rightOK := asFloat(y)
	if !leftOK || !rightOK {
		return Nil
	}
	switch op {
	case bytecode.Add:
		f += g
	case bytecode.Subtract:
		f -= g
	case bytecode.Multiply:
		f *= g
	case bytecode.Divide:
		f /= g
	case bytecode.FloorDivide:
		f = math.Floor(f / g)
	case bytecode.Modulo:
		t.Charge(number.ModCost(f, g))
		f = number.FloatMod(f, g)
	case bytecode.Power:
		t.Charge(number.PowCost(g))
		f = number.Pow(f, g)
	default:
		f = -f
	}
	return Float(f)
}

func (t *Thread) calculateInts(op bytecode.Op, i, j int64) int64 {
	switch op {
	case bytecode.Add:
		return i + j
	case bytecode.Subtract:
		return i - j
	case bytecode.Multiply:
		return i * j
	case bytecode.FloorDivide:
		if j == 0 {
			t.fault("attempt to divide by zero")
		}
		return number.FloorDiv(i, j)
	case bytecode.Modulo:
		if j == 0 {
			t.fault("attempt to perform 'n%%0'")
		}
		return number.Mod(i, j)
	case bytecode.BitAnd:
		return i & j
	case bytecode.BitOr:
		return i | j
	case bytecode.BitXor:
		return i ^ j
	case bytecode.ShiftLeft:
		return number.ShiftLeft(i, j)
	case bytecode.ShiftRight:
		return number.ShiftLeft(i, -j)
	case bytecode.BitNot:
		return ^i
	}
	return -i
}

// calculateByMetamethod calls the operator's metamethod. If neither operand has it, it raises an error that
// blames the operand at fault.
func (t *Thread) calculateByMetamethod(op bytecode.Op, x, y operand) Value {
	if method := t.eitherMetamethod(x.Value, y.Value, arithmeticEvents[op]); !IsNil(method) {
		return t.Apply(method, x.Value, y.Value)
	}
	_, leftIsNumber := asFloat(x.Value)
	_, rightIsNumber := asFloat(y.Value)
	if leftIsNumber && rightIsNumber {
		if _, whole := asInt(x.Value); whole {
			x = y
		}
		t.fault("number%s has no integer representation", t.origin(x))
	}
	if leftIsNumber {
		x = y
	}
	if isBitwise(op) {
		t.typeFault("perform bitwise operation on", x)
	}
	t.typeFault("perform arithmetic on", x)
	return Nil
}

// setStringArithmetic defines the metamethods of strings by which "10" + 1 is 11.
func (l *Library) setStringArithmetic() {
	for i, event := range arithmeticEvents {
		op := bytecode.Op(i)
		if IsNil(event) || isBitwise(op) {
			continue
		}
		l.SetMeta(stringType, event.String(), func(t *Thread) int {
			return t.Return(t.calculateStrings(op, t.Arg(1), t.Arg(2)))
		})
	}
}

// calculateStrings applies an operator to operands of which at least one is a string.
func (t *Thread) calculateStrings(op bytecode.Op, x, y Value) Value {
	left, leftOK := t.coerceNumber(x)
	right, rightOK := t.coerceNumber(y)
	if leftOK && rightOK {
		return t.calculate(op, left, right)
	}
	event := arithmeticEvents[op]
	method := t.metamethod(y, event)
	if y.isString() || IsNil(method) {
		t.Raise("attempt to %s a '%s' with a '%s'", event.String()[2:], TypeName(x), TypeName(y))
	}
	return t.Apply(method, x, y)
}
