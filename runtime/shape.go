package runtime

import "slices"

// Shape is the keys that many tables have in common, such as the columns of some rows or the
// fields of a constructor. Such a table stores only its values, until it gets another key.
// A Shape never changes, so any number of VMs may use it at once.
type Shape struct{ model entries }

// NewShape makes the shape of some keys, which are strings. It reports false if two are the same.
//
// The keys may be data, so each table of this shape counts them in its VM's memory. Such a table weighs
// just what one from NewTable does, and no budget depends on whether a shape was at hand.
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

// shapeOfNames is NewShape for different names that come from source code. Its tables do not count them.
func shapeOfNames(names []string) Shape {
	keys := make([]Value, len(names))
	for at, name := range names {
		keys[at] = Name(name)
	}
	shape, _ := NewShape(keys)
	shape.model.sharesKeys = true
	return shape
}

// NewTable makes a table with a copy of values, of which there is one for each key. Any may be nil.
func (s *Shape) NewTable(values []Value) *Table { return s.model.tableWith(values) }

// tableWith makes a table that shares these keys. None may be an integer, since those move to the list.
func (e *entries) tableWith(values []Value) *Table {
	table, own := allocateTable(len(values))
	for at := range own {
		own[at] = values[at]
	}
	table.keys, table.values, table.index = slices.Clip(e.keys), own, e.index
	table.filter, table.afterIndexEvent, table.sharesKeys = e.filter, e.afterIndexEvent, e.sharesKeys
	return table
}
