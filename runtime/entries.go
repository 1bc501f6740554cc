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
	// as this table's memory. A Shape's slice of keys is always full, so adding a key copies them first.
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

// filterBits picks two of 64 bits by a string's hash, as a Bloom filter does.
func filterBits(hash uint64) uint64 { return 1<<(hash>>58) | 1<<(hash>>52%64) }

// numberSeed does for numbers what seed does for strings.
var numberSeed = maphash.String(seed, "")

func hashOf(key Value) uint64 {
	switch ref := key.ref.(type) {
	case *string:
		return hashOfText(*ref, key.bits)
	case intMarker, floatMarker:
		return hashOfNumber(key.bits)
	case *Table:
		return maphash.Comparable(seed, ref)
	}
	return maphash.Comparable(seed, key.ref)
}

func hashOfNumber(number uint64) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(number^numberSeed, goldenRatio)
	high, low = bits.Mul64(high^low, goldenRatio)
	return high ^ low
}

// hashOfText returns the hash of a string, given its shortHash.
func hashOfText(text string, short uint64) uint64 {
	if len(text) > maxShortString {
		return maphash.String(seed, text)
	}
	return short
}

// candidates yields the positions at which a key with some hash may be.
func (e *entries) candidates(hash uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for step := 0; ; step++ {
			at := step
			if e.index != nil {
				at = int(e.index.slots[(hash+uint64(step))&uint64(len(e.index.slots)-1)]) - 1
			}
			if uint(at) >= uint(len(e.keys)) || !yield(at) {
				return
			}
		}
	}
}

// findText is like find for a string, which is passed with its shortHash.
func (e *entries) findText(text string, short uint64) int {
	if !e.mayHave(filterBits(short)) {
		return -1
	}
	for at := range e.candidates(hashOfText(text, short)) {
		if key := &e.keys[at]; key.bits == short && key.IsText(text) {
			return at
		}
	}
	return -1
}

// mayHave reports false if no string key has these filterBits.
func (e *entries) mayHave(filter uint64) bool { return e.filter&filter == filter }

// find returns the position of a key, cleared or not, or -1.
func (e *entries) find(key Value) int {
	switch ref := key.ref.(type) {
	case *string:
		return e.findText(*ref, key.bits)
	case intMarker:
		for at := range e.candidates(hashOfNumber(key.bits)) {
			if other := &e.keys[at]; other.bits == key.bits && other.isInt() {
				return at
			}
		}
	default:
		for at := range e.candidates(hashOf(key)) {
			if other := &e.keys[at]; other.bits == key.bits && other.ref == key.ref {
				return at
			}
		}
	}
	return -1
}

// valueAt returns the value at a position that find returned, or Nil for -1.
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

// remove takes a key away for good, and returns what it held.
func (e *entries) remove(key Value) Value {
	at := e.find(key)
	v := e.valueAt(at)
	if at >= 0 {
		e.keys[at], e.values[at] = Value{ref: goneKey{}}, Nil
	}
	return v
}

// add appends a key that is absent, and returns how many bytes that took.
func (e *entries) add(key, v Value) (grown int) {
	if len(e.keys) == cap(e.keys) {
		e.makeRoom()
		grown = e.bytes()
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

// enter records that the key with a hash is at a position.
func (x *index) enter(hash uint64, at int) {
	mask := uint64(len(x.slots) - 1)
	for x.slots[hash&mask] != 0 {
		hash++
	}
	x.slots[hash&mask] = int32(at + 1)
}

// reserve empties the entries, and makes room for count keys.
func (e *entries) reserve(count int) {
	both := make([]Value, 2*count)
	*e = entries{keys: both[:0:count], values: both[count:count]}
	if count > smallTable {
		e.index = &index{make([]int32, 2<<bits.Len(uint(count-1)))}
	}
}

// makeRoom drops the cleared keys, and leaves room for more in proportion to those that remain.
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
	room := max(2*kept, 4)
	if e.sharesKeys && kept > smallTable {
		room = kept + kept/4 // A large record or a library's table seldom gets many more.
	}
	e.reserve(room)
	for at, key := range keys {
		if isKept(at) {
			e.add(key, values[at])
		}
	}
	clear(values) // They may be part of the table itself; see allocateTable.
}

// bytes returns the memory that the entries take.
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

// SetNull records that key was null in JSON, so that it can be written as null again. Lua sees no such key.
func (t *Table) SetNull(key Value) { t.add(Value{ref: &nullKey{key}}, Nil) }

// Nulls yields the keys that SetNull recorded and that have not been assigned a value since.
func (t *Table) Nulls() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for at := range t.keys {
			if null, ok := t.keys[at].ref.(*nullKey); ok && IsNil(t.Get(null.key)) && !yield(null.key) {
				return
			}
		}
	}
}
