package luajson

import (
	"strings"

	rt "github.com/readyroom/readyroom/runtime"
)

// byteOrderMark is what some editors put at the start of a file, and json.decode skips.
const byteOrderMark = "\uFEFF"

// invalidJSON is the reason for a text that json.decode cannot read.
var invalidJSON = rt.String("invalid_json")

// Open defines the table json. On failure, json.encode returns nil and a message, and json.decode returns
// nil, "invalid_json" and a message.
func Open(library *rt.Library) {
	library.Set("json.null", rt.Null)
	library.Set("json.array", jsonArray)
	library.Set("json.encode", jsonEncode)
	library.Set("json.decode", jsonDecode)
}

// What a call spends, in instructions, besides one for each byte of the text.
const (
	encodeCost = 32
	decodeCost = 128
)

func jsonArray(t *rt.Thread) int {
	t.Allocate(tableBytes)
	return t.Return(rt.NewList(nil).Value())
}

func jsonEncode(t *rt.Thread) int {
	var initial [256]byte
	encoder := Encoder{MaxBytes: t.VM().Limits().ResultBytes, Charge: t.Charge}
	out, err := encoder.Append(initial[:0], t.Arg(1))
	t.Charge(encodeCost + len(out))
	if err != nil {
		return t.Return(rt.Nil, rt.String(err.Error()))
	}
	t.AllocateString(len(out))
	return t.Return(rt.String(out))
}

func jsonDecode(t *rt.Thread) int {
	source, ok := t.Arg(1).Text()
	if !ok {
		return t.Return(rt.Nil, invalidJSON, rt.String("string expected, got "+rt.TypeName(t.Arg(1))))
	}
	t.Charge(decodeCost + len(source))
	decoder := Decoder{Allocate: t.Building(), Charge: t.Charge}
	v, err := decoder.Decode([]byte(strings.TrimPrefix(source, byteOrderMark)))
	if err != nil {
		return t.Return(rt.Nil, invalidJSON, rt.String(err.Error()))
	}
	return t.Return(v)
}
