package runtime

import (
	"sync/atomic"

	"github.com/readyroom/readyroom/internal/lua/bytecode"
)

// field is a name that instructions read, write or put in a new table. Each such instruction
// remembers where it last found the name, since the tables that it meets are mostly alike.
type field struct {
	key Value
	// text is the key's string, and filter its filterBits. A long name has a text that matches
	// nothing and no filter, so that it always takes the general case and is paid for.
	text   *string
	filter uint64
	// record is the shape of the constructor whose names start at this one, if there is one.
	record *Shape
}

func newField(name string) field {
	key := Name(name)
	if len(name) > maxShortString {
		return field{key: key, text: new(string)}
	}
	return field{key: key, text: key.ref.(*string), filter: filterBits(key.bits)}
}

func (f *field) isLong() bool { return f.filter == 0 }

// hint returns the position at which an instruction last found its field.
func hint(in *bytecode.Instruction) int { return int(atomic.LoadUint32(&in.Hint)) }

// holdsAt reports whether a field is at a position and is not nil. It compares pointers, so it may report
// false for a field that is there.
func (e *entries) holdsAt(at int, name *field) bool {
	if at >= len(e.values) {
		return false
	}
	text, _ := e.keys[at].ref.(*string)
	return text == name.text && e.values[at].ref != nil
}

// missesPerHint is how many wrong hints it takes to update one. That spares an instruction that meets tables
// of several shapes most of the atomic writes.
const missesPerHint = 4

// findField returns the place of a field that is not nil, for an instruction whose hint was wrong.
// It returns nil if there is none, and for a long name.
func (t *Thread) findField(table *Table, name *field, in *bytecode.Instruction) *Value {
	if name.isLong() {
		return nil
	}
	at := table.findText(*name.text, name.key.bits)
	if at < 0 || IsNil(table.values[at]) {
		return nil
	}
	t.hintMisses++
	if t.hintMisses%missesPerHint == 0 {
		atomic.StoreUint32(&in.Hint, uint32(at))
	}
	return &table.values[at]
}

// indexTable returns a metatable's __index if that is a table, and nil otherwise.
func (t *Table) indexTable() *Table {
	if t == nil || t.afterIndexEvent == 0 {
		return nil
	}
	table, _ := t.values[t.afterIndexEvent-1].ref.(*Table)
	return table
}
