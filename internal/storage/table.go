package storage

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/btree"
)

// Codec is how a Table's values are stored.
type Codec[V any] struct {
	Encode func(V) []byte
	// Decode gives an error for data that Encode cannot have made.
	Decode func([]byte) (V, error)
}

// JSON is the codec for plain structs. A byte of a string that is not UTF-8 is stored
// as U+FFFD. A value that JSON cannot hold, such as NaN, is a bug, and Encode panics.
func JSON[V any]() Codec[V] {
	return Codec[V]{
		Encode: func(v V) []byte {
			data, err := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
			if err != nil {
				panic(fmt.Errorf("store: %w", err))
			}
			return data
		},
		Decode: func(data []byte) (V, error) {
			var v V
			err := json.Unmarshal(data, &v)
			return v, err
		},
	}
}

// indexDegree is the degree of the B-tree that keeps a Table's keys in order.
const indexDegree = 32

// Table is a stored map, read from memory.
type Table[V any] struct {
	store  *Store
	bucket string
	codec  Codec[V]
	rows   map[string]row[V]
	index  *btree.BTreeG[string] // the keys of rows
	bytes  int
}

type row[V any] struct {
	value V
	bytes int
}

// OpenTable gives the table of a bucket, which need not exist. Every call for one
// bucket gives the same table, and must name the same type. A record that the codec
// refuses stays on disk and out of the table, and Unreadable reports it.
func OpenTable[V any](s *Store, bucket string, codec Codec[V]) *Table[V] {
	if opened := s.tables[bucket]; opened != nil {
		return opened.(*Table[V])
	}
	records := s.take(bucket)
	t := &Table[V]{
		store: s, bucket: bucket, codec: codec,
		rows:  make(map[string]row[V], len(records)),
		index: btree.NewOrderedG[string](indexDegree),
	}
	for _, key := range slices.Sorted(maps.Keys(records)) {
		value, err := codec.Decode(records[key])
		if err != nil {
			s.noteUnreadable(fmt.Errorf("the record %q of %q cannot be read: %w", key, bucket, err))
			continue
		}
		t.insert(key, value, records[key])
	}
	if s.tables == nil {
		s.tables = map[string]any{}
	}
	s.tables[bucket] = t
	return t
}

func (s *Store) noteUnreadable(err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.unreadable = cmp.Or(s.unreadable, err)
}

// Unreadable gives an error if a Table lacks a record that it could not decode.
// From then on every write to the file fails. It is for any goroutine.
func (s *Store) Unreadable() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.unreadable == nil || s.file == nil {
		return s.unreadable
	}
	return s.file.Damaged(s.unreadable)
}

func (t *Table[V]) insert(key string, value V, data []byte) {
	if !t.Has(key) {
		t.index.ReplaceOrInsert(key)
	}
	t.rows[key] = row[V]{value, len(key) + len(data)}
	t.bytes += len(key) + len(data)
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
	t.insert(key, value, data)
}

// Delete removes a key, and reports whether it was there.
func (t *Table[V]) Delete(key string) bool {
	found := t.Has(key)
	if found {
		t.replace(key, nil)
		delete(t.rows, key)
		t.index.Delete(key)
	}
	return found
}

func (t *Table[V]) replace(key string, data []byte) {
	old, found := t.rows[key]
	if t.store.Trying() {
		t.store.Remember(Address{t.bucket, key}, func() {
			t.Delete(key)
			if found {
				t.Set(key, old.value)
			}
		})
	}
	t.bytes -= old.bytes
	t.store.Put(t.bucket, key, data)
}

// Keys lists the keys in order.
func (t *Table[V]) Keys() []string { return slices.Collect(t.KeysWithPrefix("")) }

// KeysWithPrefix yields, in order, the keys that start with a prefix, without looking
// at the others. The table must not change meanwhile.
func (t *Table[V]) KeysWithPrefix(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		t.index.AscendGreaterOrEqual(prefix, func(key string) bool {
			return strings.HasPrefix(key, prefix) && yield(key)
		})
	}
}

// Len counts the keys.
func (t *Table[V]) Len() int { return len(t.rows) }

// Bytes gives the stored size of all keys and values.
func (t *Table[V]) Bytes() int { return t.bytes }

// BytesOf gives that of one key and its value.
func (t *Table[V]) BytesOf(key string) int { return t.rows[key].bytes }
