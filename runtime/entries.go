package runtime

import (
	"hash/maphash"
	"iter"
	"math/bits"
)

// entries is the part of a Table outside its list: keys and their values, in the order that
// they came. A few keys are found by looking at each, and more through an index.
//
// A cleared key stays, with the value nil, until the slices are full, so that a traversal
// may clear what it visits.
type entries struct {
	keys, values []Value
	index        *index
	// filter has the filterBits of each string key, so most absent names are known at once.
	filter uint64
	// firstLive is a position before which all values are nil.
	firstLive int32
	// afterIndexEvent is one more than the position of the key "__index", or 0.
	afterIndexEvent int32
	hasIntegers     bool
	// sharesKeys says that keys and index belong to the Shape of some source code, and are not counted
	// as this table's memory. The keys of any Shape are full, so the next one moves them.
	sharesKeys bool
}

// index is an open-addressed hash table of positions, each plus one. It is at most half full.
type index struct{ slots []int32 }

// smallTable is how many keys are searched without an index.
const smallTable = 8

// Keys that Lua never sees.
type (
	// goneKey stands where a key was that has moved to the list.
	goneKey struct{}
	// nullKey stands for a key that JSON gave as null.
	nullKey struct{ key Value }
)

func filterBits(hash uint64) uint64 { return 1<<(hash>>58) | 1<<(hash>>52%64) }

// numberSeed does for numbers what seed does for strings.
var numberSeed = maphash.String(seed, "")

func hashOf(key Value) uint64 {
	switch ref := key.ref.(type) {
	case *string:
		return hashOfText(*ref, key.bits)
	case intMarker, floatMarker:
		const goldenRatio = 0x9e3779b97f4a7c15
		high, low := bits.Mul64(key.bits^numberSeed, goldenRatio)
		high, low = bits.Mul64(high^low, goldenRatio)
		return high ^ low
	case *Table:
		return maphash.Comparable(seed, ref)
	}
	return maphash.Comparable(seed, key.ref)
}

func hashOfText(text string, short uint64) uint64 {
	if len(text) > maxShortString {
		return maphash.String(seed, text)
	}
	return short
}

// search gives the position of the key that matches, or -1. Only one with these bits can.
func (e *entries) search(bits uint64, hash func() uint64, matches func(ref any) bool) int {
	if e.index == nil {
		for at := range e.keys {
			if key := &e.keys[at]; key.bits == bits && matches(key.ref) {
				return at
			}
		}
		return -1
	}
	slots := e.index.slots
	for probe := hash(); ; probe++ {
		at := int(slots[probe&uint64(len(slots)-1)]) - 1
		if uint(at) >= uint(len(e.keys)) {
			return -1
		}
		if key := &e.keys[at]; key.bits == bits && matches(key.ref) {
			return at
		}
	}
}

// findText is find for a string, given with its shortHash.
func (e *entries) findText(text string, short uint64) int {
	if wanted := filterBits(short); e.filter&wanted != wanted {
		return -1
	}
	return e.search(short, func() uint64 { return hashOfText(text, short) }, func(ref any) bool {
		other, isText := ref.(*string)
		return isText && *other == text
	})
}

// find gives the position of a key, cleared or not, or -1.
func (e *entries) find(key Value) int {
	if text, isText := key.ref.(*string); isText {
		return e.findText(*text, key.bits)
	}
	return e.search(key.bits, func() uint64 { return hashOf(key) }, func(ref any) bool { return ref == key.ref })
}

// valueAt gives the value at a position that find gave.
func (e *entries) valueAt(at int) Value {
	if at < 0 {
		return Nil
	}
	return e.values[at]
}

func (e *entries) setAt(at int, v Value) {
	e.values[at] = v
	e.firstLive = min(e.firstLive, int32(at))
}

// remove takes a key away for good, and gives what it held.
func (e *entries) remove(key Value) Value {
	at := e.find(key)
	v := e.valueAt(at)
	if at >= 0 {
		e.keys[at], e.values[at] = Value{ref: goneKey{}}, Nil
	}
	return v
}

// add appends a key that is absent, and gives how many bytes that took.
func (e *entries) add(key, v Value) (grown int) {
	if len(e.keys) == cap(e.keys) {
		before := e.bytes()
		e.makeRoom()
		grown = max(e.bytes()-before, 0)
	}
	at := len(e.keys)
	e.keys, e.values = e.keys[:at+1], e.values[:at+1]
	e.keys[at], e.values[at] = key, v
	switch key.ref.(type) {
	case *nullKey:
		return grown
	case intMarker:
		e.hasIntegers = true
	case *string:
		e.filter |= filterBits(key.bits)
		if key.bits == indexEvent.bits && RawEqual(key, indexEvent) {
			e.afterIndexEvent = int32(at + 1)
		}
	}
	if e.index != nil {
		e.index.enter(hashOf(key), at)
	}
	return grown
}

func (x *index) enter(hash uint64, at int) {
	mask := uint64(len(x.slots) - 1)
	for x.slots[hash&mask] != 0 {
		hash++
	}
	x.slots[hash&mask] = int32(at + 1)
}

// reserve empties the entries, and makes room for so many.
func (e *entries) reserve(count int) {
	both := make([]Value, 2*count)
	*e = entries{keys: both[:0:count], values: both[count:count]}
	if count > smallTable {
		e.index = &index{make([]int32, 2<<bits.Len(uint(count-1)))}
	}
}

// makeRoom drops the cleared keys, and leaves room for as many keys again as remain.
func (e *entries) makeRoom() {
	keys, values := e.keys, e.values
	isKept := func(at int) bool {
		_, isNull := keys[at].ref.(*nullKey)
		return isNull || !IsNil(values[at])
	}
	kept := 0
	for at := range keys {
		if isKept(at) {
			kept++
		}
	}
	e.reserve(max(2*kept, 4))
	for at, key := range keys {
		if isKept(at) {
			e.add(key, values[at])
		}
	}
}

func (e *entries) bytes() int {
	size := cap(e.values) * slotBytes
	if e.sharesKeys {
		return size
	}
	if e.index != nil {
		size += 4 * len(e.index.slots)
	}
	return size + cap(e.keys)*slotBytes
}

// SetNull records that key was null in JSON. Lua sees no such key.
func (t *Table) SetNull(key Value) { t.add(Value{ref: &nullKey{key}}, Nil) }

// Nulls gives the keys recorded by SetNull that have no value now.
func (t *Table) Nulls() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for at := range t.keys {
			if null, ok := t.keys[at].ref.(*nullKey); ok && IsNil(t.Get(null.key)) && !yield(null.key) {
				return
			}
		}
	}
}
