package host

import (
	"encoding/binary"
	"math"

	"github.com/readyroom/readyroom/host/store"
	rt "github.com/readyroom/readyroom/runtime"
)

// Values is a stored table of strings, numbers and booleans.
type Values = store.Table[rt.Value]

// Values gives the one of a bucket.
func (h *Host) Values(bucket string) *Values {
	if h.values[bucket] == nil {
		h.values[bucket] = store.OpenTable(h.Store, bucket, store.Codec[rt.Value]{Encode: encodeValue, Decode: decodeValue})
	}
	return h.values[bucket]
}

// encodeValue gives a letter for the type, then a string's bytes or a number's 8, big-endian.
func encodeValue(v rt.Value) []byte {
	switch v := v.(type) {
	case rt.Int:
		return binary.BigEndian.AppendUint64([]byte{'i'}, uint64(v))
	case rt.Float:
		return binary.BigEndian.AppendUint64([]byte{'f'}, math.Float64bits(float64(v)))
	case rt.String:
		return append([]byte{'s'}, v...)
	}
	if rt.Truthy(v) {
		return []byte{'T'}
	}
	return []byte{'F'}
}

func decodeValue(data []byte) rt.Value {
	switch data[0] {
	case 'i':
		return rt.Int(binary.BigEndian.Uint64(data[1:]))
	case 'f':
		return rt.Float(math.Float64frombits(binary.BigEndian.Uint64(data[1:])))
	case 's':
		return rt.String(data[1:])
	}
	return rt.Bool(data[0] == 'T')
}
