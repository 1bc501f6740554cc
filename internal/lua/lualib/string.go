package lualib

import (
	"math"
	"slices"
	"strings"

	rt "github.com/readyroom/readyroom/runtime"
)

func openString(library *rt.Library) {
	library.SetStringArithmetic()
	define(library, "string.", functions{
		"byte":     stringBytes,
		"char":     stringOfBytes,
		"find":     find,
		"format":   format,
		"gmatch":   gmatch,
		"gsub":     gsub,
		"len":      func(t *rt.Thread) int { return t.Return(rt.Int(len(t.StringArg(1)))) },
		"lower":    changeCase('A', 'Z'),
		"match":    match,
		"pack":     pack,
		"packsize": packSize,
		"rep":      repeat,
		"reverse":  reverse,
		"sub":      sub,
		"unpack":   unpack,
		"upper":    changeCase('a', 'z'),
	})
}

// span turns Lua's inclusive positions into slice bounds inside s.
func span(s string, first, last int64) (start, end int) {
	end = int(min(fromStart(last, len(s)), int64(len(s))))
	return int(min(max(fromStart(first, len(s)), 1)-1, int64(end))), end
}

func sub(t *rt.Thread) int {
	s := t.StringArg(1)
	start, end := span(s, t.IntArg(2), t.OptionalIntArg(3, -1))
	return t.Return(substring(t, s, start, end))
}

func stringBytes(t *rt.Thread) int {
	s, first := t.StringArg(1), t.OptionalIntArg(2, 1)
	start, end := span(s, first, t.OptionalIntArg(3, first))
	checkRoom(t, uint64(end-start), "string slice too long")
	for i := start; i < end; i++ {
		t.Push(rt.Int(s[i]))
	}
	return end - start
}

func stringOfBytes(t *rt.Thread) int {
	bytes := make([]byte, t.ArgCount())
	for i := range bytes {
		code := t.IntArg(i + 1)
		if uint64(code) > math.MaxUint8 {
			t.ArgError(i+1, "value out of range")
		}
		bytes[i] = byte(code)
	}
	return returnString(t, bytes)
}

// changeCase flips the case of the ASCII letters from first to last.
func changeCase(first, last byte) rt.GoFunction {
	return func(t *rt.Thread) int {
		bytes := []byte(t.StringArg(1))
		t.Charge(len(bytes) / 3)
		for i, c := range bytes {
			if first <= c && c <= last {
				bytes[i] ^= 0x20
			}
		}
		return returnString(t, bytes)
	}
}

func reverse(t *rt.Thread) int {
	bytes := []byte(t.StringArg(1))
	t.Charge(len(bytes) / 5)
	slices.Reverse(bytes)
	return returnString(t, bytes)
}

func repeat(t *rt.Thread) int {
	s, count, separator := t.StringArg(1), t.IntArg(2), t.OptionalStringArg(3, "")
	unit := int64(len(s) + len(separator))
	if count <= 0 || unit == 0 {
		return t.Return(rt.String(""))
	}
	size := int(min(count, math.MaxInt64/unit)*unit) - len(separator)
	if count == 1 {
		return returnString(t, s)
	}
	t.AllocateString(size)
	return t.Return(rt.String(strings.Repeat(s+separator, int(count))[:size]))
}
