// Package number holds Lua 5.4's rules for integers and floats: reading,
// printing, and the arithmetic that Go defines differently.
package number

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
	"sync"
)

// Number is an integer or, when IsFloat is set, a float.
type Number struct {
	Int     int64
	Float   float64
	IsFloat bool
}

// Spaces are the bytes that Lua ignores around a numeral.
const Spaces = " \t\n\v\f\r"

// Parse reads a numeral with an optional sign and surrounding spaces. A decimal
// integer that overflows becomes a float; a hexadecimal one wraps around.
func Parse(s string) (Number, bool) {
	const longestSafeInteger = 18 // So many digits cannot overflow.
	if len(s) <= longestSafeInteger {
		if n, ok := ParseDigits(s, 10, false); ok {
			return Number{Int: n}, true
		}
	}
	s = strings.Trim(s, Spaces)
	digits, negative := CutSign(s)
	if digits == "" || (digits[0] != '.' && Digit(digits[0]) > 9) || strings.Contains(digits, "_") {
		return Number{}, false
	}
	if len(digits) > 2 && digits[0] == '0' && digits[1]|0x20 == 'x' {
		if n, ok := ParseDigits(digits[2:], 16, negative); ok {
			return Number{Int: n}, true
		}
		if !strings.ContainsAny(digits, "pP") {
			s += "p0" // Go requires the exponent that Lua leaves optional.
		}
	} else if !strings.ContainsAny(digits, ".eE") {
		if n, err := strconv.ParseInt(s, 10, 64); err == nil {
			return Number{Int: n}, true
		}
	}
	f, err := strconv.ParseFloat(s, 64)
	return Number{Float: f, IsFloat: true}, err == nil || errors.Is(err, strconv.ErrRange)
}

// CutSign removes one leading sign.
func CutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// ParseDigits reads bare digits in a base up to 36, wrapping on overflow.
func ParseDigits(digits string, base int, negative bool) (int64, bool) {
	var n int64
	for i := range len(digits) {
		d := Digit(digits[i])
		if d >= base {
			return 0, false
		}
		n = n*int64(base) + int64(d)
	}
	if negative {
		n = -n
	}
	return n, digits != ""
}

// Digit returns the value of a digit or letter, and 36 for any other byte.
func Digit(c byte) int {
	switch lower := c | 0x20; {
	case '0' <= c && c <= '9':
		return int(c - '0')
	case 'a' <= lower && lower <= 'z':
		return int(lower-'a') + 10
	}
	return 36
}

// AppendFloat appends f as `tostring` shows it.
func AppendFloat(dst []byte, f float64) []byte {
	if name := NonFinite(f); name != "" {
		return append(dst, name...)
	}
	start := len(dst)
	return KeepFloat(strconv.AppendFloat(dst, f, 'g', 14, 64), start)
}

// KeepFloat adds ".0" when the numeral at dst[start:] would read back as an integer.
func KeepFloat(dst []byte, start int) []byte {
	if bytes.ContainsAny(dst[start:], ".e") {
		return dst
	}
	return append(dst, ".0"...)
}

// NonFinite returns C's name for an infinity or NaN, and "" for any other float.
func NonFinite(f float64) string {
	switch {
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case !math.IsNaN(f):
		return ""
	case math.Signbit(f):
		return "-nan"
	}
	return "nan"
}

// ToInt converts a float that has an exact integer value.
func ToInt(f float64) (int64, bool) {
	if f >= -0x1p63 && f < 0x1p63 {
		n := int64(f)
		return n, float64(n) == f
	}
	return 0, false
}

// FloorDiv divides, rounding towards minus infinity. b must not be zero.
func FloorDiv(a, b int64) int64 {
	q := a / b
	if a%b != 0 && (a < 0) != (b < 0) {
		q--
	}
	return q
}

// Mod returns the remainder with the sign of b, which must not be zero.
func Mod(a, b int64) int64 {
	r := a % b
	if r != 0 && (r < 0) != (b < 0) {
		r += b
	}
	return r
}

// FloatMod returns the remainder with the sign of b.
func FloatMod(a, b float64) float64 {
	r := Fmod(a, b)
	if r != 0 && (r < 0) != (b < 0) {
		r += b
	}
	return r
}

// Fmod returns the same as math.Mod, which loops once per bit of the quotient. It is faster while the
// quotient is a small integer, because one fused multiply-add is then exact.
func Fmod(a, b float64) float64 {
	x, y := math.Abs(a), math.Abs(b)
	if q := math.Trunc(x / y); q < 0x1p52 {
		if r := math.FMA(-q, y, x); r >= 0 && r < y {
			return math.Copysign(r, a)
		}
	}
	return math.Mod(a, b)
}

// ShiftLeft shifts logically; a negative n shifts right.
func ShiftLeft(a, n int64) int64 {
	if n < 0 {
		return int64(uint64(a) >> uint64(-n))
	}
	return int64(uint64(a) << uint64(n))
}

// Compare orders an integer and a float exactly, as -1, 0 or 1. It reports
// false when f is NaN.
func Compare(i int64, f float64) (int, bool) {
	floor := math.Floor(f)
	switch {
	case math.IsNaN(f):
		return 0, false
	case f >= 0x1p63:
		return -1, true
	case f < -0x1p63, i > int64(floor):
		return 1, true
	case i < int64(floor), floor < f:
		return -1, true
	}
	return 0, true
}

// AppendUTF8 encodes a code point of up to 31 bits, as Lua does. Go's encoder
// stops at U+10FFFF and replaces surrogates.
func AppendUTF8(dst []byte, code uint32) []byte {
	if code < 0x80 {
		return append(dst, byte(code))
	}
	trailing := 1
	for code>>(6*trailing) >= 0x40>>trailing {
		trailing++
	}
	dst = append(dst, byte(uint(0xFF80)>>trailing)|byte(code>>(6*trailing)))
	for i := trailing - 1; i >= 0; i-- {
		dst = append(dst, 0x80|byte(code>>(6*i))&0x3F)
	}
	return dst
}

// Pow is like math.Pow, but exact for powers of ten. math.Pow multiplies its way up and gathers rounding
// errors, whereas 10^100 must equal 1e100.
func Pow(base, exponent float64) float64 {
	if exponent == 2 {
		return base * base
	}
	const maxExactPower = 22 // A float holds each power of ten up to this one exactly.
	size := math.Abs(exponent)
	if base == 10 && exponent == math.Trunc(exponent) && size > maxExactPower && size <= maxPowerOfTen {
		return powersOfTen()[int(exponent)+maxPowerOfTen]
	}
	return math.Pow(base, exponent)
}

const maxPowerOfTen = 324

var powersOfTen = sync.OnceValue(func() []float64 {
	powers := make([]float64, 2*maxPowerOfTen+1)
	for i := range powers {
		powers[i], _ = strconv.ParseFloat("1e"+strconv.Itoa(i-maxPowerOfTen), 64)
	}
	return powers
})
