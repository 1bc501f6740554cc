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

// Codec says how a Table's values are stored.
type Codec[V any] struct {
	// Encode returns the record for a value, which is never nil.
	Encode func(V) []byte
	// Decode returns an error for data that Encode cannot have made.
	Decode func([]byte) (V, error)
}

// JSON returns the codec for plain structs. A byte of a string that is not UTF-8 is stored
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

// Table is a stored map. It is read from memory, and each change also goes to the store. It belongs to the loop.
type Table[V any] struct {
	store  *Store
	bucket string
	codec  Codec[V]
	rows   map[string]row[V]
	index  *btree.BTreeG[string] // It has the keys of rows, in order.
	bytes  int                   // It is the sum of the sizes of the rows.
}

// row is a decoded value, with the stored size of its key and record.
type row[V any] struct {
	value V
	bytes int
}

// OpenTable returns the table of a bucket, which need not exist. Every call for one
// bucket returns the same table, and must name the same type. A record that the codec
// refuses stays on disk and out of the table, and Unreadable reports it.
func OpenTable[V any](s *Store, bucket string, codec Codec[V]) *Table[V] {
	if opened := s.tables[bucket]; opened != nil {
		return opened.(*Table[V])
	}

	records := s.take(bucket)
	t := &Table[V]{
		store:  s,
		bucket: bucket,
		codec:  codec,
		rows:   make(map[string]row[V], len(records)),
		index:  btree.NewOrderedG[string](indexDegree),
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

// Unreadable returns an error if a Table lacks a record that it could not decode.
// From then on every write to the file fails. It is safe from any goroutine.
func (s *Store) Unreadable() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.unreadable == nil || s.file == nil {
		return s.unreadable
	}
	return s.file.Damaged(s.unreadable)
}

// insert puts a value in memory. data is its record. The size of any old value must have been taken off.
func (t *Table[V]) insert(key string, value V, data []byte) {
	if !t.Has(key) {
		t.index.ReplaceOrInsert(key)
	}
	size := len(key) + len(data)
	t.rows[key] = row[V]{value: value, bytes: size}
	t.bytes += size
}

// Get returns the value of a key.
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
	t.stage(key, data)
	t.insert(key, value, data)
}

// Delete removes a key, and reports whether it was there.
func (t *Table[V]) Delete(key string) bool {
	found := t.Has(key)
	if found {
		t.stage(key, nil)
		delete(t.rows, key)
		t.index.Delete(key)
	}
	return found
}

// stage hands the store a key's new record, or nil to delete it. It takes the size of the old value off the table's,
// and tells a running Try how to put that value back.
func (t *Table[V]) stage(key string, data []byte) {
	old, found := t.rows[key]
	if t.store.Trying() {
		t.store.Remember(Address{Bucket: t.bucket, Key: key}, func() {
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

// Bytes returns the stored size of all keys and values.
func (t *Table[V]) Bytes() int { return t.bytes }

// BytesOf returns the stored size of one key and its value, or 0 if the key is not there.
func (t *Table[V]) BytesOf(key string) int { return t.rows[key].bytes }
