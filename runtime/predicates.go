package runtime

import "math"

// These tests look at a value in its place, and are small enough for Go to inline.

func (v *Value) isInt() bool {
	_, ok := v.ref.(intMarker)
	return ok
}

func (v *Value) isFloat() bool {
	_, ok := v.ref.(floatMarker)
	return ok
}

func (v *Value) isString() bool {
	_, ok := v.ref.(*string)
	return ok
}

func (v *Value) isBool() bool {
	_, ok := v.Bool()
	return ok
}

// isTableWithoutEqual reports whether v is a table that is known to have no __eq; see surelyLacks.
func (v *Value) isTableWithoutEqual() bool {
	table, isTable := v.ref.(*Table)
	return isTable && table.surelyLacks(equalEvent)
}

func (v *Value) isLongString() bool { return v.bits == 0 && v.isString() }

func (v *Value) isNumber() bool { return v.isFloat() || v.isInt() }

// isSameShortString reports whether both values point to one short string. Long strings are left to the
// general case, so that comparing them costs the same whether or not they are one copy.
func (v *Value) isSameShortString(other *Value) bool {
	text, isText := v.ref.(*string)
	return isText && other.ref == text && v.bits != 0
}

// fitsFloat reports whether v is a number that a float holds exactly.
func (v *Value) fitsFloat() bool { return v.isFloat() || v.isInt() && v.bits+1<<53 <= 1<<54 }

// number returns an integer or a float as a float.
func (v *Value) number() float64 {
	if v.isFloat() {
		return math.Float64frombits(v.bits)
	}
	return float64(int64(v.bits))
}
