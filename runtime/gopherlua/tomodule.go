package gopherlua

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/internal/lua/number"
	rt "github.com/readyroom/readyroom/runtime"
)

// readBytesPerInstruction prices what a module is given. Its work cannot be counted, but it is likely to read it all.
const readBytesPerInstruction = 4

// toModule returns a module's side of a script's values.
func (b *bridge) toModule(t *rt.Thread, values ...rt.Value) []lua.LValue {
	c := moduleCopier{crossing: b.newCrossing(t)}
	copies := make([]lua.LValue, len(values))
	for i, v := range values {
		copies[i] = c.value(v, 0)
	}
	return copies
}

// moduleCopier copies values for a module.
//
// Many modules follow a table by plain recursion, which no budget can stop. So a cycle, which
// would overflow Go's stack, is refused, and a shared table is paid for each time that it is used.
type moduleCopier struct {
	crossing
	seen map[*rt.Table]tableCopy
}

// tableCopy is a table's copy, and the size of all that is in it. Both are zero while it is being made.
type tableCopy struct {
	table *lua.LTable
	size  int
}

func (c *moduleCopier) value(v rt.Value, depth int) lua.LValue {
	text, _ := v.Text()
	c.pay(slotBytes+len(text), valueCost+len(text)/readBytesPerInstruction)
	switch v.Kind() {
	case rt.NilKind:
		return lua.LNil
	case rt.BoolKind:
		return lua.LBool(rt.Truthy(v))
	case rt.StringKind:
		return lua.LString(text)
	case rt.FloatKind:
		f, _ := v.Float()
		return lua.LNumber(f)
	case rt.IntKind:
		n, _ := v.Int()
		return c.integer(n)
	case rt.TableKind:
		table, _ := rt.AsTable(v)
		return c.table(table, depth+1)
	}
	c.pay(proxyBytes, proxyCost)
	return c.lend(v)
}

func (c *moduleCopier) integer(n int64) lua.LValue {
	if back, fits := number.ToInt(float64(n)); !fits || back != n {
		fail(c.thread, "the integer %d does not fit the floats that a Go module has; pass it as a string", n)
	}
	return lua.LNumber(n)
}

func (c *moduleCopier) table(source *rt.Table, depth int) lua.LValue {
	if original, isModule := c.originals[source]; isModule {
		return original
	}
	if earlier, seen := c.seen[source]; seen {
		if earlier.table == nil {
			fail(c.thread, "a table that refers to itself cannot go to a Go module")
		}
		c.grow(earlier.size)
		c.thread.Charge(earlier.size / readBytesPerInstruction)
		return earlier.table
	}
	c.checkDepth(depth)
	if c.seen == nil {
		c.seen = map[*rt.Table]tableCopy{}
	}
	c.seen[source] = tableCopy{}
	before := c.size
	table := c.fill(source, depth)
	c.seen[source] = tableCopy{table: table, size: c.size - before}
	return table
}

func (c *moduleCopier) fill(source *rt.Table, depth int) *lua.LTable {
	c.pay(tableBytes, source.Slots())
	listLength := source.Len()
	table := c.state.CreateTable(listLength, source.Slots()-listLength)
	for i, item := range source.Items() {
		table.RawSetInt(i+1, c.value(item, depth))
	}
	for key, v := range source.Keyed() {
		if key.Kind() >= rt.TableKind {
			fail(c.thread, "%s", errKey)
		}
		c.pay(fieldBytes, fieldCost)
		// gopher-lua keeps a positive integer key in its list, and fills the gap before it.
		if n, _ := key.Int(); n > int64(listLength) && n < int64(lua.MaxArrayIndex) {
			gap := int(n) - listLength
			c.pay(gap*slotBytes, gap*valueCost)
			listLength = int(n)
		}
		table.RawSet(c.value(key, depth), c.value(v, depth))
	}
	return table
}
