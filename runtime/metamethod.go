package runtime

import "fmt"

// The names of the metamethods that the interpreter looks up, besides those of arithmetic.
var (
	indexEvent     = Name("__index")
	newIndexEvent  = Name("__newindex")
	callEvent      = Name("__call")
	lengthEvent    = Name("__len")
	equalEvent     = Name("__eq")
	lessEvent      = Name("__lt")
	lessEqualEvent = Name("__le")
	concatEvent    = Name("__concat")
	closeEvent     = Name("__close")
	toStringEvent  = Name("__tostring")
	modeEvent      = Name("__mode")
)

// metatableOf returns the metatable of any value, or nil.
func (vm *VM) metatableOf(v Value) *Table {
	switch ref := v.ref.(type) {
	case *Table:
		return ref.metatable
	case *userdata:
		return ref.metatable
	case *string:
		return vm.stringMeta
	}
	return nil
}

// Metamethod returns a field of v's metatable, such as "__tostring", or Nil.
func (t *Thread) Metamethod(v Value, event string) Value { return t.vm.metatableOf(v).Field(event) }

// metamethod is like Metamethod for a name that is already a Value.
func (t *Thread) metamethod(v, event Value) Value { return t.vm.metatableOf(v).method(event) }

// method returns a field of a metatable, which may be nil.
func (t *Table) method(event Value) Value {
	if t == nil {
		return Nil
	}
	return t.valueAt(t.find(event))
}

// surelyLacks reports whether the table's metatable is known to lack a metamethod. It consults only a filter,
// so it may report false for a metatable that does lack it.
func (t *Table) surelyLacks(event Value) bool {
	return t.metatable == nil || !t.metatable.mayHave(filterBits(event.bits))
}

// eitherMetamethod returns the metamethod of x, or else that of y, or Nil.
func (t *Thread) eitherMetamethod(x, y, event Value) Value {
	if method := t.metamethod(x, event); !IsNil(method) {
		return method
	}
	return t.metamethod(y, event)
}

// typeNameOf names v's type for an error message, by its __name if it has one.
func (t *Thread) typeNameOf(v Value) string {
	if name, ok := t.Metamethod(v, "__name").Text(); ok {
		return name
	}
	return TypeName(v)
}

// integerLength returns #v, which must be an integer.
func (t *Thread) integerLength(v Value) int64 {
	n, ok := ToInt(t.length(unnamed(v)))
	if !ok {
		t.Raise("object length is not an integer")
	}
	return n
}

func (t *Thread) length(x operand) Value {
	if text, ok := x.Text(); ok {
		return Int(len(text))
	}
	if method := t.metamethod(x.Value, lengthEvent); !IsNil(method) {
		return t.Apply(method, x.Value, x.Value)
	}
	table, ok := AsTable(x.Value)
	if !ok {
		t.typeFault("get length of", x)
	}
	return Int(table.Len())
}

// ToString converts v as Lua's `tostring` does, with __tostring and __name.
func (t *Thread) ToString(v Value) string {
	if method := t.metamethod(v, toStringEvent); !IsNil(method) {
		text, ok := AsString(t.Apply(method, v))
		if !ok {
			t.Raise("'__tostring' must return a string")
		}
		return text
	}
	if v.Kind() < TableKind {
		return v.String()
	}
	const addressTextCost = 70
	t.Charge(addressTextCost)
	return fmt.Sprintf("%s: 0x%08x", t.typeNameOf(v), t.vm.address(v))
}
