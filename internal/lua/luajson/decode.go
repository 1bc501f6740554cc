// Package luajson converts between JSON and Lua values directly.
//
// Integers keep every digit and stay apart from floats. `[]`, `{}` and null
// survive a round trip, although Lua reads a null as nil.
package luajson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/readyroom/readyroom/internal/lua/number"
	rt "github.com/readyroom/readyroom/runtime"
)

// MaxDepth limits the nesting of arrays and objects, in both directions.
const MaxDepth = 64

var errTooDeep = fmt.Errorf("nested over %d deep", MaxDepth)

// Decoder reads JSON. The zero Decoder is ready for use, from any goroutine.
type Decoder struct {
	// Allocate, if set, is called with the memory that is about to be used.
	Allocate func(bytes int)
	// Charge, if set, is called for work that the length of the text does not account for.
	Charge func(instructions int)
}

// reader is the state of one decoding, and buffers and caches for the next.
type reader struct {
	Decoder
	data   []byte
	input  bytes.Buffer // hands data to tokens without a copy
	tokens jsontext.Decoder
	// values and names are stacks of the parts of the arrays and objects being read.
	values []rt.Value
	names  []quoted
	texts  textCache
	shapes shapeCache
}

// itemCost is what an item of an array spends, in instructions, since the stack of values has to grow for it.
const itemCost = 8

// maxKeptParts is the largest stack that a reader may have and be used again.
const maxKeptParts = 4096

// The bytes that are passed to Decoder.Allocate for each part, besides the bytes of the text.
const (
	valueBytes = 32
	nameBytes  = 96
	tableBytes = 128
)

var readers = sync.Pool{New: func() any { return new(reader) }}

// Decode reads one JSON value.
func (d Decoder) Decode(data []byte) (rt.Value, error) {
	r := d.begin(data)
	v, err := r.value(r.tokens.PeekKind(), 0)
	return v, r.end(err)
}

// DecodeArray reads one JSON array and returns its items, nulls included.
func (d Decoder) DecodeArray(data []byte) ([]rt.Value, error) {
	r := d.begin(data)
	if r.tokens.PeekKind() != '[' {
		return nil, r.end(errors.New("not a JSON array"))
	}
	err := r.parts(']', 1)
	items := make([]rt.Value, len(r.values))
	copy(items, r.values)
	return items, r.end(err)
}

// begin takes a reader from the pool, and points it at data.
func (d Decoder) begin(data []byte) *reader {
	r := readers.Get().(*reader)
	r.Decoder = d
	r.data = data
	r.input = *bytes.NewBuffer(data)
	// JavaScript writes half of a character, as after a slice, as a lone \uD83D, which is read as U+FFFD here.
	// The option that allows it would also let bytes through that are not UTF-8, so it is off if there are any.
	r.tokens.Reset(&r.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(utf8.Valid(data)))
	return r
}

// end returns the reader to the pool. It returns err, or an error if text follows the value.
func (r *reader) end(err error) error {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	} else if err == nil && len(bytes.TrimLeft(r.tokens.UnreadBuffer(), " \t\r\n")) > 0 {
		err = fmt.Errorf("text after the value, at offset %d", r.tokens.InputOffset())
	}
	if cap(r.values) <= maxKeptParts {
		r.drop(0, 0)
		r.Decoder = Decoder{}
		r.data = nil
		readers.Put(r)
	}
	return err
}

// drop cuts the two stacks to the given lengths.
func (r *reader) drop(values, names int) {
	clear(r.values[values:])
	clear(r.names[names:])
	r.values, r.names = r.values[:values], r.names[:names]
}

func (r *reader) allocate(bytes int) {
	if r.Allocate != nil {
		r.Allocate(bytes)
	}
}

// value reads the next value, whose kind has been peeked at.
func (r *reader) value(kind jsontext.Kind, depth int) (rt.Value, error) {
	if kind == '[' || kind == '{' {
		return r.table(kind, depth+1)
	}
	raw, err := r.tokens.ReadValue()
	if err != nil {
		return rt.Nil, err
	}
	r.allocate(len(raw) + valueBytes)
	switch kind {
	case 'n':
		return rt.Nil, nil
	case 't', 'f':
		return rt.Bool(kind == 't'), nil
	case '"':
		return r.texts.get(quoted(raw)), nil
	}
	return r.number(raw)
}

// pushName reads the name of an object's member.
func (r *reader) pushName() error {
	raw, err := r.tokens.ReadValue()
	if err != nil {
		return err
	}
	r.allocate(len(raw) + nameBytes)
	// raw is valid only until the next token, but the same bytes stay in data.
	end := int(r.tokens.InputOffset())
	r.names = append(r.names, r.data[end-len(raw):end])
	return nil
}

// number reads a numeral that jsontext has checked. One without a fraction or an exponent is an
// integer, or else a float that holds it exactly.
func (r *reader) number(raw []byte) (rt.Value, error) {
	whole := !slices.ContainsFunc(raw, func(c byte) bool { return c == '.' || c == 'e' || c == 'E' })
	if whole {
		if n, err := strconv.ParseInt(string(raw), 10, 64); err == nil {
			return rt.Int(n), nil
		}
	}
	f, err := strconv.ParseFloat(string(raw), 64)
	if r.Charge != nil {
		r.Charge(number.ParseCost(string(raw), f))
	}
	if err != nil || whole && strconv.FormatFloat(f, 'f', -1, 64) != string(raw) {
		return rt.Nil, fmt.Errorf("the number %.40s does not fit in 64 bits; send it as a string", raw)
	}
	return rt.Float(f), nil
}

// parts pushes the items of an array, or the names and values of an object.
func (r *reader) parts(closer jsontext.Kind, depth int) error {
	if depth > MaxDepth {
		return errTooDeep
	}
	if _, err := r.tokens.ReadToken(); err != nil {
		return err
	}
	for kind := r.tokens.PeekKind(); kind != closer; kind = r.tokens.PeekKind() {
		if closer == '}' {
			if err := r.pushName(); err != nil {
				return err
			}
			kind = r.tokens.PeekKind()
		}
		v, err := r.value(kind, depth)
		if err != nil {
			return err
		}
		r.values = append(r.values, v)
	}
	_, err := r.tokens.ReadToken()
	return err
}

func (r *reader) table(opener jsontext.Kind, depth int) (rt.Value, error) {
	firstValue, firstName := len(r.values), len(r.names)
	closer := jsontext.Kind(']')
	if opener == '{' {
		closer = '}'
	}
	if err := r.parts(closer, depth); err != nil {
		return rt.Nil, err
	}
	r.allocate(tableBytes)
	var table *rt.Table
	if opener == '[' {
		if r.Charge != nil {
			r.Charge(itemCost * (len(r.values) - firstValue))
		}
		table = newList(r.values[firstValue:])
	} else {
		table = r.newObject(r.names[firstName:], r.values[firstValue:])
	}
	r.drop(firstValue, firstName)
	return table.Value(), nil
}

// newList makes a table with a copy of items. It remembers any nulls at their end.
func newList(items []rt.Value) *rt.Table {
	if len(items) == 0 {
		return rt.NewList(nil)
	}
	list := rt.NewTable(len(items), 0)
	list.SetItems(0, items)
	if list.Len() < len(items) {
		list.SetNull(rt.Int(len(items)))
	}
	return list
}

// newObject makes a table of an object's members. Of two with the same name, the last one wins.
func (r *reader) newObject(names []quoted, values []rt.Value) *rt.Table {
	if !slices.ContainsFunc(values, rt.IsNil) {
		if shape := r.shapes.find(names); shape != nil {
			return shape.NewTable(values)
		}
	}
	object := rt.NewTable(0, len(names))
	for n, name := range names {
		key := r.texts.get(name)
		object.Set(key, values[n])
		if rt.IsNil(values[n]) {
			object.SetNull(key)
		}
	}
	return object
}
