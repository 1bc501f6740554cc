package gopherlua

import (
	"cmp"
	"math"
	"slices"
	"weak"

	lua "github.com/yuin/gopher-lua"

	rt "github.com/readyroom/readyroom/runtime"
)

// toScript returns a script's side of a module's values.
func (b *bridge) toScript(t *rt.Thread, values ...lua.LValue) []rt.Value {
	c := scriptCopier{crossing: b.newCrossing(t)}
	copies := make([]rt.Value, len(values))
	for i, v := range values {
		copies[i] = c.value(v, 0)
	}
	return copies
}

// scriptCopier copies values for a script. Cycles and shared tables keep their shape.
type scriptCopier struct {
	crossing
	seen map[*lua.LTable]*rt.Table
}

func (c *scriptCopier) value(v lua.LValue, depth int) rt.Value {
	c.pay(slotBytes, valueCost)
	switch v := v.(type) {
	case nil, *lua.LNilType:
		return rt.Nil
	case lua.LBool:
		return rt.Bool(bool(v))
	case lua.LNumber:
		return numberOf(float64(v))
	case lua.LString:
		c.thread.CheckResult(len(v))
		c.pay(len(v), 0)
		return rt.String(v)
	case *lua.LTable:
		if v.Metatable == lua.LNil || c.eventsOf(v) == 0 {
			return c.table(v, depth+1)
		}
		// A table with metamethods is an object, whose methods must change the table itself.
		c.pay(proxyBytes, proxyCost)
		return c.borrowObject(weak.Make(v), v)
	case *lua.LUserData:
		c.pay(proxyBytes, proxyCost)
		return c.borrowObject(weak.Make(v), v)
	case *lua.LFunction:
		c.pay(proxyBytes, proxyCost)
		return c.borrowFunction(v)
	}
	fail(c.thread, "a %s of a Go module cannot go to a script", v.Type())
	return rt.Nil
}

// numberOf makes an integer of a whole number, since gopher-lua has only floats. From 2^53 on
// a number stays a float, because it may have been rounded. So does -0, which no integer is.
func numberOf(f float64) rt.Value {
	isNegativeZero := f == 0 && math.Signbit(f)
	if f == math.Trunc(f) && math.Abs(f) < 1<<53 && !isNegativeZero {
		return rt.Int(int64(f))
	}
	return rt.Float(f)
}

func (c *scriptCopier) table(source *lua.LTable, depth int) rt.Value {
	if earlier, seen := c.seen[source]; seen {
		return earlier.Value()
	}
	c.checkDepth(depth)
	c.pay(tableBytes, source.Len())
	entries, err := sortedEntries(source)
	if err != nil {
		fail(c.thread, "%s", err)
	}
	items := 0
	for items < len(entries) && entries[items].key == lua.LNumber(items+1) {
		items++
	}
	fields := len(entries) - items
	c.pay(fields*fieldBytes, fields*fieldCost)
	table := rt.NewTable(items, fields)
	if c.seen == nil {
		c.seen = map[*lua.LTable]*rt.Table{}
	}
	c.seen[source] = table
	for _, e := range entries {
		c.thread.RawSet(table, c.value(e.key, depth), c.value(e.value, depth))
	}
	return table.Value()
}

type entry struct{ key, value lua.LValue }

// sortedEntries lists a table by its keys: booleans, then numbers, then strings. The
// table's own order is of no use, since modules often fill one from a Go map.
func sortedEntries(table *lua.LTable) (entries []entry, err error) {
	table.ForEach(func(key, value lua.LValue) {
		switch key.(type) {
		case lua.LBool, lua.LNumber, lua.LString:
			entries = append(entries, entry{key, value})
		default:
			err = errKey
		}
	})
	slices.SortFunc(entries, compareKeys)
	return entries, err
}

func compareKeys(a, b entry) int {
	if order := cmp.Compare(a.key.Type(), b.key.Type()); order != 0 {
		return order
	}
	if n, isNumber := a.key.(lua.LNumber); isNumber {
		return cmp.Compare(n, b.key.(lua.LNumber))
	}
	return cmp.Compare(a.key.String(), b.key.String())
}
