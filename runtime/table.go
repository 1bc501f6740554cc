package runtime

import (
	"slices"

	"github.com/readyroom/readyroom/internal/lua/number"
)

// Table is a Lua table. Its time and memory stay linear, and the order of its traversal
// is the same on every run.
//
// Keys 1 to n are in the list, which may have holes but never ends in one, and key n+1
// is absent; so n is the length. Other keys are among the entries; see entries.go.
type Table struct {
	list []Value
	entries
	metatable *Table
	mark      uint32 // the epoch of the last walk that reached it
	// shifted says that the list has lost items at its front.
	shifted bool
}

// NewTable returns an empty table with room for a number of list items and named fields. It belongs to no VM
// until a VM receives it.
func NewTable(items, fields int) *Table {
	t, list := allocateTable(items)
	if items > 0 {
		t.list = list[:0]
	}
	if fields > 0 {
		t.reserve(fields)
	}
	return t
}

// maxOwnSlots is how many slots may be allocated as part of a table. They last as long as it
// does, so they are cleared when its values move elsewhere.
const maxOwnSlots = 4

// allocateTable returns an empty table and a slice of slots for it. Most tables are small, and for a small
// table both take one allocation.
func allocateTable(slots int) (*Table, []Value) {
	switch slots {
	case 0:
		return new(Table), nil
	case 1, 2:
		both := new(tableAnd[[2]Value])
		return &both.table, both.slots[:slots:slots]
	case 3, maxOwnSlots:
		both := new(tableAnd[[maxOwnSlots]Value])
		return &both.table, both.slots[:slots:slots]
	}
	return new(Table), make([]Value, slots)
}

// tableAnd lays a table and its first slots out in one allocation.
type tableAnd[Slots any] struct {
	table Table
	slots Slots
}

// NewList returns a table of items, and takes over that slice. IsList reports true for it even when it is
// empty.
func NewList(items []Value) *Table {
	if items == nil {
		items = []Value{}
	}
	t := &Table{list: items}
	t.trim()
	return t
}

// Value returns the table as a Lua value.
func (t *Table) Value() Value { return Value{ref: t} }

// Metatable returns the metatable, or nil.
func (t *Table) Metatable() *Table { return t.metatable }

// SetMetatable sets the metatable; nil removes it.
func (t *Table) SetMetatable(meta *Table) { t.metatable = meta }

// Len returns the length without metamethods.
func (t *Table) Len() int { return len(t.list) }

// Items returns the values of keys 1 to Len. The caller may reorder those that
// are not nil, and must not keep the slice across a write to the table.
func (t *Table) Items() []Value { return t.list }

// IsList reports whether the table has, had or was made for list items. It tells an empty JSON array from an
// empty object.
func (t *Table) IsList() bool { return t.list != nil }

// Field returns t[name] without metamethods. A nil table has no fields.
func (t *Table) Field(name string) Value {
	if t == nil {
		return Nil
	}
	return t.valueAt(t.findText(name, shortHash(name)))
}

// Get returns t[key] without metamethods.
func (t *Table) Get(key Value) Value {
	key = normalKey(key)
	if item := t.item(key); item != nil {
		return *item
	}
	return t.valueAt(t.find(key))
}

// item returns the place of a key in the list, or nil if the key is not in the list.
func (t *Table) item(key Value) *Value {
	if _, isInt := key.ref.(intMarker); isInt && key.bits-1 < uint64(len(t.list)) {
		return &t.list[key.bits-1]
	}
	return nil
}

// normalKey makes 1.0 and 1 the same key.
func normalKey(key Value) Value {
	if _, isFloat := key.ref.(floatMarker); isFloat {
		return normalFloatKey(key)
	}
	return key
}

func normalFloatKey(key Value) Value {
	f, _ := key.Float()
	if n, exact := number.ToInt(f); exact {
		return Int(n)
	}
	return key
}

// SetField is like Set for a string key.
func (t *Table) SetField(name string, v Value) { t.Set(Key(name), v) }

// Set stores t[key] without metamethods. The key must be neither nil nor NaN. It returns roughly how many
// bytes the table grew by.
func (t *Table) Set(key, v Value) (grown int) {
	key = normalKey(key)
	if item := t.item(key); item != nil {
		*item = v
		t.trim()
		return 0
	}
	n, isInt := key.Int()
	extendsList := isInt && n == int64(len(t.list))+1 && !IsNil(v)
	if extendsList && !t.shedHoles() {
		before := cap(t.list)
		t.take()
		t.append(v)
		t.absorb()
		return (cap(t.list) - before) * slotBytes
	}
	if at := t.find(key); at >= 0 {
		t.setAt(at, v)
		return 0
	}
	if IsNil(v) {
		return 0
	}
	return t.add(key, v)
}

func (t *Table) append(v Value) {
	if old := t.list; len(old) == cap(old) {
		t.list = slices.Grow(old, max(len(old), 4))
		clear(old[:min(len(old), maxOwnSlots)])
	}
	t.list = append(t.list, v)
}

// trim drops the holes at the end of the list.
func (t *Table) trim() {
	for n := len(t.list); n > 0 && IsNil(t.list[n-1]); n-- {
		t.list = t.list[:n-1]
	}
}

// take removes the key that follows the list from the entries, and returns what it
// held. No key may be in both, or `next` could not tell where it stands.
func (t *Table) take() Value {
	if !t.hasIntegers {
		return Nil
	}
	return t.remove(Int(len(t.list) + 1))
}

// absorb moves the keys that now continue the list into it.
func (t *Table) absorb() {
	for v := t.take(); !IsNil(v); v = t.take() {
		t.append(v)
	}
}

// shedHoles moves the items of a full list that is mostly holes to the entries, so
// that a queue whose head is cleared as its tail grows stays small.
func (t *Table) shedHoles() bool {
	list := t.list
	const shortestShed = 64
	if len(list) < cap(list) || len(list) < shortestShed {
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
	t.list = []Value{}
	for i, v := range list {
		t.Set(Int(i+1), v)
	}
	return true
}

// SetItems stores items from key offset+1 on, holes included, as a constructor does.
func (t *Table) SetItems(offset int, items []Value) {
	if end := offset + len(items); !t.hasIntegers && t.Len() < end && end <= cap(t.list) {
		t.list = t.list[:end] // The room after a list is all nil.
	}
	for t.Len() < offset+len(items) {
		t.append(t.take())
	}
	copy(t.list[offset:], items)
	t.absorb()
	t.trim()
}

// removeItem takes the item at an index of Items out of the list, and closes the gap from its
// nearer end, so that a queue is drained in linear time. It returns how many items it moved.
func (t *Table) removeItem(index int) (moved int) {
	after := len(t.list) - index - 1
	if index < after {
		copy(t.list[1:], t.list[:index])
		t.list[0] = Nil
		t.list = t.list[1:]
		t.shifted = true
		// Go keeps the memory of the removed front, which no walk sees. So the list is copied
		// whenever its capacity falls to a power of two.
		if room := cap(t.list); room >= 16 && room&(room-1) == 0 {
			t.list = append(make([]Value, 0, room), t.list...)
		}
		return index
	}
	t.list = slices.Delete(t.list, index, index+1)
	t.trim()
	return after
}

// Slots returns the most steps that a traversal can take: one for each item, hole and key, cleared or not.
func (t *Table) Slots() int { return len(t.list) + len(t.keys) }

func (t *Table) bytes() int { return tableBytes + cap(t.list)*slotBytes + t.entries.bytes() }
