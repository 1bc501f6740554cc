package runtime

import (
	"hash/maphash"
	"iter"
	"math/bits"

	"github.com/readyroom/readyroom/runtime/internal/gopher"
)

// This file is the part of a Table outside its list: keys and values side by side
// in one slice, in the order they came. A few keys are found by looking at each,
// and more through an open-addressed index of their positions.

// smallTable is how many keys are searched without an index.
const smallTable = 8

// seed differs from run to run, so that nobody can choose keys that collide. It
// has no bearing on the order of keys.
var seed = maphash.MakeSeed()

func hashOf(key Value) uint64 {
	switch key := key.(type) {
	case String:
		return maphash.String(seed, string(key))
	case Int:
		return maphash.Comparable(seed, key)
	}
	return maphash.Comparable(seed, key)
}

// findName is find for a string.
func (t *Table) findName(name String) int {
	pairs := t.raw.Pairs
	if t.raw.Index == nil {
		for at := 0; at < len(pairs); at += 2 {
			if key, ok := pairs[at].(String); ok && key == name {
				return at
			}
		}
		return -1
	}
	slots := t.raw.Index.Slots
	for probe := maphash.String(seed, string(name)); ; probe++ {
		at := int(slots[probe&uint64(len(slots)-1)]) - 1
		if uint(at) >= uint(len(pairs)) {
			return -1
		}
		if key, ok := pairs[at].(String); ok && key == name {
			return at
		}
	}
}

// find gives the position of a key among the pairs, cleared or not, or -1.
func (t *Table) find(key Value) int {
	if name, ok := key.(String); ok {
		return t.findName(name)
	}
	pairs := t.raw.Pairs
	if t.raw.Index == nil {
		for at := 0; at < len(pairs); at += 2 {
			if pairs[at] == key {
				return at
			}
		}
		return -1
	}
	slots := t.raw.Index.Slots
	for probe := hashOf(key); ; probe++ {
		at := int(slots[probe&uint64(len(slots)-1)]) - 1
		if uint(at) >= uint(len(pairs)) {
			return -1
		}
		if pairs[at] == key {
			return at
		}
	}
}

func (t *Table) addPair(key, v Value) (grown int) {
	if len(t.raw.Pairs) == cap(t.raw.Pairs) {
		before := t.bytes()
		t.makeRoomForPairs()
		grown = max(t.bytes()-before, 0)
	}
	t.raw.Pairs = append(t.raw.Pairs, key, v)
	if t.raw.Index != nil {
		t.enter(len(t.raw.Pairs) - 2)
	} else if len(t.raw.Pairs) > 2*smallTable {
		t.buildIndex()
	}
	return grown + 2*slotBytes
}

func (t *Table) enter(at int) {
	key, slots := t.raw.Pairs[at], t.raw.Index.Slots
	if _, isNull := key.(nullKey); isNull {
		return
	}
	probe, mask := hashOf(key), uint64(len(slots)-1)
	for slots[probe&mask] != 0 {
		probe++
	}
	slots[probe&mask] = int32(at + 1)
}

// buildIndex makes one that is at most half full once the slice of pairs is.
func (t *Table) buildIndex() {
	t.raw.Index = &gopher.Index{Slots: make([]int32, 1<<bits.Len(uint(cap(t.raw.Pairs)-1)))}
	for at := 0; at < len(t.raw.Pairs); at += 2 {
		if _, gone := t.raw.Pairs[at].(goneKey); !gone {
			t.enter(at)
		}
	}
}

// makeRoomForPairs drops the cleared keys and the index, and leaves room for as
// many keys again as remain.
func (t *Table) makeRoomForPairs() {
	old, live := t.raw.Pairs, 0
	kept := func(at int) bool {
		_, isNull := old[at].(nullKey)
		return isNull || !IsNil(old[at+1])
	}
	for at := 0; at < len(old); at += 2 {
		if kept(at) {
			live++
		}
	}
	t.raw.Pairs, t.raw.Index, t.raw.FirstLive = make([]Value, 0, 2*max(2*live, 4)), nil, 0
	for at := 0; at < len(old); at += 2 {
		if kept(at) {
			t.raw.Pairs = append(t.raw.Pairs, old[at], old[at+1])
		}
	}
}

// withSameKeys gives a table of pairs, which has the keys of t in their places.
// The two share an index until either grows, so the slice must be full.
func (t *Table) withSameKeys(pairs []Value) *Table {
	return &Table{gopher.Table{Metatable: Nil, Pairs: pairs[:len(pairs):len(pairs)], Index: t.raw.Index, Call: t.raw.Call}}
}

// Keys that Lua never sees.
type (
	// goneKey stands where a key was that has moved to the list.
	goneKey struct{ Bool }
	// nullKey stands for a key that JSON gave as null.
	nullKey struct{ Value }
)

// SetNull records that key was null in JSON. Lua sees no such key.
func (t *Table) SetNull(key Value) { t.addPair(nullKey{key}, Nil) }

// Nulls gives the keys recorded by SetNull that have no value now.
func (t *Table) Nulls() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for at := 0; at < len(t.raw.Pairs); at += 2 {
			if null, ok := t.raw.Pairs[at].(nullKey); ok && IsNil(t.Get(null.Value)) && !yield(null.Value) {
				return
			}
		}
	}
}
