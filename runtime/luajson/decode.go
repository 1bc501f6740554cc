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

	"github.com/go-json-experiment/json/jsontext"

	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/number"
)

// MaxDepth limits the nesting of arrays and objects, in both directions.
const MaxDepth = 64

var errTooDeep = fmt.Errorf("nested over %d deep", MaxDepth)

// Decoder reads JSON. The zero Decoder is ready for use, from any goroutine.
type Decoder struct {
	// Allocate, if set, hears how much memory is about to be used.
	Allocate func(bytes int)
	// Charge, if set, hears of work that the length of the text does not show.
	Charge func(instructions int)
}

// reader is the state of one decoding, and buffers for the next.
type reader struct {
	Decoder
	tokens jsontext.Decoder
	input  bytes.Buffer
	stack  []rt.Value // the parts of the arrays and objects being read
	// recent has short strings by their hash. Keys, event names and many values recur, and are shared.
	recent [256]rt.Value
}

const (
	maxRecentBytes = 32
	maxKeptParts   = 4096
)

var readers = sync.Pool{New: func() any { return new(reader) }}

// Decode reads one JSON value.
func (d Decoder) Decode(data []byte) (rt.Value, error) {
	r := d.begin(data)
	v, err := r.value(0)
	return v, r.end(err)
}

// DecodeArray reads one JSON array and gives its items, nulls included.
func (d Decoder) DecodeArray(data []byte) ([]rt.Value, error) {
	r := d.begin(data)
	if r.tokens.PeekKind() != '[' {
		return nil, r.end(errors.New("not a JSON array"))
	}
	err := r.parts(']', 1)
	items := r.copyOf(0)
	return items, r.end(err)
}

func (d Decoder) begin(data []byte) *reader {
	r := readers.Get().(*reader)
	r.Decoder = d
	r.input = *bytes.NewBuffer(data)
	r.tokens.Reset(&r.input, jsontext.AllowDuplicateNames(true))
	return r
}

// end gives the reader back.
func (d *reader) end(err error) error {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	} else if err == nil && len(bytes.TrimLeft(d.tokens.UnreadBuffer(), " \t\r\n")) > 0 {
		err = fmt.Errorf("text after the value, at offset %d", d.tokens.InputOffset())
	}
	if d.drop(0); cap(d.stack) <= maxKeptParts {
		d.Decoder = Decoder{}
		readers.Put(d)
	}
	return err
}

// copyOf gives the parts from a place on, in a slice of just their size.
func (d *reader) copyOf(base int) []rt.Value {
	parts := make([]rt.Value, len(d.stack)-base)
	copy(parts, d.stack[base:])
	return parts
}

func (d *reader) drop(base int) {
	clear(d.stack[base:])
	d.stack = d.stack[:base]
}

func (d *reader) allocate(bytes int) {
	if d.Allocate != nil {
		d.Allocate(bytes)
	}
}

func (d *reader) value(depth int) (rt.Value, error) {
	kind := d.tokens.PeekKind()
	if kind == '[' || kind == '{' {
		return d.table(kind, depth+1)
	}
	raw, err := d.tokens.ReadValue()
	if err != nil {
		return rt.Nil, err
	}
	d.allocate(len(raw) + 32)
	switch kind {
	case 'n':
		return rt.Nil, nil
	case 't', 'f':
		return rt.Bool(kind == 't'), nil
	case '"':
		return d.unquote(raw), nil
	}
	return d.number(raw)
}

func (d *reader) unquote(raw []byte) rt.Value {
	text, hash, plain := raw[1:len(raw)-1], uint32(0), true
	if len(text) > maxRecentBytes {
		plain = bytes.IndexByte(text, '\\') < 0
	} else {
		for _, c := range text {
			hash, plain = hash*31+uint32(c), plain && c != '\\'
		}
	}
	if !plain {
		text, _ = jsontext.AppendUnquote(nil, raw) // ReadValue has checked it
	}
	if !plain || len(text) > maxRecentBytes {
		return rt.String(text)
	}
	slot := &d.recent[hash%uint32(len(d.recent))]
	if known, ok := (*slot).Text(); !ok || string(known) != string(text) {
		*slot = rt.String(text)
	}
	return *slot
}

func (d *reader) name() (rt.Value, error) {
	raw, err := d.tokens.ReadValue()
	if err != nil {
		return rt.Nil, err
	}
	d.allocate(len(raw) + 96)
	return d.unquote(raw), nil
}

func (d *reader) number(raw []byte) (rt.Value, error) {
	whole := !slices.ContainsFunc(raw, func(c byte) bool { return c == '.' || c|0x20 == 'e' })
	if whole {
		if n, err := strconv.ParseInt(string(raw), 10, 64); err == nil {
			return rt.Int(n), nil
		}
	}
	f, err := strconv.ParseFloat(string(raw), 64)
	if d.Charge != nil {
		d.Charge(number.ParseCost(string(raw), f))
	}
	if err != nil || whole && strconv.FormatFloat(f, 'f', -1, 64) != string(raw) {
		return rt.Nil, fmt.Errorf("the number %.40s does not fit in 64 bits; send it as a string", raw)
	}
	return rt.Float(f), nil
}

// parts pushes the items of an array, or the keys and values of an object.
func (d *reader) parts(closer jsontext.Kind, depth int) error {
	if depth > MaxDepth {
		return errTooDeep
	}
	if _, err := d.tokens.ReadToken(); err != nil {
		return err
	}
	for d.tokens.PeekKind() != closer {
		if closer == '}' {
			key, err := d.name()
			if err != nil {
				return err
			}
			d.stack = append(d.stack, key)
		}
		v, err := d.value(depth)
		if err != nil {
			return err
		}
		d.stack = append(d.stack, v)
	}
	_, err := d.tokens.ReadToken()
	return err
}

func (d *reader) table(opener jsontext.Kind, depth int) (rt.Value, error) {
	base, closer := len(d.stack), jsontext.Kind(']')
	if opener == '{' {
		closer = '}'
	}
	if err := d.parts(closer, depth); err != nil {
		return rt.Nil, err
	}
	defer d.drop(base)
	parts := d.stack[base:]
	if opener == '[' {
		d.allocate(128)
		list := rt.NewList(d.copyOf(base))
		if list.Len() < len(parts) {
			list.SetNull(rt.Int(len(parts)))
		}
		return list.Value(), nil
	}
	d.allocate(128)
	object := rt.NewTable(0, len(parts)/2)
	for ; len(parts) > 0; parts = parts[2:] {
		if object.Set(parts[0], parts[1]); rt.IsNil(parts[1]) {
			object.SetNull(parts[0])
		}
	}
	return object.Value(), nil
}
