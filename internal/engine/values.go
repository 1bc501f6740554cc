package engine

import (
	"encoding/binary"
	"errors"
	"math"
	"strings"

	"github.com/readyroom/readyroom/internal/storage"
	rt "github.com/readyroom/readyroom/runtime"
)

// Values is a stored table of strings, numbers and booleans.
type Values = storage.Table[rt.Value]

// Values returns the table in a bucket of the store.
func (h *Host) Values(bucket string) *Values {
	if h.values[bucket] == nil {
		codec := storage.Codec[rt.Value]{Encode: encodeValue, Decode: decodeValue}
		h.values[bucket] = storage.OpenTable(h.Store, bucket, codec)
	}
	return h.values[bucket]
}

// ReadStore decodes the stored data that would otherwise be decoded at its first use, and
// returns an error if any record cannot be read. Call it before Start, and do not start if it fails.
func (h *Host) ReadStore() error {
	h.histories()
	h.permissionRecords()
	for _, bucket := range h.Store.Unopened() {
		if strings.HasPrefix(bucket, "kvp/") || strings.HasPrefix(bucket, "tunables/") {
			h.Values(bucket)
		}
	}
	return h.Store.Unreadable()
}

// numberBytes is the stored size of a number.
const numberBytes = 9

// StoredSize returns the bytes that a value takes in Values.
func StoredSize(v rt.Value) int {
	switch v.Kind() {
	case rt.IntKind, rt.FloatKind:
		return numberBytes
	case rt.StringKind:
		text, _ := v.Text()
		return 1 + len(text)
	}
	return 1
}

// encodeValue returns a letter for the value's type, followed by a string's bytes or a number's 8 bytes, big-endian.
func encodeValue(v rt.Value) []byte {
	switch v.Kind() {
	case rt.IntKind:
		n, _ := v.Int()
		return binary.BigEndian.AppendUint64([]byte{'i'}, uint64(n))
	case rt.FloatKind:
		f, _ := v.Float()
		return binary.BigEndian.AppendUint64([]byte{'f'}, math.Float64bits(float64(f)))
	case rt.StringKind:
		text, _ := v.Text()
		return append([]byte{'s'}, text...)
	}
	if rt.Truthy(v) {
		return []byte{'T'}
	}
	return []byte{'F'}
}

func decodeValue(data []byte) (rt.Value, error) {
	switch {
	case len(data) == numberBytes && data[0] == 'i':
		return rt.Int(binary.BigEndian.Uint64(data[1:])), nil
	case len(data) == numberBytes && data[0] == 'f':
		return rt.Float(math.Float64frombits(binary.BigEndian.Uint64(data[1:]))), nil
	case len(data) > 0 && data[0] == 's':
		return rt.String(data[1:]), nil
	case string(data) == "T", string(data) == "F":
		return rt.Bool(data[0] == 'T'), nil
	}
	return rt.Nil, errors.New("it is not a string, a number or a boolean")
}
