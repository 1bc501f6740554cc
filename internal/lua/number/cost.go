package number

import (
	"math"
	"strings"
)

// Most floats are read, printed and divided in a few instructions' time. The
// rest take long arithmetic, a thousand times slower. These functions return that
// extra time, in instructions.

// ParseCost returns the extra cost of having read a numeral as f.
func ParseCost(numeral string, f float64) int {
	const (
		longestShortNumeral = 24
		smallestNormal      = 0x1p-1022
		widestExponent      = 1074
	)
	_, exponent := math.Frexp(f)
	switch {
	case math.IsInf(f, 0), math.Abs(f) < smallestNormal && strings.ContainsAny(numeral, "123456789"):
		return 3 * widestExponent
	case len(numeral) > longestShortNumeral:
		return max(exponent, -exponent) + 3*len(numeral)
	}
	return 0
}

// FormatCost returns the extra cost of printing f with a verb and precision of strconv.FormatFloat.
func FormatCost(f float64, verb byte, precision int) int {
	const shortDigits = 17
	_, exponent := math.Frexp(f)
	digits := precision
	if verb == 'f' {
		digits += exponent / 3
	}
	if digits <= shortDigits {
		return 0
	}
	return 2*max(exponent, -exponent) + precision
}

// ModCost returns the extra cost of Fmod or FloatMod.
func ModCost(a, b float64) int {
	if math.Abs(a) <= 0x1p52*math.Abs(b) {
		return 0
	}
	_, high := math.Frexp(a)
	_, low := math.Frexp(b)
	return 2 * max(high-low, 0)
}

// PowCost returns the extra cost of Pow, which is none for a square.
func PowCost(exponent float64) int {
	if exponent == 2 {
		return 0
	}
	return 10
}
