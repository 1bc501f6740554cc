package controller

import (
	"errors"
	"math"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// spareFields is the room that record leaves for the fields that extend usually adds.
	spareFields = 8
	// usualJSONBytes is enough for most events, so that their buffer need not grow.
	usualJSONBytes = 256
	// envelopeDepth is how many levels of JSON a batch or a will may put around a script's table.
	envelopeDepth = 4
)

// record returns a table of alternating names and values, which keeps their order.
func record(pairs ...any) *rt.Table {
	table := rt.NewTable(0, len(pairs)/2+spareFields)
	for n := 0; n < len(pairs); n += 2 {
		table.SetField(pairs[n].(string), rt.ToValue(pairs[n+1]))
	}
	return table
}

// extend adds to a table each field of the others that it lacks, and returns it. Any of the others may be nil.
func extend(table *rt.Table, others ...*rt.Table) *rt.Table {
	for _, other := range others {
		if other == nil {
			continue
		}
		for key, value := range other.Keyed() {
			setIfMissing(table, key, value)
		}
		for key := range other.Nulls() {
			setIfMissing(table, key, rt.Null)
		}
	}
	return table
}

func setIfMissing(table *rt.Table, key, value rt.Value) {
	if rt.IsNil(table.Get(key)) {
		table.Set(key, value)
	}
}

// encode returns a value as JSON, with any text that is not UTF-8 mended.
func encode(value rt.Value, maxBytes int) ([]byte, error) {
	encoder := luajson.Encoder{MaxBytes: maxBytes, MendText: true}
	return encoder.Append(make([]byte, 0, usualJSONBytes), value)
}

// encodeTable returns the stored form of a context or a will.
func encodeTable(table *rt.Table) []byte {
	data, _ := encode(table.Value(), math.MaxInt) // Keep has encoded it once already.
	return data
}

func decodeTable(data []byte) (*rt.Table, error) {
	value, err := luajson.Decoder{}.Decode(data)
	if err != nil {
		return nil, err
	}
	table, isTable := rt.AsTable(value)
	if !isTable {
		return nil, errors.New("it is not a table")
	}
	return table, nil
}

// Keep returns a copy of a script's table for an event, a context or a will. bytes is the size of its JSON, by
// which the caller charges the script, even after an error.
func Keep(table *rt.Table) (kept *rt.Table, bytes int, err error) {
	data, err := encode(table.Value(), MaxEventBytes)
	if err != nil {
		return nil, MaxEventBytes, engine.PayloadError(err)
	}

	limits := rt.CopyLimits{Depth: luajson.MaxDepth - envelopeDepth, Bytes: math.MaxInt}
	copied, err := rt.Copy([]rt.Value{table.Value()}, limits)
	if err != nil {
		return nil, len(data), engine.PayloadError(err)
	}
	kept, _ = rt.AsTable(copied[0])
	return kept, len(data), nil
}
