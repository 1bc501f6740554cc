package runtime

import "iter"

// cursor is where a traversal goes on: at list item n for n >= 0, and at position
// ^n of the pairs otherwise.
type cursor int

// advance finds the first entry at or after a cursor. For an item of the list
// the key is Go's nil, and the cursor that is returned is its index. At the end
// the value is Go's nil. skipped counts the holes and cleared keys passed.
func (t *Table) advance(from cursor) (after cursor, key, v Value, skipped int) {
	position := int(^from)
	if from >= 0 {
		for i := int(from); i < len(t.raw.List); i++ {
			if v := t.raw.List[i]; !IsNil(v) {
				return cursor(i + 1), nil, v, skipped
			}
			skipped++
		}
		position = int(t.raw.FirstLive)
	}
	for pairs := t.raw.Pairs; position < len(pairs); position += 2 {
		if v := pairs[position+1]; !IsNil(v) {
			if from >= 0 {
				t.raw.FirstLive = int32(position) // keeps `next(t)` quick while t is emptied from the front
			}
			return ^cursor(position + 2), pairs[position], v, skipped
		}
		skipped++
	}
	if from >= 0 {
		t.raw.FirstLive = int32(position)
	}
	return 0, nil, nil, skipped
}

// cursorAfter finds where a traversal goes on after key.
func (t *Table) cursorAfter(key Value) (cursor, bool) {
	if IsNil(key) {
		return 0, true
	}
	key = normalKey(key)
	i, isInt := key.(Int)
	if isInt && uint64(i-1) < uint64(len(t.raw.List)) {
		return cursor(i), true
	}
	if at := t.find(key); at >= 0 {
		return ^cursor(at + 2), true
	}
	// It may be an item that was cleared, so that the list shrank below it.
	return cursor(i), isInt && uint64(i-1) < uint64(cap(t.raw.List))
}

// All gives every key and value, in the order of `pairs`.
func (t *Table) All() iter.Seq2[Value, Value] {
	return func(yield func(key, v Value) bool) {
		for at, key, v, _ := t.advance(0); v != nil; at, key, v, _ = t.advance(at) {
			if key == nil {
				key = Int(at)
			}
			if !yield(key, v) {
				return
			}
		}
	}
}

// Keyed is All without the items of the list.
func (t *Table) Keyed() iter.Seq2[Value, Value] {
	return func(yield func(key, v Value) bool) {
		for at := 0; at < len(t.raw.Pairs); at += 2 {
			if v := t.raw.Pairs[at+1]; !IsNil(v) && !yield(t.raw.Pairs[at], v) {
				return
			}
		}
	}
}

// step is advance for running code: it pays for what it skips and boxes the key.
func (t *Thread) step(table *Table, from cursor) (after cursor, key, v Value) {
	after, key, v, skipped := table.advance(from)
	if skipped > 0 {
		t.Charge(skipped)
	}
	if key == nil && v != nil {
		key = t.Int(int64(after))
	}
	return after, key, v
}

func (t *Thread) resumeAfter(table *Table, key Value) cursor {
	at, ok := table.cursorAfter(key)
	if !ok {
		t.fault("invalid key to 'next'")
	}
	return at
}

// Next is Lua's `next`, and NextItem the iterator of `ipairs`. A generic for
// recognises both, and then makes no call.
var (
	Next = NewFunction(func(t *Thread) int {
		table := t.TableArg(1)
		if _, key, v := t.step(table, t.resumeAfter(table, t.Arg(2))); v != nil {
			return t.Return(key, v)
		}
		return t.Return(Nil)
	})
	NextItem = NewFunction(func(t *Thread) int {
		key := t.Int(t.IntArg(2) + 1)
		if v := t.Index(t.Arg(1), key); !IsNil(v) {
			return t.Return(key, v)
		}
		return t.Return(Nil)
	})
)
