package luajson

import rt "github.com/readyroom/readyroom/runtime"

// A reader keeps two small caches from one text to the next. They save time and memory, and change
// nothing that a script can see or is charged for. Each hash has one place, so input that is made to
// collide costs no more than input that never repeats.

const (
	maxCachedBytes = 32 // of a string, or of a name in a shape
	maxShapeNames  = 32
)

// mix adds some bytes to a hash.
func mix(hash uint32, text []byte) uint32 {
	for _, c := range text {
		hash = hash*31 + uint32(c)
	}
	return hash
}

// spells is Value.IsText without a copy of text.
func spells(v rt.Value, text []byte) bool {
	own, isText := v.Text()
	return isText && own == string(text)
}

// textCache has recent short strings. Event names and many values recur, and are shared.
type textCache [256]rt.Value

// get gives text as a Lua string.
func (c *textCache) get(text []byte) rt.Value {
	if len(text) > maxCachedBytes {
		return rt.String(text)
	}
	place := &c[mix(0, text)%uint32(len(c))]
	if !spells(*place, text) {
		*place = rt.String(text)
	}
	return *place
}

// shapeCache has the shapes of recent objects, so that those with the same names share them.
type shapeCache [127]struct {
	shape *rt.Shape
	// missed is the hash of the last names that were looked for here in vain.
	missed uint32
}

// find gives the shape of some names, or nil. It makes one only for names that it has
// seen before, since an object that is used as a map seldom has the keys of another.
func (c *shapeCache) find(names [][]byte) *rt.Shape {
	if len(names) > maxShapeNames {
		return nil
	}
	var hash uint32
	for _, name := range names {
		if len(name) > maxCachedBytes {
			return nil
		}
		hash = mix(hash+1, name)
	}
	place := &c[hash%uint32(len(c))]
	if place.shape != nil && hasNames(place.shape, names) {
		return place.shape
	}
	if place.missed != hash {
		place.missed = hash
		return nil
	}
	place.shape = newShape(names)
	return place.shape
}

func hasNames(shape *rt.Shape, names [][]byte) bool {
	keys := shape.Keys()
	if len(keys) != len(names) {
		return false
	}
	for n, key := range keys {
		if !spells(key, names[n]) {
			return false
		}
	}
	return true
}

// newShape gives nil if two names are the same.
func newShape(names [][]byte) *rt.Shape {
	keys := make([]rt.Value, len(names))
	for n, name := range names {
		keys[n] = rt.Key(string(name))
	}
	shape, distinct := rt.NewShape(keys)
	if !distinct {
		return nil
	}
	return &shape
}
