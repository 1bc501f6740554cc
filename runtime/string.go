package runtime

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// maxShortString is the length up to which a string carries its hash. A longer one is
// seldom a key, and is hashed only when it is used as one.
const maxShortString = 40

// seed differs from run to run, so that nobody can choose keys that collide. It
// has no bearing on the order of keys, or on anything else that a script can see.
var seed = maphash.MakeSeed()

// String returns a Lua string of any bytes.
func String[Text ~string | ~[]byte](text Text) Value { return newString(string(text)) }

func newString(text string) Value {
	if len(text) == 1 {
		return characters[text[0]]
	}
	return Value{ref: new(text), bits: shortHash(text)}
}

// shortHash returns the hash that a string carries in Value.bits, which is 0 for a long string.
func shortHash(text string) uint64 {
	if len(text) > maxShortString {
		return 0
	}
	return maphash.String(seed, text)
}

// characters has the strings of one byte, so that taking a string apart allocates nothing.
var characters = func() (all [256]Value) {
	for code := range all {
		text := string([]byte{byte(code)})
		all[code] = Value{ref: &text, bits: shortHash(text)}
	}
	return all
}()

// names has one copy of each name that source code or a library spells out, so that a field
// is mostly found by comparing two pointers. It is only a cache: a name that has been
// pushed out of it is found by its bytes.
var names [1 << 14]atomic.Pointer[string]

// nameProbes is how many places in names a string may have.
const nameProbes = 4

// findName looks for a short string in names. If it is not there, place is where it should go.
func findName(text string, hash uint64) (found *string, place *atomic.Pointer[string]) {
	for probe := range uint64(nameProbes) {
		place = &names[(hash+probe)%uint64(len(names))]
		found = place.Load()
		if found == nil || *found == text {
			return found, place
		}
	}
	return nil, place
}

// Key is like String, for text that is likely to name a field. It keeps no reference to text, and allocates
// nothing for a name that appears in some script's source.
func Key(text string) Value {
	if len(text) == 1 {
		return characters[text[0]]
	}
	hash := shortHash(text)
	if len(text) <= maxShortString {
		if found, _ := findName(text, hash); found != nil {
			return Value{ref: found, bits: hash}
		}
	}
	return Value{ref: new(strings.Clone(text)), bits: hash}
}

// Name is like Key, and also enters the text in the cache of names, which makes fields of that name quicker
// to find. It is for names in Lua or Go source. Never pass it data, or players could fill the cache.
func Name(text string) Value {
	key := Key(text)
	if len(text) > 1 && len(text) <= maxShortString {
		if found, place := findName(text, key.bits); found == nil {
			place.Store(key.ref.(*string))
		}
	}
	return key
}
