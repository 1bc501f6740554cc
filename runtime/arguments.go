package runtime

import "fmt"

// Args returns the arguments of the running Go function, followed by anything that it has pushed. The slice
// is valid until the next push, call or wait.
func (t *Thread) Args() []Value { return t.stack[t.frame.base:t.top] }

// ArgCount returns how many arguments the running Go function was passed.
func (t *Thread) ArgCount() int { return t.frame.count }

// Arg returns argument i, counting from 1, or Nil if there is none.
func (t *Thread) Arg(i int) Value {
	if f := t.frame; i <= f.count {
		return t.stack[f.base+i-1]
	}
	return Nil
}

// ArgError raises "bad argument #i to 'name' (...)".
func (t *Thread) ArgError(i int, format string, args ...any) {
	problem := fmt.Sprintf(format, args...)
	origin := t.callee()
	if origin.Kind == "method" {
		i--
		if i == 0 {
			t.Raise("calling '%s' on bad self", origin.Name)
		}
	}
	t.Raise("bad argument #%d to '%s' (%s)", i, origin.Name, problem)
}

// TypeError raises "bad argument #i to 'name' (want expected, got ...)".
func (t *Thread) TypeError(i int, want string) {
	got := "no value"
	if i <= t.ArgCount() {
		got = t.typeNameOf(t.Arg(i))
	}
	t.ArgError(i, "%s expected, got %s", want, got)
}

// anyArg returns argument i. It raises an error if the argument is missing, but accepts an explicit nil.
func (t *Thread) anyArg(i int) Value {
	if i > t.ArgCount() {
		t.ArgError(i, "value expected")
	}
	return t.Arg(i)
}

// IntArg returns argument i as an integer. Like the other methods whose names end in Arg, it converts as
// Lua's own functions do, and raises "bad argument" if it cannot.
func (t *Thread) IntArg(i int) int64 {
	if n, ok := t.Arg(i).Int(); ok {
		return n
	}
	n, ok := asInt(t.numberArg(i))
	if !ok {
		t.ArgError(i, "number has no integer representation")
	}
	return n
}

// OptionalIntArg is like IntArg, but returns fallback if the argument is nil or missing.
func (t *Thread) OptionalIntArg(i int, fallback int64) int64 {
	if IsNil(t.Arg(i)) {
		return fallback
	}
	return t.IntArg(i)
}

// numberArg returns argument i as an integer or a float.
func (t *Thread) numberArg(i int) Value {
	n, ok := t.coerceNumber(t.Arg(i))
	if !ok {
		t.TypeError(i, "number")
	}
	return n
}

// FloatArg returns argument i as a float.
func (t *Thread) FloatArg(i int) float64 {
	f, isNumber := asFloat(t.Arg(i))
	if !isNumber {
		f, _ = asFloat(t.numberArg(i))
	}
	return f
}

// StringArg returns argument i, a string or a number, as a string.
func (t *Thread) StringArg(i int) string {
	s, ok := AsString(t.Arg(i))
	if !ok {
		t.TypeError(i, "string")
	}
	return s
}

// OptionalStringArg is like StringArg, but returns fallback if the argument is nil or missing.
func (t *Thread) OptionalStringArg(i int, fallback string) string {
	if IsNil(t.Arg(i)) {
		return fallback
	}
	return t.StringArg(i)
}

// TableArg returns argument i, which must be a table.
func (t *Thread) TableArg(i int) *Table {
	table, ok := AsTable(t.Arg(i))
	if !ok {
		t.TypeError(i, "table")
	}
	return table
}

// FunctionArg returns argument i, which must be a function.
func (t *Thread) FunctionArg(i int) Value {
	if t.Arg(i).Kind() != FunctionKind {
		t.TypeError(i, "function")
	}
	return t.Arg(i)
}

// ObjectArg returns the Go value of argument i, which must be an object that wraps a T. The error for any
// other argument calls the expected type typeName.
func ObjectArg[T any](t *Thread, i int, typeName string) T {
	data, ok := DataOf[T](t.Arg(i))
	if !ok {
		t.TypeError(i, typeName)
	}
	return data
}
