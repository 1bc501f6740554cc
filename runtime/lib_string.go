package runtime

import (
	"math"
	"math/bits"
	"slices"
	"strings"
)

func openString(library *Library) {
	library.setStringArithmetic()
	define(library, "string.", functions{
		"byte":     stringByte,
		"char":     stringChar,
		"find":     stringFind,
		"format":   stringFormat,
		"gmatch":   stringGmatch,
		"gsub":     stringGsub,
		"len":      func(t *Thread) int { return t.Return(Int(len(t.StringArg(1)))) },
		"lower":    changeCase('A', 'Z'),
		"match":    stringMatch,
		"pack":     stringPack,
		"packsize": stringPackSize,
		"rep":      stringRep,
		"reverse":  stringReverse,
		"sub":      stringSub,
		"unpack":   stringUnpack,
		"upper":    changeCase('a', 'z'),
	})
}

// sliceBounds turns Lua's inclusive positions into slice bounds inside s.
func sliceBounds(s string, first, last int64) (start, end int) {
	end = int(min(fromStart(last, len(s)), int64(len(s))))
	position := max(fromStart(first, len(s)), 1)
	return int(min(position-1, int64(end))), end
}

func stringSub(t *Thread) int {
	s := t.StringArg(1)
	start, end := sliceBounds(s, t.IntArg(2), t.OptionalIntArg(3, -1))
	return t.Return(substring(t, s, start, end))
}

func stringByte(t *Thread) int {
	s := t.StringArg(1)
	first := t.OptionalIntArg(2, 1)
	start, end := sliceBounds(s, first, t.OptionalIntArg(3, first))
	checkRoom(t, uint64(end-start), "string slice too long")
	for i := start; i < end; i++ {
		t.Push(Int(s[i]))
	}
	return end - start
}

func stringChar(t *Thread) int {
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
func changeCase(first, last byte) GoFunction {
	return func(t *Thread) int {
		bytes := []byte(t.StringArg(1))
		const lettersPerInstruction = 3
		t.Charge(len(bytes) / lettersPerInstruction)
		for i, c := range bytes {
			if first <= c && c <= last {
				bytes[i] ^= caseBit
			}
		}
		return returnString(t, bytes)
	}
}

func stringReverse(t *Thread) int {
	bytes := []byte(t.StringArg(1))
	const reversedPerInstruction = 5
	t.Charge(len(bytes) / reversedPerInstruction)
	slices.Reverse(bytes)
	return returnString(t, bytes)
}

func stringRep(t *Thread) int {
	s := t.StringArg(1)
	count := t.IntArg(2)
	separator := t.OptionalStringArg(3, "")
	unit := int64(len(s) + len(separator))
	if count <= 0 || unit == 0 {
		return t.Return(String(""))
	}
	size := int(min(count, math.MaxInt64/unit)*unit) - len(separator)
	if count == 1 {
		return returnString(t, s)
	}
	t.AllocateString(size)
	return t.Return(String(strings.Repeat(s+separator, int(count))[:size]))
}

// substring returns s[start:end] and charges for it. It copies a small part out, so that the part
// does not keep all of s in memory.
func substring(t *Thread, s string, start, end int) Value {
	const alwaysSharedBytes = 64
	part := s[start:end]
	t.AllocateString(len(part))
	// Sharing ends at each power of two, so that a part of a part cannot shrink without end.
	if len(s) > alwaysSharedBytes && bits.Len(uint(len(part))) < bits.Len(uint(len(s))) {
		part = strings.Clone(part)
	}
	return String(part)
}

// fromStart turns a position that may count from the end of a string into one that counts from its
// start. It returns 0 for any position before the start.
func fromStart(position int64, length int) int64 {
	if position >= 0 {
		return position
	}
	return max(int64(length)+position+1, 0)
}
