package runtime

import (
	"slices"
	"strings"
	"sync"
)

// comparison is a function body that only compares its two arguments, or one field of each.
type comparison struct {
	code            []uint32
	byField, upward bool
}

var plainComparisons = sync.OnceValue(func() (all []comparison) {
	for n, body := range []string{"a < b", "b > a", "a.k < b.k", "b.k > a.k", "a > b", "b < a", "a.k > b.k", "b.k < a.k"} {
		chunk, _ := Compile("", "return function(a, b) return "+body+" end")
		all = append(all, comparison{chunk.proto.FunctionPrototypes[0].Code, strings.Contains(body, "."), n < 4})
	}
	return all
})

// Comparator gives a Go function that answers as a Lua one does. Most that scripts sort by are
// plain comparisons, and those are not called for numbers or strings, where they can have no effect.
func (t *Thread) Comparator(fn Value) func(a, b Value) bool {
	call := func(a, b Value) bool { return Truthy(t.Apply(fn, a, b)) }
	written, _ := fn.(*Function)
	if written == nil || written.IsG || written.Proto.NumParameters != 2 || t.vm.lines != nil {
		return call
	}
	at := slices.IndexFunc(plainComparisons(), func(c comparison) bool { return slices.Equal(c.code, written.Proto.Code) })
	if at < 0 {
		return call
	}
	plain := plainComparisons()[at]
	keyOf := func(v Value) Value {
		if table, isTable := AsTable(v); isTable && plain.byField {
			return table.Get(written.Proto.Constants[0])
		} else if plain.byField {
			return Nil
		}
		return v
	}
	return func(a, b Value) bool {
		x, y := keyOf(a), keyOf(b)
		_, xIsString := x.(String)
		_, yIsString := y.(String)
		switch {
		case !isText(x) || !isText(y) || xIsString != yIsString:
			return call(a, b)
		case plain.upward:
			return t.Less(x, y)
		}
		return t.Less(y, x)
	}
}
