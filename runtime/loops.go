package runtime

import (
	"math"

	"github.com/readyroom/readyroom/runtime/internal/gopher"
	"github.com/readyroom/readyroom/runtime/number"
)

// prepareFor checks the start, limit and step at register base, makes them all
// integers or all floats, and reports whether the loop has a first turn.
func (t *Thread) prepareFor(base int) bool {
	state := t.registers.Values[base : base+3]
	start, startIsInt := state[0].(Int)
	step, stepIsInt := state[2].(Int)
	var runs bool
	if startIsInt && stepIsInt {
		if step == 0 {
			t.fault("'for' step is zero")
		}
		limit, reachable := t.integerLimit(state[1], step)
		state[1] = t.Int(int64(limit))
		runs = reachable && (step > 0 && start <= limit || step < 0 && start >= limit)
	} else {
		limit, step := t.forNumber(state[1], "limit"), t.forNumber(state[2], "step")
		start := t.forNumber(state[0], "initial value")
		if step == 0 {
			t.fault("'for' step is zero")
		}
		state[0], state[1], state[2] = t.Float(start), t.Float(limit), t.Float(step)
		runs = step > 0 && start <= limit || step < 0 && start >= limit
	}
	t.set(base+3, state[0])
	return runs
}

func (t *Thread) forNumber(v Value, role string) float64 {
	n, _ := t.ToNumber(v)
	f, ok := asFloat(n)
	if !ok {
		t.fault("bad 'for' %s (number expected, got %s)", role, t.KindOf(v))
	}
	return f
}

// integerLimit rounds a limit towards the start and into the range of integers.
func (t *Thread) integerLimit(v Value, step Int) (limit Int, reachable bool) {
	if n, ok := ToInt(v); ok {
		return Int(n), true
	}
	f := t.forNumber(v, "limit")
	if step > 0 {
		f = math.Floor(f)
	} else {
		f = math.Ceil(f)
	}
	if n, ok := number.ToInt(f); ok {
		return Int(n), true
	}
	if f > 0 {
		return math.MaxInt64, step > 0
	}
	return math.MinInt64, step < 0
}

// nextInFor steps a prepared loop. It gives Go's nil when the loop is over.
func nextInFor(state []Value, boxes *gopher.Boxes) Value {
	if at, ok := state[0].(Int); ok {
		limit, step := state[1].(Int), state[2].(Int)
		// Unsigned distances cannot overflow, even at the ends of the range.
		if step > 0 && uint64(limit-at) < uint64(step) || step < 0 && uint64(at-limit) < uint64(-step) {
			return nil
		}
		state[0] = boxes.Int(at + step)
		return state[0]
	}
	limit, step := state[1].(Float), state[2].(Float)
	if next := state[0].(Float) + step; step > 0 && next <= limit || step < 0 && next >= limit {
		state[0] = boxes.Float(next)
		return state[0]
	}
	return nil
}

// iterate sets the `count` variables of the generic loop whose iterator, state,
// control and closing values are at base, and reports whether it goes on.
func (t *Thread) iterate(base, count int) bool {
	state := t.registers.Values[base : base+4]
	key, v, direct := t.iterateDirectly(state)
	if !direct {
		iterator, subject, control := state[0], state[1], state[2]
		if !t.Callable(iterator) {
			t.fault("attempt to call a %s value (for iterator 'for iterator')", t.KindOf(iterator))
		}
		t.registers.Top = base + 4
		t.Call(t.Return(iterator, subject, control)-1, count)
		key = t.registers.Values[base+4]
		t.registers.Values[base+2] = key
		return !IsNil(key)
	}
	if v == nil {
		return false
	}
	state[2] = key
	t.set(base+4, key)
	for i := 1; i < count; i++ {
		t.set(base+4+i, v)
		v = Nil
	}
	return true
}

// iterateDirectly takes a step of pairs or ipairs over a plain table without a
// call. The value is Go's nil at the end.
func (t *Thread) iterateDirectly(state []Value) (key, v Value, direct bool) {
	table, isTable := AsTable(state[1])
	iterator, _ := state[0].(*Function)
	index, atIndex := state[2].(Int)
	switch {
	case !isTable:
	case iterator == NextItem && atIndex && uint64(index) < uint64(table.Len()) && !IsNil(table.raw.List[index]):
		return t.Int(int64(index) + 1), table.raw.List[index], true
	case iterator == Next:
		// The unused closing value keeps the place, which spares a search for the last key.
		saved, hasPlace := state[3].(Int)
		at := cursor(saved)
		if last := int(^at) - 2; !hasPlace || last < 0 || last >= len(table.raw.Pairs) || table.raw.Pairs[last] != state[2] {
			at = t.resumeAfter(table, state[2])
		}
		if at, key, v = t.step(table, at); at < 0 && (hasPlace || IsNil(state[3])) {
			state[3] = t.Int(int64(at))
		}
		return key, v, true
	}
	return nil, nil, false
}
