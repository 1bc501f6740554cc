package luajson

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/number"
)

// Encoder writes JSON.
//
// A table whose keys are all positive integers, at least half of them present,
// is an array with null in its holes. Any other is an object, with integer keys
// as strings. An empty table is `{}` unless it is a list; see Table.IsList.
type Encoder struct {
	MaxBytes int
	// MendText writes U+FFFD for bytes that are not UTF-8, instead of refusing them.
	MendText bool
}

// Append appends v to out. Metatables are ignored.
func (e Encoder) Append(out []byte, v rt.Value) ([]byte, error) {
	out, err := e.value(out, v, 0)
	if err == nil && len(out) > e.MaxBytes {
		err = e.tooLarge()
	}
	return out, err
}

func (e Encoder) tooLarge() error {
	return fmt.Errorf("%w (limit is %d KiB)", rt.ErrTooLarge, e.MaxBytes>>10)
}

func (e Encoder) value(out []byte, value rt.Value, depth int) ([]byte, error) {
	if s, _ := value.Text(); len(out)+len(s) > e.MaxBytes {
		return out, e.tooLarge()
	}
	switch value.Kind() {
	case rt.StringKind:
		text, _ := value.Text()
		out, err := jsontext.AppendQuote(out, string(text))
		if err != nil && !e.MendText {
			return out, errors.New("a string is not valid UTF-8")
		}
		return out, nil
	case rt.IntKind:
		n, _ := value.Int()
		return strconv.AppendInt(out, int64(n), 10), nil
	case rt.FloatKind:
		f, _ := value.Float()
		return appendFloat(out, float64(f))
	case rt.BoolKind:
		truth, _ := value.Bool()
		return strconv.AppendBool(out, bool(truth)), nil
	}
	if table, ok := rt.AsTable(value); ok {
		return e.table(out, table, depth+1)
	}
	if !rt.IsNil(value) && !rt.IsNull(value) {
		return out, fmt.Errorf("a %s has no JSON form", rt.TypeName(value))
	}
	return append(out, "null"...), nil
}

func appendFloat(out []byte, f float64) ([]byte, error) {
	if name := number.NonFinite(f); name != "" {
		return out, fmt.Errorf("%s has no JSON form", name)
	}
	form := byte('f')
	if size := math.Abs(f); size >= 1e21 || size < 1e-6 && size != 0 {
		form = 'e'
	}
	return number.KeepFloat(strconv.AppendFloat(out, f, form, -1, 64), len(out)), nil
}

// arrayLength reports whether a table is written as an array, and how long.
func arrayLength(table *rt.Table) (length int, isArray bool) {
	const holesAlwaysAllowed = 16
	length = table.Len()
	entries := length
	include := func(key rt.Value) bool {
		index, ok := key.Int()
		length, entries = max(length, int(index)), entries+1
		return ok && index > 0
	}
	for key := range table.Keyed() {
		if !include(key) {
			return 0, false
		}
	}
	sparse := length > max(2*entries, holesAlwaysAllowed)
	for key := range table.Nulls() {
		if !include(key) {
			return 0, false
		}
	}
	return length, !sparse && (length > 0 || table.IsList())
}

func (e Encoder) table(out []byte, table *rt.Table, depth int) (_ []byte, err error) {
	if depth > MaxDepth {
		return out, fmt.Errorf("a table refers to itself or is %w", errTooDeep)
	}
	length, isArray := arrayLength(table)
	if !isArray {
		return e.object(out, table, depth)
	}
	out = append(out, '[')
	for i := 0; i < length && err == nil; i++ {
		if i > 0 {
			out = append(out, ',')
		}
		if i < table.Len() {
			out, err = e.value(out, table.Items()[i], depth)
		} else {
			out, err = e.value(out, table.Get(rt.Int(i+1)), depth)
		}
	}
	return append(out, ']'), err
}

func (e Encoder) object(out []byte, table *rt.Table, depth int) (_ []byte, err error) {
	out = append(out, '{')
	start := len(out)
	member := func(key, v rt.Value) bool {
		if len(out) > start {
			out = append(out, ',')
		}
		if key, err = memberName(table, key); err == nil {
			out, err = e.value(out, key, depth)
		}
		if err == nil {
			out, err = e.value(append(out, ':'), v, depth)
		}
		return err == nil
	}
	table.All()(member)
	for key := range table.Nulls() {
		if err != nil || !member(key, rt.Nil) {
			break
		}
	}
	return append(out, '}'), err
}

func memberName(table *rt.Table, key rt.Value) (rt.Value, error) {
	switch key.Kind() {
	case rt.StringKind:
		return key, nil
	case rt.IntKind:
		name := key.String()
		if !rt.IsNil(table.Field(name)) {
			return rt.Nil, fmt.Errorf("a table has both the key %s and the key %q", name, name)
		}
		return rt.String(name), nil
	}
	return rt.Nil, errors.New("only string and integer keys have a JSON form")
}
