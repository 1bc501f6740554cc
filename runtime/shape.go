package runtime

import "slices"

// Shape is the keys that many tables have in common, such as the columns of some rows or the
// fields of a constructor. Such a table stores only its values, until it gets another key.
// A Shape never changes, so any number of VMs may use it at once.
type Shape struct{ model entries }

// NewShape returns the shape of some string keys. It reports false if two keys are the same.
//
// The keys may be data, so each table of this shape counts them in its VM's memory. Such a table weighs the
// same as a table from NewTable, so no budget depends on whether a shape was used.
func NewShape(keys []Value) (shape Shape, distinct bool) {
	shape.model.reserve(len(keys))
	for _, key := range keys {
		if shape.model.find(key) >= 0 {
			return Shape{}, false
		}
		shape.model.add(key, Nil)
	}
	return shape, true
}

// shapeOfNames is like NewShape for distinct names that come from source code. Its tables do not count their
// keys as their own memory.
func shapeOfNames(names []string) Shape {
	keys := make([]Value, len(names))
	for at, name := range names {
		keys[at] = Name(name)
	}
	shape, _ := NewShape(keys)
	shape.model.sharesKeys = true
	return shape
}

// NewTable returns a table with a copy of values, which has one value for each key. Any value may be nil.
func (s *Shape) NewTable(values []Value) *Table { return s.model.tableWith(values) }

// tableWith returns a table that shares these keys. No key may be an integer, since integer keys move to the
// list.
func (e *entries) tableWith(values []Value) *Table {
	table, own := allocateTable(len(values))
	for at := range own {
		own[at] = values[at]
	}
	table.keys = slices.Clip(e.keys)
	table.values = own
	table.index = e.index
	table.filter = e.filter
	table.afterIndexEvent = e.afterIndexEvent
	table.sharesKeys = e.sharesKeys
	return table
}
