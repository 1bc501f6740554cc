package lualib

import (
	"math"
	"strings"

	"github.com/readyroom/readyroom/internal/lua/number"
	rt "github.com/readyroom/readyroom/runtime"
)

type fieldKind int

const (
	noField fieldKind = iota // alignment or a setting
	padByte
	signed
	unsigned
	floating
	fixedText
	countedText
	terminatedText
)

const (
	maxIntegerSize = 16
	nativeAlign    = 8
)

// layout reads the format of string.pack and its kin.
type layout struct {
	t         *rt.Thread
	rest      string
	bigEndian bool
	maxAlign  int
}

type packedField struct {
	kind          fieldKind
	size, padding int
}

func layoutArg(t *rt.Thread) *layout { return &layout{t: t, rest: t.StringArg(1), maxAlign: 1} }

func (l *layout) number(fallback int) int {
	if l.rest == "" || number.Digit(l.rest[0]) > 9 {
		return fallback
	}
	n := 0
	for l.rest != "" && number.Digit(l.rest[0]) <= 9 && n <= (math.MaxInt32-9)/10 {
		n, l.rest = n*10+number.Digit(l.rest[0]), l.rest[1:]
	}
	return n
}

func (l *layout) integerSize(fallback int) int {
	size := l.number(fallback)
	if size < 1 || size > maxIntegerSize {
		l.t.Raise("integral size (%d) out of limits [1,%d]", size, maxIntegerSize)
	}
	return size
}

func (l *layout) option() (fieldKind, int) {
	letter := l.rest[0]
	l.rest = l.rest[1:]
	l.t.Charge(2)
	integer := signed
	if letter < 'a' {
		integer = unsigned
	}
	switch letter {
	case 'b', 'B':
		return integer, 1
	case 'h', 'H':
		return integer, 2
	case 'i', 'I':
		return integer, l.integerSize(4)
	case 'l', 'L', 'j', 'J', 'T':
		return integer, 8
	case 'f':
		return floating, 4
	case 'd', 'n':
		return floating, 8
	case 's':
		return countedText, l.integerSize(8)
	case 'z':
		return terminatedText, 0
	case 'x':
		return padByte, 1
	case 'c':
		size := l.number(-1)
		if size < 0 {
			l.t.Raise("missing size for format option 'c'")
		}
		return fixedText, size
	case '<', '=', '>':
		l.bigEndian = letter == '>'
	case '!':
		l.maxAlign = l.integerSize(nativeAlign)
	case ' ', 'X':
	default:
		l.t.Raise("invalid format option '%c'", letter)
	}
	return noField, 0
}

// next reads one option, for a field that would start at offset.
func (l *layout) next(offset int) (f packedField) {
	alignOnly := l.rest[0] == 'X'
	f.kind, f.size = l.option()
	align := f.size
	if alignOnly {
		var model fieldKind
		if l.rest != "" {
			model, align = l.option()
		}
		if model == fixedText || align == 0 {
			l.t.ArgError(1, "invalid next option for option 'X'")
		}
	}
	align = min(align, l.maxAlign)
	if align > 1 && f.kind != fixedText {
		if align&(align-1) != 0 {
			l.t.ArgError(1, "format asks for alignment not power of 2")
		}
		f.padding = -offset & (align - 1)
	}
	return f
}

// place gives where the byte of a given significance stands in a field.
func (l *layout) place(significance, size int) int {
	if l.bigEndian {
		return size - 1 - significance
	}
	return significance
}

func (l *layout) appendInteger(out []byte, n int64, size int, isSigned bool) []byte {
	out = append(out, make([]byte, size)...)
	for i := range size {
		if i < 8 || isSigned {
			out[len(out)-size+l.place(i, size)] = byte(n >> (8 * i))
		}
	}
	return out
}

func (l *layout) integer(bytes string, isSigned bool) (n int64) {
	size := len(bytes)
	for i := range min(size, 8) {
		n |= int64(bytes[l.place(i, size)]) << (8 * i)
	}
	if unused := 64 - 8*size; unused > 0 && isSigned {
		return n << unused >> unused
	}
	var extension byte
	if isSigned && n < 0 {
		extension = 0xFF
	}
	for i := 8; i < size; i++ {
		if bytes[l.place(i, size)] != extension {
			l.t.Raise("%d-byte integer does not fit into Lua Integer", size)
		}
	}
	return n
}

func pack(t *rt.Thread) int {
	var out []byte
	for l, arg := layoutArg(t), 1; l.rest != ""; {
		f := l.next(len(out))
		t.CheckResult(len(out) + f.padding + f.size)
		out = append(out, make([]byte, f.padding)...)
		if f.kind == padByte {
			out = append(out, 0)
		} else if f.kind != noField {
			arg++
			out = l.appendField(out, f, arg)
		}
	}
	return returnString(t, out)
}

func (l *layout) appendField(out []byte, f packedField, arg int) []byte {
	t, bits := l.t, 8*f.size
	check := func(ok bool, problem string) {
		if !ok {
			t.ArgError(arg, "%s", problem)
		}
	}
	switch f.kind {
	case signed:
		n := t.IntArg(arg)
		check(n>>(bits-1) == n>>63, "integer overflow")
		return l.appendInteger(out, n, f.size, true)
	case unsigned:
		n := t.IntArg(arg)
		check(uint64(n)>>bits == 0, "unsigned overflow")
		return l.appendInteger(out, n, f.size, false)
	case floating:
		if f.size == 4 {
			return l.appendInteger(out, int64(math.Float32bits(float32(t.FloatArg(arg)))), 4, false)
		}
		return l.appendInteger(out, int64(math.Float64bits(t.FloatArg(arg))), 8, false)
	}
	s := t.StringArg(arg)
	switch f.kind {
	case fixedText:
		check(len(s) <= f.size, "string longer than given size")
		return append(append(out, s...), make([]byte, f.size-len(s))...)
	case countedText:
		check(len(s)>>bits == 0, "string length does not fit in given size")
		return append(l.appendInteger(out, int64(len(s)), f.size, false), s...)
	default:
		check(!strings.Contains(s, "\x00"), "string contains zeros")
		return append(append(out, s...), 0)
	}
}

func packSize(t *rt.Thread) int {
	total := 0
	for l := layoutArg(t); l.rest != ""; {
		f := l.next(total)
		if f.kind == countedText || f.kind == terminatedText {
			t.ArgError(1, "variable-length format")
		}
		total += f.padding + f.size
		if total > math.MaxInt32 {
			t.ArgError(1, "format result too large")
		}
	}
	return t.Return(rt.Int(total))
}

func unpack(t *rt.Thread) int {
	l, data := layoutArg(t), t.StringArg(2)
	offset := startArg(t, data)
	if offset > len(data) {
		t.ArgError(3, "initial position out of string")
	}
	take := func(size int) string {
		if size < 0 || size > len(data)-offset {
			t.ArgError(2, "data string too short")
		}
		offset += size
		return data[offset-size : offset]
	}
	text := func(size int) rt.Value {
		take(size)
		return substring(t, data, offset-size, offset)
	}
	for l.rest != "" {
		f := l.next(offset)
		take(f.padding)
		switch f.kind {
		case signed, unsigned:
			t.Push(rt.Int(l.integer(take(f.size), f.kind == signed)))
		case floating:
			if bits := uint64(l.integer(take(f.size), false)); f.size == 4 {
				t.Push(rt.Float(float64(math.Float32frombits(uint32(bits)))))
			} else {
				t.Push(rt.Float(math.Float64frombits(bits)))
			}
		case fixedText:
			t.Push(text(f.size))
		case countedText:
			t.Push(text(int(l.integer(take(f.size), false))))
		case terminatedText:
			length := strings.IndexByte(data[offset:], 0)
			if length < 0 {
				t.ArgError(2, "unfinished string for format 'z'")
			}
			t.Push(text(length))
			take(1)
		default:
			take(f.size)
		}
	}
	t.Push(rt.Int(offset + 1))
	return len(t.Args()) - t.ArgCount()
}
