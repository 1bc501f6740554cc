package runtime

import (
	"strconv"

	"github.com/readyroom/readyroom/internal/lua/number"
)

// fromNumber returns the value of a parsed numeral.
func fromNumber(n number.Number) Value {
	if n.IsFloat {
		return Float(n.Float)
	}
	return Int(n.Int)
}

// ToNumber converts a number or a numeric string to an integer or a float. No budget is charged for the
// conversion, so it refuses strings of over 200 bytes.
func ToNumber(v Value) (Value, bool) {
	const maxNumeral = 200
	if _, isNumber := asFloat(v); isNumber {
		return v, true
	}
	if text, isText := v.Text(); isText && len(text) <= maxNumeral {
		return parseNumber(text)
	}
	return Nil, false
}

// coerceNumber is like the function ToNumber, but takes text of any length and charges for it.
func (t *Thread) coerceNumber(v Value) (Value, bool) {
	text, isText := v.Text()
	if !isText {
		return ToNumber(v)
	}
	const parseCost, digitsPerInstruction = 10, 4
	t.Charge(parseCost + len(text)/digitsPerInstruction)
	v, ok := parseNumber(text)
	if f, isFloat := v.Float(); isFloat {
		t.Charge(number.ParseCost(text, f))
	}
	return v, ok
}

func parseNumber(text string) (Value, bool) {
	if n, ok := number.Parse(text); ok {
		return fromNumber(n), true
	}
	return Nil, false
}

// ToFloat converts a number or a numeric string to a float64.
func ToFloat(v Value) (float64, bool) {
	n, _ := ToNumber(v)
	return asFloat(n)
}

func asFloat(v Value) (float64, bool) {
	if n, isInt := v.Int(); isInt {
		return float64(n), true
	}
	return v.Float()
}

// ToInt converts a number or a numeric string that has an exact integer value.
func ToInt(v Value) (int64, bool) {
	n, _ := ToNumber(v)
	return asInt(n)
}

func asInt(v Value) (int64, bool) {
	if f, isFloat := v.Float(); isFloat {
		return number.ToInt(f)
	}
	return v.Int()
}

// AsString returns the text of a string, or of a number as `tostring` shows it. Value.Text accepts only
// strings.
func AsString(v Value) (string, bool) {
	if text, isText := v.ref.(*string); isText {
		return *text, true
	}
	return numeralOf(v)
}

func numeralOf(v Value) (string, bool) {
	var buffer [32]byte
	numeral, isNumber := appendNumeral(buffer[:0], v)
	return string(numeral), isNumber
}

func appendNumeral(to []byte, v Value) (result []byte, isNumber bool) {
	if n, isInt := v.Int(); isInt {
		return strconv.AppendInt(to, n, 10), true
	}
	if f, isFloat := v.Float(); isFloat {
		return number.AppendFloat(to, f), true
	}
	return to, false
}
