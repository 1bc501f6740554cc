package runtime

import (
	"github.com/readyroom/readyroom/internal/lua/bytecode"
	"github.com/readyroom/readyroom/internal/lua/number"
)

// RawEqual reports whether two values are equal, without calling __eq. It is Lua's `rawequal`.
func RawEqual(a, b Value) bool {
	switch ref := a.ref.(type) {
	case intMarker:
		n, isWhole := asInt(b)
		return isWhole && n == int64(a.bits)
	case floatMarker:
		if b.isInt() {
			return RawEqual(b, a)
		}
		return b.isFloat() && a.number() == b.number()
	case *string:
		other, isText := b.ref.(*string)
		return isText && a.bits == b.bits && *ref == *other
	}
	return a.ref == b.ref
}

// compare evaluates a comparison instruction for its two operands.
func (t *Thread) compare(op bytecode.Op, x, y Value) bool {
	switch op {
	case bytecode.Less, bytecode.LessConstant:
		return t.less(x, y, false)
	case bytecode.LessEqual, bytecode.LessEqualConstant:
		return t.less(x, y, true)
	case bytecode.GreaterConstant:
		return t.less(y, x, false)
	case bytecode.GreaterEqualConstant:
		return t.less(y, x, true)
	}
	return t.equal(x, y)
}

// equal evaluates x == y, with metamethods.
func (t *Thread) equal(x, y Value) bool {
	if text, isText := x.Text(); isText {
		if other, _ := y.Text(); len(text) == len(other) {
			t.chargeKey(x)
		}
		return RawEqual(x, y)
	}
	if RawEqual(x, y) {
		return true
	}
	method := t.eitherMetamethod(x, y, equalEvent)
	return !IsNil(method) && x.Kind() == y.Kind() && Truthy(t.Apply(method, x, y))
}

// lessThan evaluates x < y, with metamethods.
func (t *Thread) lessThan(x, y Value) bool { return t.less(x, y, false) }

func (t *Thread) less(x, y Value, orEqual bool) bool {
	switch {
	case x.isInt() && y.isInt():
		return int64(x.bits) < int64(y.bits) || orEqual && x.bits == y.bits
	case x.isFloat() && y.isFloat():
		return x.number() < y.number() || orEqual && x.number() == y.number()
	case x.isInt() && y.isFloat():
		order, ordered := number.Compare(int64(x.bits), y.number())
		return order < 0 || orEqual && ordered && order == 0
	case x.isFloat() && y.isInt():
		order, ordered := number.Compare(int64(y.bits), x.number())
		return order > 0 || orEqual && ordered && order == 0
	case x.isString() && y.isString():
		t.chargeKey(x)
		left, _ := x.Text()
		right, _ := y.Text()
		return left < right || orEqual && left == right
	}
	return t.lessByMetamethod(x, y, orEqual)
}

func (t *Thread) lessByMetamethod(x, y Value, orEqual bool) bool {
	if orEqual {
		if method := t.eitherMetamethod(x, y, lessEqualEvent); !IsNil(method) {
			return Truthy(t.Apply(method, x, y))
		}
	}
	method := t.eitherMetamethod(x, y, lessEvent)
	if IsNil(method) {
		left, right := t.typeNameOf(x), t.typeNameOf(y)
		if left == right {
			t.fault("attempt to compare two %s values", left)
		}
		t.fault("attempt to compare %s with %s", left, right)
	}
	if orEqual {
		return !Truthy(t.Apply(method, y, x)) // The stock build of Lua 5.4 does this without __le.
	}
	return Truthy(t.Apply(method, x, y))
}
