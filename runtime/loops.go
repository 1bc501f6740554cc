package runtime

import (
	"math"

	"github.com/readyroom/readyroom/internal/lua/number"
)

// A numeric loop keeps three values before its variable. For integers they are the current value,
// the iterations that are left and the step, so that no step can overflow. For floats the second is the limit.

// prepareFor turns a loop's start, limit and step into that state, and reports whether the body runs at all.
func (t *Thread) prepareFor(state []Value) (runs bool) {
	start, startIsInt := state[0].Int()
	step, stepIsInt := state[2].Int()
	if !startIsInt || !stepIsInt {
		return t.prepareFloatFor(state)
	}
	if step == 0 {
		t.fault("'for' step is zero")
	}
	limit, reachable := t.integerLimit(state[1], step)
	state[3] = state[0]
	if step > 0 {
		state[1] = Int(uint64(limit-start) / uint64(step))
		return reachable && start <= limit
	}
	state[1] = Int(uint64(start-limit) / uint64(-step))
	return reachable && start >= limit
}

func (t *Thread) prepareFloatFor(state []Value) (runs bool) {
	limit := t.forNumber(state[1], "limit")
	step := t.forNumber(state[2], "step")
	start := t.forNumber(state[0], "initial value")
	if step == 0 {
		t.fault("'for' step is zero")
	}
	state[0] = Float(start)
	state[1] = Float(limit)
	state[2] = Float(step)
	state[3] = Float(start)
	return step > 0 && start <= limit || step < 0 && start >= limit
}

// forNumber converts the start, limit or step of a loop. role names it in the error.
func (t *Thread) forNumber(v Value, role string) float64 {
	n, _ := t.coerceNumber(v)
	f, ok := asFloat(n)
	if !ok {
		t.fault("bad 'for' %s (number expected, got %s)", role, t.typeNameOf(v))
	}
	return f
}

// integerLimit rounds a limit towards the start and into the range of integers.
func (t *Thread) integerLimit(v Value, step int64) (limit int64, reachable bool) {
	if n, ok := ToInt(v); ok {
		return n, true
	}
	f := t.forNumber(v, "limit")
	if step > 0 {
		f = math.Floor(f)
	} else {
		f = math.Ceil(f)
	}
	if n, ok := number.ToInt(f); ok {
		return n, true
	}
	if f > 0 {
		return math.MaxInt64, step > 0
	}
	return math.MinInt64, step < 0
}

// stepFloatFor steps a loop over floats, and reports whether the body runs again.
func stepFloatFor(state []Value) bool {
	limit := state[1].number()
	step := state[2].number()
	next := state[0].number() + step
	state[0] = Float(next)
	state[3] = Float(next)
	return step > 0 && next <= limit || step < 0 && next >= limit
}

// A generic loop keeps four values before its variables.
const (
	iteratorSlot = iota
	subjectSlot
	controlSlot
	closingSlot
	firstVariableSlot
)

// iterate calls the iterator of the generic loop whose state starts at a slot, for `count` variables.
func (t *Thread) iterate(slot, count int) {
	state := t.stack[slot:]
	first := slot + firstVariableSlot
	table, isTable := AsTable(state[subjectSlot])
	if isTable && state[iteratorSlot].ref == nextFunction && IsNil(state[closingSlot]) && count <= 2 {
		t.iteratePairs(table, state)
		return
	}
	t.top = first + copy(state[firstVariableSlot:], state[:closingSlot])
	t.startCall(first, count)
}

// iteratePairs takes a step of `next` without a call. The closing value is nil, so its bits are
// free to keep the cursor, which spares a search for the last key.
func (t *Thread) iteratePairs(table *Table, state []Value) {
	at := cursor(state[closingSlot].bits)
	if at <= 0 && !table.follows(at, state[controlSlot]) {
		at = t.resumeAfter(table, state[controlSlot])
	}
	at, key, v, skipped := table.advance(at)
	t.Charge(2 + skipped)
	state[closingSlot].bits = uint64(at)
	state[firstVariableSlot], state[firstVariableSlot+1] = key, v
}
