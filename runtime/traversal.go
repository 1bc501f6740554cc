package runtime

import "iter"

// cursor is where a traversal continues. A cursor n >= 0 stands for index n of the list, and a negative
// cursor for position ^n of the entries.
type cursor int

// advance finds the first key at or after a cursor. The key is nil at the end of the table. skipped counts
// the holes and cleared keys that it passed.
func (t *Table) advance(from cursor) (after cursor, key, v Value, skipped int) {
	first := int(^from)
	if from >= 0 {
		for i := int(from); i < len(t.list); i++ {
			if !IsNil(t.list[i]) {
				return cursor(i + 1), Int(i + 1), t.list[i], skipped
			}
			skipped++
		}
		first = int(t.firstLive)
	}
	at := first
	for at < len(t.values) && IsNil(t.values[at]) {
		at++
	}
	if from >= 0 && at > first {
		t.firstLive = int32(at) // This keeps `next(t)` quick while t is emptied from the front.
	}
	skipped += at - first
	if at >= len(t.values) {
		return 0, Nil, Nil, skipped
	}
	return ^cursor(at + 1), t.keys[at], t.values[at], skipped
}

// cursorAfter returns where a traversal continues after key. It reports false if the table never had that
// key.
func (t *Table) cursorAfter(key Value) (cursor, bool) {
	if IsNil(key) {
		return 0, true
	}
	key = normalKey(key)
	n, _ := key.Int()
	if t.item(key) != nil {
		return cursor(n), true
	}
	if at := t.find(key); at >= 0 {
		return ^cursor(at + 1), true
	}
	// It may be an item that was cleared or removed, so that the list shrank below it.
	return cursor(n), n > 0 && (t.shifted || n <= int64(cap(t.list)))
}

// follows reports whether a cursor into the entries is just after key, which it is unless the entries have
// moved.
func (t *Table) follows(at cursor, key Value) bool {
	last := int(^at) - 1
	return uint(last) < uint(len(t.keys)) && t.keys[last].bits == key.bits && t.keys[last].ref == key.ref
}

// All yields every key and value, in the order of `pairs`.
func (t *Table) All() iter.Seq2[Value, Value] {
	return func(yield func(key, v Value) bool) {
		at, key, v, _ := t.advance(0)
		for !IsNil(key) && yield(key, v) {
			at, key, v, _ = t.advance(at)
		}
	}
}

// Keyed is like All, but leaves out the list items that Items returns.
func (t *Table) Keyed() iter.Seq2[Value, Value] {
	return func(yield func(key, v Value) bool) {
		for at := 0; at < len(t.values); at++ {
			if v := t.values[at]; !IsNil(v) && !yield(t.keys[at], v) {
				return
			}
		}
	}
}

// resumeAfter is like Table.cursorAfter, but raises the error of `next` for an unknown key.
func (t *Thread) resumeAfter(table *Table, key Value) cursor {
	t.chargeKey(key)
	at, ok := table.cursorAfter(key)
	if !ok {
		t.fault("invalid key to 'next'")
	}
	return at
}

// Next is Lua's function `next`, which a __pairs metamethod can return as its iterator.
var Next = nextFunction.Value()

// ipairsIterator is the function that `ipairs` returns.
var ipairsIterator = nextItemFunction.Value()

// A generic for recognises these two iterators, and then steps through the table without a call.
var (
	nextFunction     = new(Function)
	nextItemFunction = new(Function)
)

// The iterators get their bodies here, because they and the interpreter refer to each other,
// and Go refuses such a cycle in the initial values of variables.
func init() {
	nextFunction.native = func(t *Thread) int {
		table := t.TableArg(1)
		_, key, v, skipped := table.advance(t.resumeAfter(table, t.Arg(2)))
		t.Charge(skipped)
		if IsNil(key) {
			return t.Return(Nil)
		}
		return t.Return(key, v)
	}
	nextItemFunction.native = func(t *Thread) int {
		key := Int(t.IntArg(2) + 1)
		if v := t.Index(t.Arg(1), key); !IsNil(v) {
			return t.Return(key, v)
		}
		return t.Return(Nil)
	}
}
