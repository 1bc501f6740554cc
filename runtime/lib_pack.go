package runtime

import (
	"math"
	"strings"

	"github.com/readyroom/readyroom/internal/lua/number"
)

// packKind is what one option of a pack format stands for.
type packKind int

const (
	packNothing packKind = iota // alignment or a setting
	packPadding
	packSigned
	packUnsigned
	packFloat
	packFixedText
	packCountedText
	packTerminatedText
)

const (
	maxIntegerSize = 16
	nativeAlign    = 8
)

// packFormat reads the format of string.pack, string.packsize and string.unpack.
type packFormat struct {
	t         *Thread
	rest      string
	bigEndian bool
	maxAlign  int
}

// packedField is one option of a format, with the bytes of padding that align it.
type packedField struct {
	kind          packKind
	size, padding int
}

func packFormatArg(t *Thread) *packFormat {
	return &packFormat{t: t, rest: t.StringArg(1), maxAlign: 1}
}

// number reads the digits after an option, or returns fallback if there are none.
func (l *packFormat) number(fallback int) int {
	if l.rest == "" || number.Digit(l.rest[0]) > 9 {
		return fallback
	}
	n := 0
	for l.rest != "" && number.Digit(l.rest[0]) <= 9 && n <= (math.MaxInt32-9)/10 {
		n = n*10 + number.Digit(l.rest[0])
		l.rest = l.rest[1:]
	}
	return n
}

func (l *packFormat) integerSize(fallback int) int {
	size := l.number(fallback)
	if size < 1 || size > maxIntegerSize {
		l.t.Raise("integral size (%d) out of limits [1,%d]", size, maxIntegerSize)
	}
	return size
}

// option reads one option, and returns its kind and its size in bytes.
func (l *packFormat) option() (packKind, int) {
	letter := l.rest[0]
	l.rest = l.rest[1:]
	l.t.Charge(2)
	integer := packSigned
	if letter < 'a' {
		integer = packUnsigned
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
		return packFloat, 4
	case 'd', 'n':
		return packFloat, 8
	case 's':
		return packCountedText, l.integerSize(8)
	case 'z':
		return packTerminatedText, 0
	case 'x':
		return packPadding, 1
	case 'c':
		size := l.number(-1)
		if size < 0 {
			l.t.Raise("missing size for format option 'c'")
		}
		return packFixedText, size
	case '<', '=', '>':
		l.bigEndian = letter == '>'
	case '!':
		l.maxAlign = l.integerSize(nativeAlign)
	case ' ', 'X':
	default:
		l.t.Raise("invalid format option '%c'", letter)
	}
	return packNothing, 0
}

// next reads one option, for a field that would start at offset.
func (l *packFormat) next(offset int) (f packedField) {
	alignOnly := l.rest[0] == 'X'
	f.kind, f.size = l.option()
	align := f.size
	if alignOnly {
		var model packKind
		if l.rest != "" {
			model, align = l.option()
		}
		if model == packFixedText || align == 0 {
			l.t.ArgError(1, "invalid next option for option 'X'")
		}
	}
	align = min(align, l.maxAlign)
	if align > 1 && f.kind != packFixedText {
		if align&(align-1) != 0 {
			l.t.ArgError(1, "format asks for alignment not power of 2")
		}
		f.padding = -offset & (align - 1)
	}
	return f
}

// place returns where the byte of a given significance stands in a field.
func (l *packFormat) place(significance, size int) int {
	if l.bigEndian {
		return size - 1 - significance
	}
	return significance
}

func (l *packFormat) appendInteger(out []byte, n int64, size int, isSigned bool) []byte {
	out = append(out, make([]byte, size)...)
	for i := range size {
		if i < 8 || isSigned {
			out[len(out)-size+l.place(i, size)] = byte(n >> (8 * i))
		}
	}
	return out
}

// integer decodes an integer of len(bytes) bytes, and raises an error if it does not fit in 64 bits.
func (l *packFormat) integer(bytes string, isSigned bool) (n int64) {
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

func stringPack(t *Thread) int {
	var out []byte
	l := packFormatArg(t)
	arg := 1
	for l.rest != "" {
		f := l.next(len(out))
		t.CheckResult(len(out) + f.padding + f.size)
		out = append(out, make([]byte, f.padding)...)
		if f.kind == packPadding {
			out = append(out, 0)
		} else if f.kind != packNothing {
			arg++
			out = l.appendField(out, f, arg)
		}
	}
	return returnString(t, out)
}

func (l *packFormat) appendField(out []byte, f packedField, arg int) []byte {
	t := l.t
	bits := 8 * f.size
	check := func(ok bool, problem string) {
		if !ok {
			t.ArgError(arg, "%s", problem)
		}
	}
	switch f.kind {
	case packSigned:
		n := t.IntArg(arg)
		check(n>>(bits-1) == n>>63, "integer overflow")
		return l.appendInteger(out, n, f.size, true)
	case packUnsigned:
		n := t.IntArg(arg)
		check(uint64(n)>>bits == 0, "unsigned overflow")
		return l.appendInteger(out, n, f.size, false)
	case packFloat:
		if f.size == 4 {
			return l.appendInteger(out, int64(math.Float32bits(float32(t.FloatArg(arg)))), 4, false)
		}
		return l.appendInteger(out, int64(math.Float64bits(t.FloatArg(arg))), 8, false)
	}
	s := t.StringArg(arg)
	switch f.kind {
	case packFixedText:
		check(len(s) <= f.size, "string longer than given size")
		return append(append(out, s...), make([]byte, f.size-len(s))...)
	case packCountedText:
		check(len(s)>>bits == 0, "string length does not fit in given size")
		return append(l.appendInteger(out, int64(len(s)), f.size, false), s...)
	default:
		check(!strings.Contains(s, "\x00"), "string contains zeros")
		return append(append(out, s...), 0)
	}
}

func stringPackSize(t *Thread) int {
	total := 0
	l := packFormatArg(t)
	for l.rest != "" {
		f := l.next(total)
		if f.kind == packCountedText || f.kind == packTerminatedText {
			t.ArgError(1, "variable-length format")
		}
		total += f.padding + f.size
		if total > math.MaxInt32 {
			t.ArgError(1, "format result too large")
		}
	}
	return t.Return(Int(total))
}

func stringUnpack(t *Thread) int {
	l := packFormatArg(t)
	data := t.StringArg(2)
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
	text := func(size int) Value {
		take(size)
		return substring(t, data, offset-size, offset)
	}
	for l.rest != "" {
		f := l.next(offset)
		take(f.padding)
		switch f.kind {
		case packSigned, packUnsigned:
			t.Push(Int(l.integer(take(f.size), f.kind == packSigned)))
		case packFloat:
			bits := uint64(l.integer(take(f.size), false))
			if f.size == 4 {
				t.Push(Float(float64(math.Float32frombits(uint32(bits)))))
			} else {
				t.Push(Float(math.Float64frombits(bits)))
			}
		case packFixedText:
			t.Push(text(f.size))
		case packCountedText:
			t.Push(text(int(l.integer(take(f.size), false))))
		case packTerminatedText:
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
	t.Push(Int(offset + 1))
	return len(t.Args()) - t.ArgCount()
}
