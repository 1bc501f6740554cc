package runtime

import (
	"math"
	"weak"
)

// Value is any Lua value. The zero Value is nil. Compare two with RawEqual.
type Value struct {
	_ [0]func() // Go's == would tell equal strings apart, so it does not compile.
	// ref is nil, one of the markers below, or a pointer to a string, Table, Function, userdata or coroutine.
	ref any
	// bits is an integer, a float, or the hash of a short string.
	bits uint64
}

// The markers have no size, so a number or a boolean allocates nothing, and a test for one is one comparison.
type (
	intMarker   struct{}
	floatMarker struct{}
	trueMarker  struct{}
	falseMarker struct{}
)

// Kind is the type of a value, with integers and floats told apart.
type Kind uint8

// The kinds of values.
const (
	NilKind Kind = iota
	BoolKind
	IntKind
	FloatKind
	StringKind
	TableKind
	FunctionKind
	ObjectKind
	CoroutineKind
)

// kindNames has the name that Lua's `type` returns for each Kind.
var kindNames = [...]string{"nil", "boolean", "number", "number", "string", "table", "function", "userdata", "thread"}

// Nil is Lua's nil.
var Nil Value

// Null is json.null: a value that a table can hold, and that JSON and SQL write as
// their null. It has no state, so all VMs share it.
var Null = new(userdata).value()

type goInteger interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Int returns a Lua integer.
func Int[N goInteger](n N) Value { return Value{ref: intMarker{}, bits: uint64(n)} }

// Float returns a Lua float.
func Float(f float64) Value { return Value{ref: floatMarker{}, bits: math.Float64bits(f)} }

// Bool returns a Lua boolean.
func Bool(b bool) Value {
	if b {
		return Value{ref: trueMarker{}}
	}
	return Value{ref: falseMarker{}}
}

// Kind returns the type of v.
func (v Value) Kind() Kind {
	switch v.ref.(type) {
	case trueMarker, falseMarker:
		return BoolKind
	case intMarker:
		return IntKind
	case floatMarker:
		return FloatKind
	case *string:
		return StringKind
	case *Table:
		return TableKind
	case *Function:
		return FunctionKind
	case *userdata:
		return ObjectKind
	case *coroutine:
		return CoroutineKind
	}
	return NilKind
}

// TypeName returns what Lua's `type` returns for v.
func TypeName(v Value) string { return kindNames[v.Kind()] }

// IsNil reports whether v is nil.
func IsNil(v Value) bool { return v.ref == nil }

// isNull reports whether v is Null.
func isNull(v Value) bool { return v.ref == Null.ref }

// FirstOf returns the first value that is not nil, or nil.
func FirstOf(values ...Value) Value {
	for _, v := range values {
		if !IsNil(v) {
			return v
		}
	}
	return Nil
}

// Truthy reports whether v is neither nil nor false.
func Truthy(v Value) bool {
	_, isFalse := v.ref.(falseMarker)
	return !isFalse && v.ref != nil
}

// Bool returns the value of a boolean. Like Int, Float, Text and Function, it converts nothing, and for a
// value of another kind it returns the zero value and false.
func (v Value) Bool() (value, ok bool) {
	_, isTrue := v.ref.(trueMarker)
	_, isFalse := v.ref.(falseMarker)
	return isTrue, isTrue || isFalse
}

// Int returns the value of an integer.
func (v Value) Int() (int64, bool) {
	if _, ok := v.ref.(intMarker); ok {
		return int64(v.bits), true
	}
	return 0, false
}

// Float returns the value of a float.
func (v Value) Float() (float64, bool) {
	if _, ok := v.ref.(floatMarker); ok {
		return math.Float64frombits(v.bits), true
	}
	return 0, false
}

// Text returns the bytes of a string.
func (v Value) Text() (string, bool) {
	if text, ok := v.ref.(*string); ok {
		return *text, true
	}
	return "", false
}

// IsText reports whether v is a string that equals text.
func (v Value) IsText(text string) bool {
	own, isText := v.Text()
	return isText && own == text
}

// AsTable returns the table that v refers to, or nil and false if v is not a table.
func AsTable(v Value) (*Table, bool) {
	table, ok := v.ref.(*Table)
	return table, ok
}

// Function returns the function that v refers to.
func (v Value) Function() (*Function, bool) {
	function, ok := v.ref.(*Function)
	return function, ok
}

// WeakKey returns a key for a Go map that stands for a table, function, object or coroutine without
// keeping it alive. Two keys are equal only for the same value. It returns nil for any other kind.
func (v Value) WeakKey() any {
	switch ref := v.ref.(type) {
	case *Table:
		return weak.Make(ref)
	case *Function:
		return weak.Make(ref)
	case *userdata:
		return weak.Make(ref)
	case *coroutine:
		return weak.Make(ref)
	}
	return nil
}

// String shows a string, a number or a boolean as `tostring` does, and any other value by its type.
func (v Value) String() string {
	if text, ok := AsString(v); ok {
		return text
	}
	switch v.ref.(type) {
	case trueMarker:
		return "true"
	case falseMarker:
		return "false"
	}
	return TypeName(v)
}
