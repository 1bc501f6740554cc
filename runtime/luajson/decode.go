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
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/number"
)

// MaxDepth limits the nesting of arrays and objects, in both directions.
const MaxDepth = 64

var errTooDeep = fmt.Errorf("nested over %d deep", MaxDepth)

// Decoder reads JSON, reusing its buffers. The zero Decoder is ready for use by
// one goroutine.
type Decoder struct {
	// Allocate, if set, hears how much memory is about to be used.
	Allocate func(bytes int)
	// Charge, if set, hears of work that the length of the text does not show.
	Charge func(instructions int)

	tokens jsontext.Decoder
	input  bytes.Buffer
	stack  []rt.Value // the parts of the arrays and objects being read
	names  [64]rt.Value
}

// Decode reads one JSON value.
func (d *Decoder) Decode(data []byte) (rt.Value, error) {
	d.begin(data)
	v, err := d.value(0)
	return v, d.end(err)
}

// DecodeArray reads one JSON array and gives its items, nulls included.
func (d *Decoder) DecodeArray(data []byte) ([]rt.Value, error) {
	d.begin(data)
	if d.tokens.PeekKind() != '[' {
		return nil, d.end(errors.New("not a JSON array"))
	}
	err := d.parts(']', 1)
	items := append([]rt.Value(nil), d.stack...)
	return items, d.end(err)
}

func (d *Decoder) begin(data []byte) {
	d.input = *bytes.NewBuffer(data)
	d.tokens.Reset(&d.input, jsontext.AllowDuplicateNames(true))
	d.drop(0)
}

func (d *Decoder) end(err error) error {
	d.drop(0)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	if err == nil && len(bytes.TrimLeft(d.tokens.UnreadBuffer(), " \t\r\n")) > 0 {
		return fmt.Errorf("text after the value, at offset %d", d.tokens.InputOffset())
	}
	return err
}

func (d *Decoder) drop(base int) {
	clear(d.stack[base:])
	d.stack = d.stack[:base]
}

func (d *Decoder) allocate(bytes int) {
	if d.Allocate != nil {
		d.Allocate(bytes)
	}
}

func (d *Decoder) value(depth int) (rt.Value, error) {
	kind := d.tokens.PeekKind()
	if kind == '[' || kind == '{' {
		return d.table(kind, depth+1)
	}
	raw, err := d.tokens.ReadValue()
	if err != nil {
		return nil, err
	}
	d.allocate(len(raw) + 32)
	switch kind {
	case 'n':
		return rt.Nil, nil
	case 't', 'f':
		return rt.Bool(kind == 't'), nil
	case '"':
		return unquote(raw), nil
	}
	return d.number(raw)
}

func unquote(raw []byte) rt.Value {
	if bytes.IndexByte(raw, '\\') < 0 {
		return rt.String(raw[1 : len(raw)-1])
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // ReadValue has checked it
	return rt.String(text)
}

// name reads an object's key. Keys recur, so recent ones are kept and shared.
func (d *Decoder) name() (rt.Value, error) {
	raw, err := d.tokens.ReadValue()
	if err != nil {
		return nil, err
	}
	d.allocate(len(raw) + 96)
	if len(raw) > 32 || bytes.IndexByte(raw, '\\') >= 0 {
		return unquote(raw), nil
	}
	slot := &d.names[(len(raw)*31+int(raw[1])*7+int(raw[len(raw)-2]))%len(d.names)]
	if known, ok := (*slot).(rt.String); !ok || string(known) != string(raw[1:len(raw)-1]) {
		*slot = unquote(raw)
	}
	return *slot, nil
}

func (d *Decoder) number(raw []byte) (rt.Value, error) {
	whole := !bytes.ContainsAny(raw, ".eE")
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
		return nil, fmt.Errorf("the number %.40s does not fit in 64 bits; send it as a string", raw)
	}
	return rt.Float(f), nil
}

// parts pushes the items of an array, or the keys and values of an object.
func (d *Decoder) parts(closer jsontext.Kind, depth int) error {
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

func (d *Decoder) table(opener jsontext.Kind, depth int) (rt.Value, error) {
	base, closer := len(d.stack), jsontext.Kind(']')
	if opener == '{' {
		closer = '}'
	}
	if err := d.parts(closer, depth); err != nil {
		return nil, err
	}
	defer d.drop(base)
	parts := d.stack[base:]
	if opener == '[' {
		d.allocate(128)
		list := rt.NewList(append([]rt.Value(nil), parts...))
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
