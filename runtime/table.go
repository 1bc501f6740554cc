package runtime

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/runtime/internal/gopher"
	"github.com/readyroom/readyroom/runtime/number"
)

// Table is gopher-lua's table with our own way of writing to it, which keeps
// time and memory linear and the order of traversal the same on every run.
//
// Keys 1 to n are in the list, which may have holes but never ends in one, and
// key n+1 is absent; so n is the length. Other keys are among the pairs. A cleared
// key stays there with the value nil until their slice is full, so that a
// traversal may clear what it visits.
type Table struct{ raw gopher.Table }

// What parts of a table take, in bytes, for the memory budget.
const (
	tableBytes    = 96
	slotBytes     = 16
	mapEntryBytes = 64
)

// NewTable makes a table with room for so many list items and named fields.
// It belongs to no VM until a VM receives it.
func NewTable(items, fields int) *Table {
	t := &Table{gopher.Table{Metatable: Nil}}
	if items > 0 {
		t.raw.List = make([]Value, 0, items)
	}
	if fields > 0 {
		t.raw.Pairs = make([]Value, 0, 2*fields)
	}
	return t
}

// NewList makes a table of items, and takes over that slice. Even when empty it
// is a list to IsList.
func NewList(items []Value) *Table {
	t := NewTable(0, 0)
	if t.raw.List = items; items == nil {
		t.raw.List = []Value{}
	}
	t.trim()
	return t
}

// AsTable views v as a table.
func AsTable(v Value) (*Table, bool) {
	raw, ok := v.(*lua.LTable)
	return gopher.TableOf[Table](raw), ok
}

// Value gives the table as a Lua value.
func (t *Table) Value() Value { return t.raw.Lua() }

// Metatable gives the metatable, or nil.
func (t *Table) Metatable() *Table {
	meta, _ := AsTable(t.raw.Metatable)
	return meta
}

// SetMetatable sets the metatable; nil removes it.
func (t *Table) SetMetatable(meta *Table) {
	if t.raw.Metatable = Nil; meta != nil {
		t.raw.Metatable = meta.Value()
	}
}

// Len gives the length without metamethods.
func (t *Table) Len() int { return len(t.raw.List) }

// Items gives the values of keys 1 to Len. The caller may reorder those that
// are not nil, and must not keep the slice across a write to the table.
func (t *Table) Items() []Value { return t.raw.List }

// IsList reports a table that has, had or was made for list items. It tells an
// empty JSON array from an empty object.
func (t *Table) IsList() bool { return t.raw.List != nil }

// Field gives t[name] without metamethods. A nil table has no fields.
func (t *Table) Field(name string) Value {
	if t != nil {
		if at := t.findName(String(name)); at >= 0 {
			return t.raw.Pairs[at+1]
		}
	}
	return Nil
}

// Get gives t[key] without metamethods.
func (t *Table) Get(key Value) Value {
	key = normalKey(key)
	if i, ok := key.(Int); ok && uint64(i-1) < uint64(len(t.raw.List)) {
		return t.raw.List[i-1]
	}
	if at := t.find(key); at >= 0 {
		return t.raw.Pairs[at+1]
	}
	return Nil
}

// normalKey makes 1.0 and 1 the same key.
func normalKey(key Value) Value {
	if f, ok := key.(Float); ok {
		if i, exact := number.ToInt(float64(f)); exact {
			return Int(i)
		}
	}
	return key
}

// SetField is Set for a string key.
func (t *Table) SetField(name string, v Value) { t.Set(String(name), v) }

// Set stores t[key] without metamethods; key is neither nil nor NaN. It gives
// roughly how many bytes the table grew by.
func (t *Table) Set(key, v Value) (grown int) {
	key = normalKey(key)
	if i, ok := key.(Int); ok {
		length := len(t.raw.List)
		if uint64(i-1) < uint64(length) {
			t.raw.List[i-1] = v
			t.trim()
			return 0
		}
		if i == Int(length+1) && !IsNil(v) && !t.shedHoles() {
			before := cap(t.raw.List)
			t.take()
			t.append(v)
			t.absorb()
			return (cap(t.raw.List)-before+1)*slotBytes + slotBytes
		}
	}
	if name, _ := key.(String); name == "__call" {
		t.raw.Call = map[string]Value{"__call": v}
	}
	switch at := t.find(key); {
	case at >= 0:
		t.raw.Pairs[at+1], t.raw.FirstLive = v, min(t.raw.FirstLive, int32(at))
	case !IsNil(v):
		grown = t.addPair(key, v)
	}
	return grown
}

func (t *Table) append(v Value) {
	if list := t.raw.List; len(list) == cap(list) {
		t.raw.List = slices.Grow(list, max(len(list), 4))
	}
	t.raw.List = append(t.raw.List, v)
}

// trim drops the holes at the end of the list.
func (t *Table) trim() {
	for n := len(t.raw.List); n > 0 && IsNil(t.raw.List[n-1]); n-- {
		t.raw.List = t.raw.List[:n-1]
	}
}

// take removes the key that follows the list from the pairs, and gives what it
// held. No key may be in both, or `next` could not tell where it stands.
func (t *Table) take() Value {
	if len(t.raw.Pairs) == 0 {
		return Nil
	}
	at := t.find(Int(t.Len() + 1))
	if at < 0 {
		return Nil
	}
	v := t.raw.Pairs[at+1]
	t.raw.Pairs[at], t.raw.Pairs[at+1] = goneKey{}, Nil
	return v
}

// absorb moves the keys that now continue the list into it.
func (t *Table) absorb() {
	for v := t.take(); !IsNil(v); v = t.take() {
		t.append(v)
	}
}

// shedHoles moves the items of a full list that is mostly holes to the pairs, so
// that a queue whose head is cleared as its tail grows stays small.
func (t *Table) shedHoles() bool {
	list := t.raw.List
	if len(list) < cap(list) || len(list) < 64 {
		return false
	}
	holes := 0
	for _, v := range list {
		if IsNil(v) {
			holes++
		}
	}
	if holes < len(list)/4*3 {
		return false
	}
	t.raw.List = []Value{}
	for i, v := range list {
		t.Set(Int(i+1), v)
	}
	return true
}

// SetItems stores items from key offset+1 on, holes included, as a constructor does.
func (t *Table) SetItems(offset int, items []Value) {
	for t.Len() < offset+len(items) {
		t.append(t.take())
	}
	copy(t.raw.List[offset:], items)
	t.absorb()
	t.trim()
}

// Slots bounds the steps of a traversal: items, holes and keys, cleared or not.
func (t *Table) Slots() int { return len(t.raw.List) + len(t.raw.Pairs)/2 }

func (t *Table) bytes() int {
	const indexBytes = 4 // for each slot of the pairs, or up to twice that
	return tableBytes + cap(t.raw.List)*slotBytes + cap(t.raw.Pairs)*(slotBytes+indexBytes)
}
