package runtime

import "sync"

// window is the registers of one call. Any uint8 is an index of it, so Go checks no bounds.
type window = [windowSlots]Value

const (
	windowSlots = 256
	// usualSlots is how many slots a thread can use before its stack has to grow.
	usualSlots = 80
	// slotsPerStep is how far a thread's limit moves at a time.
	slotsPerStep = 16
	maxSlots     = 1_000_000
	// handlerSlots is how far a message handler may go beyond maxSlots.
	handlerSlots = 5000
)

// usualStack is a stack that has not grown. It is mostly room for the last window.
type usualStack = [usualSlots + windowSlots]Value

// emptyStacks holds stacks that are all nil. Only running threads need one, so few are ever made.
var emptyStacks = sync.Pool{New: func() any { return new(usualStack) }}

// Push puts a value on the stack.
func (t *Thread) Push(v Value) {
	if t.top == t.limit {
		t.extend(t.top + 1)
	}
	t.stack[t.top] = v
	t.top++
}

// Pop takes the top value off the stack.
func (t *Thread) Pop() Value {
	t.top--
	return t.stack[t.top]
}

// Return pushes values and returns their count, so that a GoFunction can end in `return t.Return(a, b)`.
func (t *Thread) Return(values ...Value) int {
	first := t.top
	t.need(first + len(values))
	t.top = first + len(values)
	for i := range values {
		t.stack[first+i] = values[i]
	}
	return len(values)
}

// fits reports whether n more values fit on the stack.
func (t *Thread) fits(n uint64) bool { return n < uint64(max(maxSlots-t.top, 0)) }

// set stores into a slot. In `t.set(slot, f())` the stack is read after f, which may have moved it.
func (t *Thread) set(slot int, v Value) { t.stack[slot] = v }

// need makes sure that the slots below end may be used.
func (t *Thread) need(end int) {
	if end > t.limit {
		t.extend(end)
	}
}

// extend raises the limit to cover the slots below end, and moves to a larger stack if it must.
func (t *Thread) extend(end int) {
	if end > maxSlots+t.handling*handlerSlots {
		t.overflowFault("stack overflow")
	}
	limit := end + slotsPerStep
	t.vm.memory.debt += (limit - t.limit) * slotBytes
	if limit+windowSlots > len(t.stack) {
		// The old stack keeps its values, since a Go function may hold a slice of it.
		t.moveTo(make([]Value, 2*limit+windowSlots), t.limit)
	}
	t.limit = limit
}

// moveTo copies the first slots of the stack to another stack, which the thread uses from then on.
func (t *Thread) moveTo(stack []Value, slots int) {
	copy(stack, t.stack[:slots])
	t.stack = stack
	for u := t.open; u != nil; u = u.below {
		u.value = &stack[u.slot]
	}
}

// takeStack replaces a shelved stack with a full-sized one that has the same values.
func (t *Thread) takeStack() {
	kept := t.stack
	if t.limit <= usualSlots {
		t.moveTo(emptyStacks.Get().(*usualStack)[:], len(kept))
	} else {
		t.moveTo(make([]Value, t.limit+windowSlots), len(kept))
	}
	clear(kept)
	t.shelf = kept[:0]
}

// shelveStack keeps only the live values, for a thread that may wait for long.
func (t *Thread) shelveStack() {
	whole := t.stack
	used := t.limit
	if cap(t.shelf) < t.top {
		t.shelf = make([]Value, t.top)
	}
	t.moveTo(t.shelf[:t.top], t.top)
	t.limit = min(t.limit, t.top+windowSlots)
	if len(whole) == len(usualStack{}) {
		clear(whole[:used])
		emptyStacks.Put((*usualStack)(whole))
	}
}
