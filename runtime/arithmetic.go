package runtime

import (
	"math"

	"github.com/readyroom/readyroom/runtime/bytecode"
	"github.com/readyroom/readyroom/runtime/number"
)

var arithmeticEvents = [...]string{
	bytecode.Add: "__add", bytecode.Subtract: "__sub", bytecode.Multiply: "__mul", bytecode.Divide: "__div",
	bytecode.FloorDivide: "__idiv", bytecode.Modulo: "__mod", bytecode.Power: "__pow",
	bytecode.BitAnd: "__band", bytecode.BitOr: "__bor", bytecode.BitXor: "__bxor",
	bytecode.ShiftLeft: "__shl", bytecode.ShiftRight: "__shr", bytecode.BitNot: "__bnot", bytecode.Negate: "__unm",
}

func isBitwise(op bytecode.Op) bool { return op >= bytecode.BitAnd && op <= bytecode.BitNot }

// calculate applies an operator to two numbers. It gives Go's nil for operands
// that the operator does not take as they are.
func (t *Thread) calculate(op bytecode.Op, x, y Value) Value {
	if i, ok := x.(Int); ok {
		if j, ok := y.(Int); ok && op != bytecode.Divide && op != bytecode.Power {
			return t.vm.boxes.Int(t.calculateInts(op, i, j))
		}
	}
	if isBitwise(op) {
		i, leftOK := asInt(x)
		j, rightOK := asInt(y)
		if !leftOK || !rightOK {
			return nil
		}
		return t.vm.boxes.Int(t.calculateInts(op, Int(i), Int(j)))
	}
	f, leftOK := asFloat(x)
	g, rightOK := asFloat(y)
	if !leftOK || !rightOK {
		return nil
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
		f = number.Pow(f, g)
	default:
		f = -f
	}
	return t.vm.boxes.Float(Float(f))
}

func (t *Thread) calculateInts(op bytecode.Op, i, j Int) Int {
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
		return Int(number.FloorDiv(int64(i), int64(j)))
	case bytecode.Modulo:
		if j == 0 {
			t.fault("attempt to perform 'n%%0'")
		}
		return Int(number.Mod(int64(i), int64(j)))
	case bytecode.BitAnd:
		return i & j
	case bytecode.BitOr:
		return i | j
	case bytecode.BitXor:
		return i ^ j
	case bytecode.ShiftLeft:
		return Int(number.ShiftLeft(int64(i), int64(j)))
	case bytecode.ShiftRight:
		return Int(number.ShiftLeft(int64(i), -int64(j)))
	case bytecode.BitNot:
		return ^i
	}
	return -i
}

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
	return nil
}

// SetStringArithmetic gives strings the metamethods by which "10" + 1 is 11.
func (l *Library) SetStringArithmetic() {
	for i, event := range arithmeticEvents {
		if op := bytecode.Op(i); !isBitwise(op) {
			l.SetMeta(StringType, event, func(t *Thread) int { return t.Return(t.calculateStrings(op, t.Arg(1), t.Arg(2))) })
		}
	}
}

func (t *Thread) calculateStrings(op bytecode.Op, x, y Value) Value {
	left, leftOK := t.ToNumber(x)
	right, rightOK := t.ToNumber(y)
	if leftOK && rightOK {
		return t.calculate(op, left, right)
	}
	event := arithmeticEvents[op]
	method := t.Metamethod(y, event)
	if _, isString := y.(String); isString || IsNil(method) {
		t.Raise("attempt to %s a '%s' with a '%s'", event[2:], TypeName(x), TypeName(y))
	}
	return t.Apply(method, x, y)
}
