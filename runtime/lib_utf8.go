package runtime

import (
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/readyroom/readyroom/internal/lua/number"
)

const invalidUTF8 = "invalid UTF-8 code"

func openUTF8(library *Library) {
	library.Set("utf8.charpattern", "[\x00-\x7F\xC2-\xFD][\x80-\xBF]*")
	strictIterator := codeIterator(false)
	laxIterator := codeIterator(true)
	codes := func(t *Thread) int {
		iterator := strictIterator
		if Truthy(t.Arg(2)) {
			iterator = laxIterator
		}
		return t.Return(iterator, String(t.StringArg(1)), Int(0))
	}
	define(library, "utf8.", functions{
		"char":      utf8Char,
		"codepoint": utf8Codepoint,
		"codes":     codes,
		"len":       utf8Len,
		"offset":    utf8Offset,
	})
}

// decodeUTF8 reads the code at the start of s, and returns size 0 for an invalid one.
// When lax it takes surrogates and codes of up to 31 bits.
func decodeUTF8(s string, lax bool) (code int64, size int) {
	if r, size := utf8.DecodeRuneInString(s); r != utf8.RuneError || size > 1 {
		return int64(r), size
	}
	size = bits.LeadingZeros8(^s[0])
	if !lax || size < 2 || size > 6 || size > len(s) {
		return 0, 0
	}
	code = int64(s[0] & (0x7F >> size))
	for i := 1; i < size; i++ {
		code = code<<6 | int64(s[i]&0x3F)
	}
	if string(number.AppendUTF8(nil, uint32(code))) != s[:size] {
		return 0, 0
	}
	return code, size
}

func isContinuationByte(s string, i int64) bool { return i < int64(len(s)) && !utf8.RuneStart(s[i]) }

func utf8Char(t *Thread) int {
	var out []byte
	for i := 1; i <= t.ArgCount(); i++ {
		code := t.IntArg(i)
		if uint64(code) > math.MaxInt32 {
			t.ArgError(i, "value out of range")
		}
		out = number.AppendUTF8(out, uint32(code))
	}
	return returnString(t, out)
}

func utf8Codepoint(t *Thread) int {
	s := t.StringArg(1)
	first := fromStart(t.OptionalIntArg(2, 1), len(s))
	last := fromStart(t.OptionalIntArg(3, first), len(s))
	lax := Truthy(t.Arg(4))
	if first < 1 {
		t.ArgError(2, "out of bounds")
	} else if last > int64(len(s)) {
		t.ArgError(3, "out of bounds")
	}
	checkRoom(t, uint64(max(last-first, 0)), "string slice too long")
	count := 0
	for i := first - 1; i < last; count++ {
		code, size := decodeUTF8(s[i:], lax)
		if size == 0 {
			t.Raise(invalidUTF8)
		}
		t.Push(Int(code))
		i += int64(size)
	}
	return count
}

// codeIterator returns the iterator of utf8.codes.
func codeIterator(lax bool) Value {
	return NewFunction(func(t *Thread) int {
		s := t.StringArg(1)
		i := t.IntArg(2)
		for i > 0 && isContinuationByte(s, i) {
			t.Charge(1)
			i++
		}
		if uint64(i) >= uint64(len(s)) {
			return 0
		}
		code, size := decodeUTF8(s[i:], lax)
		if size == 0 || isContinuationByte(s, i+int64(size)) {
			t.Raise(invalidUTF8)
		}
		return t.Return(Int(i+1), Int(code))
	})
}

func utf8Len(t *Thread) int {
	s := t.StringArg(1)
	first := fromStart(t.OptionalIntArg(2, 1), len(s))
	last := fromStart(t.OptionalIntArg(3, -1), len(s))
	if first < 1 || first > int64(len(s))+1 {
		t.ArgError(2, "initial position out of bounds")
	} else if last > int64(len(s)) {
		t.ArgError(3, "final position out of bounds")
	}
	t.Charge(int(max(last-first, 0)) / 4)
	count := int64(0)
	lax := Truthy(t.Arg(4))
	for i := first - 1; i < last; count++ {
		_, size := decodeUTF8(s[i:], lax)
		if size == 0 {
			return t.Return(Nil, Int(i+1))
		}
		i += int64(size)
	}
	return t.Return(Int(count))
}

func utf8Offset(t *Thread) int {
	s := t.StringArg(1)
	n := t.IntArg(2)
	length := int64(len(s))
	i := int64(1)
	if n < 0 {
		i = length + 1
	}
	i = fromStart(t.OptionalIntArg(3, i), len(s)) - 1
	if i < 0 || i > length {
		t.ArgError(3, "position out of bounds")
	}
	if n != 0 && isContinuationByte(s, i) {
		t.Raise("initial position is a continuation byte")
	}
	// settle moves in a direction until i is at the start of a character.
	settle := func(direction int64) {
		t.Charge(1)
		for ; i > 0 && isContinuationByte(s, i); i += direction {
			t.Charge(1)
		}
	}
	settle(-1)
	for ; n < 0 && i > 0; n++ {
		i--
		settle(-1)
	}
	for ; n > 1 && i < length; n-- {
		i++
		settle(1)
	}
	if n < 0 || n > 1 {
		return t.Return(Nil)
	}
	return t.Return(Int(i + 1))
}
