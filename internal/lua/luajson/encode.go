package luajson

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/readyroom/readyroom/internal/lua/number"
	rt "github.com/readyroom/readyroom/runtime"
)

// Encoder writes JSON.
//
// A table whose keys are all positive integers, at least half of them present,
// is an array with null in its holes. Any other is an object, with integer keys
// as strings. An empty table is `{}` unless it is a list; see Table.IsList.
type Encoder struct {
	// MaxBytes is the length past which the output is refused with runtime.ErrTooLarge. It is required.
	MaxBytes int
	// MendText writes U+FFFD for bytes that are not UTF-8, instead of refusing them.
	MendText bool
	// Charge, if set, is called for work that the length of the text does not account for.
	Charge func(instructions int)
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

func (e Encoder) value(out []byte, v rt.Value, depth int) ([]byte, error) {
	if text, ok := v.Text(); ok {
		return e.text(out, text)
	}
	if len(out) > e.MaxBytes {
		return out, e.tooLarge()
	}
	if n, ok := v.Int(); ok {
		return strconv.AppendInt(out, n, 10), nil
	}
	if table, ok := rt.AsTable(v); ok {
		return e.table(out, table, depth+1)
	}
	if f, ok := v.Float(); ok {
		return appendFloat(out, f)
	}
	if truth, ok := v.Bool(); ok {
		return strconv.AppendBool(out, truth), nil
	}
	if !rt.IsNil(v) && !rt.RawEqual(v, rt.Null) {
		return out, fmt.Errorf("a %s has no JSON form", rt.TypeName(v))
	}
	return append(out, "null"...), nil
}

func (e Encoder) text(out []byte, text string) ([]byte, error) {
	if len(out)+len(text) > e.MaxBytes {
		return out, e.tooLarge()
	}
	if isPlainWord(text) {
		out = append(out, '"')
		out = append(out, text...)
		return append(out, '"'), nil
	}
	out, err := jsontext.AppendQuote(out, text)
	if err != nil && !e.MendText {
		return out, errors.New("a string is not valid UTF-8")
	}
	return out, nil
}

// isPlainWord reports whether text is short and needs no escapes, as nearly every key is. For such text, a
// call of jsontext costs more than its work.
func isPlainWord(text string) bool {
	const longest = 16
	if len(text) > longest {
		return false
	}
	for at := range len(text) {
		if c := text[at]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

// appendFloat writes the fewest digits that read back as f, in a form that does not read as an integer.
func appendFloat(out []byte, f float64) ([]byte, error) {
	size := math.Abs(f)
	switch {
	case math.IsNaN(f), math.IsInf(f, 0):
		return out, fmt.Errorf("%s has no JSON form", number.NonFinite(f))
	case size >= 1e21, size < 1e-6 && size != 0:
		return strconv.AppendFloat(out, f, 'e', -1, 64), nil
	case f == math.Trunc(f):
		return append(strconv.AppendFloat(out, f, 'f', -1, 64), ".0"...), nil
	}
	return strconv.AppendFloat(out, f, 'f', -1, 64), nil
}

// arrayLength reports whether a table is written as an array, and how long.
func arrayLength(table *rt.Table) (length int, isArray bool) {
	const holesAlwaysAllowed = 16
	length = table.Len()
	entries := length
	include := func(key rt.Value) bool {
		index, ok := key.Int()
		length = max(length, int(index))
		entries++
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
	if e.Charge != nil {
		e.Charge(table.Slots())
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
	for at, item := range table.Items() {
		if rt.IsNil(item) {
			continue
		}
		out, err = e.member(out, table, rt.Int(at+1), item, depth)
		if err != nil {
			return out, err
		}
	}
	for key, v := range table.Keyed() {
		out, err = e.member(out, table, key, v, depth)
		if err != nil {
			return out, err
		}
	}
	for key := range table.Nulls() {
		out, err = e.member(out, table, key, rt.Nil, depth)
		if err != nil {
			return out, err
		}
	}
	if len(out) > start {
		out = out[:len(out)-1] // the last member's comma
	}
	return append(out, '}'), nil
}

// member writes a key of a table, its value and a comma.
func (e Encoder) member(out []byte, table *rt.Table, key, v rt.Value, depth int) (_ []byte, err error) {
	name, isText := key.Text()
	if !isText {
		name, err = integerName(table, key)
		if err != nil {
			return out, err
		}
	}
	out, err = e.text(out, name)
	if err != nil {
		return out, err
	}
	out, err = e.value(append(out, ':'), v, depth)
	return append(out, ','), err
}

// integerName returns the name of the member for a key that is not a string.
func integerName(table *rt.Table, key rt.Value) (string, error) {
	if key.Kind() != rt.IntKind {
		return "", errors.New("only string and integer keys have a JSON form")
	}
	name := key.String()
	if !rt.IsNil(table.Field(name)) {
		return "", fmt.Errorf("a table has both the key %s and the key %q", name, name)
	}
	return name, nil
}
