package luajson

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	rt "github.com/readyroom/readyroom/runtime"
)

// A reader keeps two small caches from one text to the next. They save time and memory, and change
// nothing that a script can see or is charged for. Each hash has one place, so input that is made to
// collide costs no more than input that never repeats. They hold only strings that were
// written without escapes, so a string is looked up just as it stands in the text.

const (
	maxCachedBytes = 32 // of a string, or of a name in a shape
	maxShapeNames  = 32
)

// quoted is a JSON string that jsontext has checked, with its quotation marks.
type quoted []byte

func (q quoted) inside() []byte { return q[1 : len(q)-1] }

func (q quoted) hasEscapes() bool { return bytes.IndexByte(q, '\\') >= 0 }

// value returns the string that q stands for.
func (q quoted) value() rt.Value {
	if !q.hasEscapes() {
		return rt.String(q.inside())
	}
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(q)), q)
	return rt.String(text)
}

// mix adds some bytes to a hash.
func mix(hash uint32, text []byte) uint32 {
	for _, c := range text {
		hash = hash*31 + uint32(c)
	}
	return hash
}

// spells is like Value.IsText, but does not copy text.
func spells(v rt.Value, text []byte) bool {
	own, isText := v.Text()
	return isText && own == string(text)
}

// textCache has recent short strings. Event names and many values recur, and are shared.
type textCache [256]rt.Value

// get returns the same as q.value, but reuses a cached string if it can.
func (c *textCache) get(q quoted) rt.Value {
	text := q.inside()
	if len(text) > maxCachedBytes {
		return q.value()
	}
	place := &c[mix(0, text)%uint32(len(c))]
	if spells(*place, text) {
		return *place
	}
	if q.hasEscapes() {
		return q.value()
	}
	*place = rt.String(text)
	return *place
}

// shapeCache has the shapes of recent objects, so that objects with the same names share a shape.
type shapeCache [127]struct {
	shape *rt.Shape
	// keys are the keys of shape, in order.
	keys []rt.Value
	// missed is the hash of the last names that were looked for here in vain.
	missed uint32
}

// find returns the shape of some names, or nil. It makes a shape only for names that it has seen before,
// since an object that is used as a map seldom has the same keys as another.
func (c *shapeCache) find(names []quoted) *rt.Shape {
	if len(names) > maxShapeNames {
		return nil
	}
	var hash uint32
	for _, name := range names {
		if len(name.inside()) > maxCachedBytes {
			return nil
		}
		hash = mix(hash+1, name.inside())
	}
	place := &c[hash%uint32(len(c))]
	if place.shape != nil && spellsAll(place.keys, names) {
		return place.shape
	}
	if place.missed != hash {
		place.missed = hash
		return nil
	}
	place.shape, place.keys = newShape(names)
	return place.shape
}

// spellsAll reports whether keys are exactly these names, in the same order.
func spellsAll(keys []rt.Value, names []quoted) bool {
	if len(keys) != len(names) {
		return false
	}
	for n, key := range keys {
		if !spells(key, names[n].inside()) {
			return false
		}
	}
	return true
}

// newShape returns the shape of some names and its keys. It returns nil if two names are the same,
// or if a name has escapes.
func newShape(names []quoted) (*rt.Shape, []rt.Value) {
	keys := make([]rt.Value, len(names))
	for n, name := range names {
		if name.hasEscapes() {
			return nil, nil
		}
		keys[n] = rt.Key(string(name.inside()))
	}
	shape, distinct := rt.NewShape(keys)
	if !distinct {
		return nil, nil
	}
	return &shape, keys
}
