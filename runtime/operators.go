package runtime

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/readyroom/readyroom/runtime/number"
)

// operand is a value with its operand number in the running instruction, by
// which an error can name the variable that held it.
type operand struct {
	Value
	number int
}

const unnamed = -1

// maxIndexChain limits the __index or __newindex tables followed for one key.
const maxIndexChain = 100

// Metamethod gives a field of v's metatable, or Nil.
func (t *Thread) Metamethod(v Value, event string) Value { return t.vm.MetatableOf(v).Field(event) }

func (t *Thread) eitherMetamethod(x, y Value, event string) Value {
	if method := t.Metamethod(x, event); !IsNil(method) {
		return method
	}
	return t.Metamethod(y, event)
}

// KindOf names v's type for an error message, by its __name if it has one.
func (t *Thread) KindOf(v Value) string {
	if name, ok := t.Metamethod(v, "__name").(String); ok {
		return string(name)
	}
	return TypeName(v)
}

// Index gives object[key].
func (t *Thread) Index(object, key Value) Value { return t.get(operand{object, unnamed}, key) }

// field is get for a constant string, with the common case first.
func (t *Thread) field(object operand, name Value) Value {
	if table, ok := AsTable(object.Value); ok {
		t.chargeKey(name)
		if at := table.findName(name.(String)); at >= 0 && !IsNil(table.raw.Pairs[at+1]) {
			return table.raw.Pairs[at+1]
		}
	}
	return t.get(object, name)
}

func (t *Thread) get(object operand, key Value) Value {
	t.chargeKey(key)
	for range maxIndexChain {
		table, isTable := AsTable(object.Value)
		if isTable {
			if v := table.Get(key); !IsNil(v) || IsNil(table.raw.Metatable) {
				return v
			}
		}
		handler := t.Metamethod(object.Value, "__index")
		if IsNil(handler) {
			if !isTable {
				t.typeFault("index", object)
			}
			return Nil
		}
		if _, ok := handler.(*Function); ok {
			return t.Apply(handler, object.Value, key)
		}
		object = operand{handler, unnamed}
		t.vm.instructions += 2
	}
	t.fault("'__index' chain too long; possible loop")
	return nil
}

// SetIndex stores object[key].
func (t *Thread) SetIndex(object, key, v Value) { t.assign(operand{object, unnamed}, key, v) }

func (t *Thread) assign(object operand, key, v Value) {
	for range maxIndexChain {
		handler := t.Metamethod(object.Value, "__newindex")
		if table, ok := AsTable(object.Value); ok && (IsNil(handler) || !IsNil(table.Get(key))) {
			t.RawSet(table, key, v)
			return
		}
		if IsNil(handler) {
			t.typeFault("index", object)
		}
		if _, ok := handler.(*Function); ok {
			t.Apply(handler, object.Value, key, v)
			return
		}
		object = operand{handler, unnamed}
		t.vm.instructions += 2
	}
	t.fault("'__newindex' chain too long; possible loop")
}

// RawSet is Table.Set for running code: it checks the key and pays for growth.
func (t *Thread) RawSet(table *Table, key, v Value) {
	if f, ok := key.(Float); ok && math.IsNaN(float64(f)) {
		t.fault("table index is NaN")
	} else if IsNil(key) {
		t.fault("table index is nil")
	}
	t.chargeKey(key)
	if grown := table.Set(key, v); grown > 0 {
		t.Allocate(grown)
	}
}

// chargeKey pays for hashing or comparing a long string.
func (t *Thread) chargeKey(key Value) {
	if s, ok := key.(String); ok {
		t.vm.instructions += len(s) / (4 * bytesPerInstruction)
	}
}

// Length gives #v, which must be an integer.
func (t *Thread) Length(v Value) int64 {
	n, ok := ToInt(t.length(operand{v, unnamed}))
	if !ok {
		t.Raise("object length is not an integer")
	}
	return n
}

func (t *Thread) length(x operand) Value {
	if s, ok := x.Value.(String); ok {
		return t.Int(int64(len(s)))
	}
	if method := t.Metamethod(x.Value, "__len"); !IsNil(method) {
		return t.Apply(method, x.Value, x.Value)
	}
	table, ok := AsTable(x.Value)
	if !ok {
		t.typeFault("get length of", x)
	}
	return t.Int(int64(table.Len()))
}

// Equal gives x == y.
func (t *Thread) Equal(x, y Value) bool {
	if s, ok := x.(String); ok {
		other, ok := y.(String)
		if ok && len(s) == len(other) {
			t.chargeKey(x)
		}
		return ok && s == other
	}
	if RawEqual(x, y) {
		return true
	}
	method := t.eitherMetamethod(x, y, "__eq")
	return !IsNil(method) && x.Type() == y.Type() && Truthy(t.Apply(method, x, y))
}

// Less gives x < y.
func (t *Thread) Less(x, y Value) bool { return t.less(x, y, false) }

func (t *Thread) less(x, y Value, orEqual bool) bool {
	switch a := x.(type) {
	case Int:
		switch b := y.(type) {
		case Int:
			return a < b || orEqual && a == b
		case Float:
			order, ordered := number.Compare(int64(a), float64(b))
			return order < 0 || orEqual && ordered && order == 0
		}
	case Float:
		switch b := y.(type) {
		case Float:
			return a < b || orEqual && a == b
		case Int:
			order, ordered := number.Compare(int64(b), float64(a))
			return order > 0 || orEqual && ordered && order == 0
		}
	case String:
		if b, ok := y.(String); ok {
			t.chargeKey(x)
			return a < b || orEqual && a == b
		}
	}
	return t.lessByMetamethod(x, y, orEqual)
}

func (t *Thread) lessByMetamethod(x, y Value, orEqual bool) bool {
	if method := t.eitherMetamethod(x, y, "__le"); orEqual && !IsNil(method) {
		return Truthy(t.Apply(method, x, y))
	}
	method := t.eitherMetamethod(x, y, "__lt")
	switch left, right := t.KindOf(x), t.KindOf(y); {
	case IsNil(method) && left == right:
		t.fault("attempt to compare two %s values", left)
	case IsNil(method):
		t.fault("attempt to compare %s with %s", left, right)
	case orEqual:
		return !Truthy(t.Apply(method, y, x)) // as the stock build of Lua 5.4 does without __le
	}
	return Truthy(t.Apply(method, x, y))
}

func isText(v Value) bool {
	switch v.(type) {
	case String, Int, Float:
		return true
	}
	return false
}

// concat joins the registers first to last of the frame at base, from the right.
func (t *Thread) concat(base, first, last int) Value {
	for last > first {
		values := t.registers.Values[base:]
		from := last + 1
		for from > first && isText(values[from-1]) {
			from--
		}
		var joined Value
		if from < last {
			joined = t.join(values[from : last+1])
		} else {
			from = last - 1
			joined = t.concatByMetamethod(operand{values[from], from}, operand{values[last], last})
		}
		t.registers.Values[base+from], last = joined, from
	}
	return t.registers.Values[base+first]
}

func (t *Thread) join(parts []Value) Value {
	const typicalNumeral = 8
	size := 0
	for _, part := range parts {
		if s, ok := part.(String); ok {
			size += len(s)
		} else {
			size += typicalNumeral
		}
	}
	t.AllocateString(size)
	var joined strings.Builder
	var numeral [32]byte
	joined.Grow(size)
	for _, part := range parts {
		switch part := part.(type) {
		case String:
			joined.WriteString(string(part))
		case Int:
			joined.Write(strconv.AppendInt(numeral[:0], int64(part), 10))
		case Float:
			t.vm.instructions += 8
			joined.Write(number.AppendFloat(numeral[:0], float64(part)))
		}
	}
	return String(joined.String())
}

func (t *Thread) concatByMetamethod(x, y operand) Value {
	method := t.eitherMetamethod(x.Value, y.Value, "__concat")
	if IsNil(method) {
		if isText(x.Value) {
			x = y
		}
		t.typeFault("concatenate", x)
	}
	return t.Apply(method, x.Value, y.Value)
}

// ToString is Lua's `tostring`.
func (t *Thread) ToString(v Value) string {
	if method := t.Metamethod(v, "__tostring"); !IsNil(method) {
		s, ok := AsString(t.Apply(method, v))
		if !ok {
			t.Raise("'__tostring' must return a string")
		}
		return s
	}
	if s, ok := AsString(v); ok {
		return s
	}
	if _, ok := v.(Bool); ok || IsNil(v) {
		return v.String()
	}
	t.Charge(16)
	return fmt.Sprintf("%s: 0x%08x", t.KindOf(v), t.vm.Address(v))
}
