package runtime

import (
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/runtime/internal/gopher"
	"github.com/readyroom/readyroom/runtime/number"
)

// The values of Lua. A table is viewed with AsTable.
type (
	// Value is any Lua value. It is never Go's nil.
	Value = lua.LValue
	// Bool is a boolean.
	Bool = lua.LBool
	// Int is an integer.
	Int = gopher.Int
	// Float is a float.
	Float = lua.LNumber
	// String is a string of any bytes.
	String = lua.LString
	// Function is a Lua or Go function.
	Function = lua.LFunction
	// Object is userdata: a Go value with a metatable. See VM.NewObject.
	Object = lua.LUserData
)

// Nil is Lua's nil.
var Nil = lua.LNil

// Null is json.null: a value that a table can hold, and that JSON and SQL write as
// their null. It has no state, so all VMs share it.
var Null Value = &Object{Metatable: Nil}

// IsNil reports whether v is Lua's nil.
func IsNil(v Value) bool {
	_, ok := v.(*lua.LNilType)
	return ok
}

// Truthy reports whether v is neither nil nor false.
func Truthy(v Value) bool {
	if b, ok := v.(Bool); ok {
		return bool(b)
	}
	return !IsNil(v)
}

// TypeName is what Lua's `type` gives for v.
func TypeName(v Value) string { return v.Type().String() }

// FromNumber makes a value of a parsed numeral.
func FromNumber(n number.Number) Value {
	if n.IsFloat {
		return Float(n.Float)
	}
	return Int(n.Int)
}

// ToNumber gives an Int or Float for a number or a numeric string. No budget pays
// for this, so it takes only short strings.
func ToNumber(v Value) (Value, bool) {
	const maxNumeral = 200
	switch s := v.(type) {
	case Int, Float:
		return v, true
	case String:
		if len(s) <= maxNumeral {
			return parseNumber(s)
		}
	}
	return Nil, false
}

func parseNumber(s String) (Value, bool) {
	if n, ok := number.Parse(string(s)); ok {
		return FromNumber(n), true
	}
	return Nil, false
}

// ToFloat converts a number or a numeric string.
func ToFloat(v Value) (float64, bool) {
	if s, ok := v.(String); ok {
		v, _ = ToNumber(s)
	}
	return asFloat(v)
}

func asFloat(v Value) (float64, bool) {
	if f, ok := v.(Float); ok {
		return float64(f), true
	}
	n, ok := v.(Int)
	return float64(n), ok
}

// ToInt converts a number or a numeric string that has an exact integer value.
func ToInt(v Value) (int64, bool) {
	if s, ok := v.(String); ok {
		v, _ = ToNumber(s)
	}
	return asInt(v)
}

func asInt(v Value) (int64, bool) {
	if f, ok := v.(Float); ok {
		return number.ToInt(float64(f))
	}
	n, ok := v.(Int)
	return int64(n), ok
}

// AsString gives the text of a string or a number.
func AsString(v Value) (string, bool) {
	switch v := v.(type) {
	case String:
		return string(v), true
	case Int:
		return strconv.FormatInt(int64(v), 10), true
	case Float:
		return string(number.AppendFloat(nil, float64(v))), true
	}
	return "", false
}

// RawEqual compares without metamethods.
func RawEqual(a, b Value) bool {
	switch x := a.(type) {
	case Int:
		y, ok := asInt(b)
		return ok && int64(x) == y
	case Float:
		if _, ok := b.(Int); ok {
			return RawEqual(b, a)
		}
	}
	return a == b
}
