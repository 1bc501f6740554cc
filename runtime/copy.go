package runtime

import (
	"errors"
	"fmt"
	"math"
)

// CopyLimits bound what Copy carries.
type CopyLimits struct {
	// Depth is how deeply tables may be nested.
	Depth int
	// Bytes is the most that the values may take, counted roughly as their JSON would be.
	Bytes int
	// Substitute, if set, may return a replacement for a function, an object or a coroutine,
	// which Copy otherwise refuses.
	Substitute func(Value) (Value, bool)
}

// What a copy spends besides its bytes, in instructions: for each table, and for each key that is hashed.
const (
	tableCopyCost = 32
	keyCopyCost   = 8
)

// ErrTooLarge is wrapped by the error for a value that passes a size limit.
var ErrTooLarge = errors.New("too large")

// Copy returns values that share no table with the originals, to pass to another VM or to keep. It accepts
// nil, booleans, finite numbers, strings, and tables of those with string or integer keys. Metatables are
// dropped, except those that Library.KeepOnCopy names.
func Copy(values []Value, limits CopyLimits) ([]Value, error) {
	c := copier{limits: limits, room: limits.Bytes}
	return c.list(values, 0)
}

// Copy is like the function Copy, but charges the running task for the work.
func (t *Thread) Copy(values []Value, limits CopyLimits) ([]Value, error) {
	c := copier{limits: limits, room: limits.Bytes}
	copied, err := c.list(values, 0)
	t.Charge(min(limits.Bytes-c.room, limits.Bytes) + c.cost)
	t.Allocate(Weigh(copied...))
	return copied, err
}

// Clone is like Copy without limits. It is for values that Copy has already accepted.
func Clone(values []Value) []Value {
	copied, _ := Copy(values, CopyLimits{Depth: math.MaxInt, Bytes: math.MaxInt})
	return copied
}

// keptMark is the value of keptField in a metatable that copies keep. No script can get hold of it, so no
// script can make its own metatable survive a copy.
var keptMark = new(userdata).value()

const keptField = "__kept"

// KeepOnCopy makes a table with the metatable of typeName keep it through Copy,
// so that its operators and methods work in the VM that receives it.
//
// Both VMs then share that metatable. So it must hold nothing but Go functions
// and strings, and it is hidden from scripts: getmetatable returns tag instead.
func (l *Library) KeepOnCopy(typeName, tag string) {
	l.SetMeta(typeName, "__metatable", tag)
	l.SetMeta(typeName, keptField, keptMark)
}

// copier holds the state of one Copy.
type copier struct {
	limits CopyLimits
	room   int // bytes left, counting about as JSON would
	cost   int // in instructions
}

func (c *copier) list(values []Value, depth int) (copied []Value, err error) {
	if len(values) > c.room {
		return nil, c.tooLarge()
	}
	copied = make([]Value, len(values))
	for i, v := range values {
		copied[i], err = c.value(v, depth)
		if err != nil {
			return nil, err
		}
	}
	return copied, nil
}

func (c *copier) tooLarge() error {
	return fmt.Errorf("%w (limit is %d KiB)", ErrTooLarge, c.limits.Bytes>>10)
}

func (c *copier) value(v Value, depth int) (Value, error) {
	s, _ := v.Text()
	c.room -= len(s) + 2
	if c.room < 0 {
		return Nil, c.tooLarge()
	}
	if table, ok := AsTable(v); ok {
		return c.table(table, depth+1)
	}
	switch v.Kind() {
	case FunctionKind, ObjectKind, CoroutineKind:
		if !isNull(v) {
			return c.substitute(v)
		}
	case FloatKind:
		if math.IsInf(v.number(), 0) || math.IsNaN(v.number()) {
			return Nil, errors.New("a number that is not finite cannot be copied")
		}
	}
	return v, nil
}

func (c *copier) substitute(v Value) (Value, error) {
	if c.limits.Substitute != nil {
		if other, found := c.limits.Substitute(v); found {
			return other, nil
		}
	}
	return Nil, fmt.Errorf("a %s cannot be copied", TypeName(v))
}

func (c *copier) table(source *Table, depth int) (copied Value, err error) {
	if depth > c.limits.Depth {
		return Nil, fmt.Errorf("a table refers to itself or is nested over %d deep", c.limits.Depth)
	}
	c.cost += tableCopyCost
	var items []Value
	if source.IsList() {
		items, err = c.list(source.list, depth)
		if err != nil {
			return Nil, err
		}
	}
	table, err := c.entries(source, items, depth)
	if err != nil {
		return Nil, err
	}
	if RawEqual(source.metatable.Field(keptField), keptMark) {
		table.metatable = source.metatable
	}
	return table.Value(), nil
}

// entries makes a table of items, and of copies of what source has outside its list.
func (c *copier) entries(source *Table, items []Value, depth int) (*Table, error) {
	table := NewTable(0, min(len(source.keys), smallTable))
	table.list = items
	for key, v := range source.Keyed() {
		name, isName := key.Text()
		if !isName && !key.isInt() {
			return nil, errors.New("only string and integer keys can be copied")
		}
		c.cost += keyCopyCost
		c.room -= len(name) + 2
		copied, err := c.value(v, depth)
		if err != nil {
			return nil, err
		}
		table.add(key, copied)
	}
	for key := range source.Nulls() {
		table.SetNull(key)
	}
	return table, nil
}
