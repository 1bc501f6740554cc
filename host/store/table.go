package store

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
)

// Codec is how a Table's values are stored. Decode gets only what Encode gave.
type Codec[V any] struct {
	Encode func(V) []byte
	Decode func([]byte) V
}

// JSON is the codec for plain structs.
func JSON[V any]() Codec[V] {
	return Codec[V]{
		Encode: func(v V) []byte {
			data, _ := json.Marshal(v, json.Deterministic(true))
			return data
		},
		Decode: func(data []byte) (v V) {
			_ = json.Unmarshal(data, &v)
			return v
		},
	}
}

// Table is a stored map, read from memory. A store has one Table for a bucket.
type Table[V any] struct {
	store  *Store
	bucket string
	codec  Codec[V]
	rows   map[string]row[V]
	bytes  int
}

type row[V any] struct {
	value V
	bytes int
}

// OpenTable gives the table of a bucket, which need not exist.
func OpenTable[V any](s *Store, bucket string, codec Codec[V]) *Table[V] {
	t := &Table[V]{store: s, bucket: bucket, codec: codec, rows: map[string]row[V]{}}
	for key, data := range s.take(bucket) {
		t.rows[key] = row[V]{codec.Decode(data), len(key) + len(data)}
		t.bytes += len(key) + len(data)
	}
	return t
}

// Get gives the value of a key.
func (t *Table[V]) Get(key string) (value V, found bool) {
	r, found := t.rows[key]
	return r.value, found
}

// Has reports whether a key has a value.
func (t *Table[V]) Has(key string) bool {
	_, found := t.rows[key]
	return found
}

// Set stores a value, which must not change afterwards.
func (t *Table[V]) Set(key string, value V) {
	data := t.codec.Encode(value)
	t.replace(key, data)
	t.rows[key] = row[V]{value, len(key) + len(data)}
	t.bytes += len(key) + len(data)
}

// Delete removes a key, and reports whether it was there.
func (t *Table[V]) Delete(key string) bool {
	found := t.Has(key)
	if found {
		t.replace(key, nil)
		delete(t.rows, key)
	}
	return found
}

func (t *Table[V]) replace(key string, data []byte) {
	old, found := t.rows[key]
	if t.store.Trying() {
		t.store.Remember(address{t.bucket, key}, func() {
			if t.Delete(key); found {
				t.Set(key, old.value)
			}
		})
	}
	t.bytes -= old.bytes
	t.store.Put(t.bucket, key, data)
}

// Keys lists the keys in order.
func (t *Table[V]) Keys() []string { return slices.Sorted(maps.Keys(t.rows)) }

// Len counts the keys.
func (t *Table[V]) Len() int { return len(t.rows) }

// Bytes gives the stored size of all keys and values.
func (t *Table[V]) Bytes() int { return t.bytes }

// BytesOf gives that of one key and its value.
func (t *Table[V]) BytesOf(key string) int { return t.rows[key].bytes }
