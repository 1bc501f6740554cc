package runtime

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/readyroom/readyroom/internal/lua/number"
)

// formatSpec is one conversion of string.format, such as "%-5.2f".
type formatSpec struct {
	flags            string
	width, precision int // precision is -1 when not given
	verb             byte
}

const (
	// formatSpecCost is what one conversion spends, in instructions.
	formatSpecCost = 24
	// maxFormatModifiers is how many bytes of flags, width and precision a conversion may have.
	maxFormatModifiers = 20
	// defaultPrecision is how many decimals a float gets if its conversion does not say.
	defaultPrecision = 6
	// caseBit is the bit by which an ASCII letter in lower case differs from its capital.
	caseBit = 0x20
)

func (c formatSpec) has(flag byte) bool { return strings.IndexByte(c.flags, flag) >= 0 }

func stringFormat(t *Thread) int {
	var initial [128]byte
	out := initial[:0]
	rest := t.StringArg(1)
	arg := 1
	for {
		literal, after, found := strings.Cut(rest, "%")
		out = append(out, literal...)
		if !found {
			return returnString(t, out)
		}
		t.Charge(formatSpecCost)
		if strings.HasPrefix(after, "%") {
			out = append(out, '%')
			rest = after[1:]
			continue
		}
		arg++
		if arg > t.ArgCount() {
			t.ArgError(arg, "no value")
		}
		var c formatSpec
		c, rest = parseFormatSpec(t, after)
		out = c.append(t, out, arg)
		t.CheckResult(len(out))
	}
}

// parseFormatSpec reads what follows a '%', and returns the text after it.
func parseFormatSpec(t *Thread, s string) (c formatSpec, rest string) {
	length := 0
	for length < len(s) && strings.IndexByte("-+ #0123456789.", s[length]) >= 0 {
		length++
	}
	if length > maxFormatModifiers {
		t.Raise("invalid format (too long)")
	}
	spec := s[:min(length+1, len(s))]
	if length < len(s) {
		c.verb = s[length]
	}
	flags := ""
	takesPrecision := true
	switch c.verb {
	case 'c', 'p':
		flags = "-"
		takesPrecision = false
	case 's':
		flags = "-"
	case 'd', 'i':
		flags = "-+ 0"
	case 'u':
		flags = "-0"
	case 'o', 'x', 'X':
		flags = "-#0"
	case 'a', 'A', 'e', 'E', 'f', 'g', 'G':
		flags = "-+ #0"
	case 'q':
		if length > 0 {
			t.Raise("specifier '%%q' cannot have modifiers")
		}
	default:
		t.Raise("invalid conversion '%%%s' to 'format'", spec)
	}
	c.precision = -1
	if length == 0 {
		return c, s[1:]
	}
	sizes := strings.TrimLeft(s[:length], flags)
	c.flags = s[:length-len(sizes)]
	if !strings.HasPrefix(sizes, "0") {
		c.width, sizes = twoDigits(sizes)
	}
	if takesPrecision && strings.HasPrefix(sizes, ".") {
		c.precision, sizes = twoDigits(sizes[1:])
	}
	if sizes != "" {
		t.Raise("invalid conversion specification: '%%%s'", spec)
	}
	return c, s[length+1:]
}

// twoDigits reads a number of up to two digits from the start of s.
func twoDigits(s string) (n int, rest string) {
	for i := 0; i < 2 && s != "" && number.Digit(s[0]) < 10; i++ {
		n = n*10 + number.Digit(s[0])
		s = s[1:]
	}
	return n, s
}

// append appends the argument with the number arg, formatted.
func (c formatSpec) append(t *Thread, out []byte, arg int) []byte {
	switch c.verb {
	case 'c':
		return c.pad(out, "", string([]byte{byte(t.IntArg(arg))}), false)
	case 'p':
		return c.pad(out, "", formatAddress(t, t.Arg(arg)), false)
	case 'q':
		return appendLiteral(t, out, arg)
	case 's':
		s := t.ToString(t.Arg(arg))
		if (c.flags != "" || c.width > 0 || c.precision >= 0) && strings.Contains(s, "\x00") {
			t.ArgError(arg, "string contains zeros")
		}
		if c.precision >= 0 {
			s = s[:min(c.precision, len(s))]
		}
		return c.pad(out, "", s, false)
	case 'd', 'i', 'u', 'o', 'x', 'X':
		return c.appendInteger(out, t.IntArg(arg))
	}
	f := t.FloatArg(arg)
	t.Charge(number.FormatCost(f, c.verb, c.precision))
	return c.appendFloat(out, f)
}

// pad fills prefix and body to the width, with zeros between them if asked and allowed.
func (c formatSpec) pad(out []byte, prefix, body string, zerosAllowed bool) []byte {
	fill := max(c.width-len(prefix)-len(body), 0)
	switch {
	case fill == 0 || c.has('-'):
		return append(append(append(out, prefix...), body...), strings.Repeat(" ", fill)...)
	case zerosAllowed && c.has('0'):
		return append(append(append(out, prefix...), strings.Repeat("0", fill)...), body...)
	}
	return append(append(append(out, strings.Repeat(" ", fill)...), prefix...), body...)
}

func (c formatSpec) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has('+'):
		return "+"
	case c.has(' '):
		return " "
	}
	return ""
}

// inVerbCase returns s in upper case if the verb is a capital, as in %X.
func (c formatSpec) inVerbCase(s string) string {
	if c.verb < 'a' {
		return strings.ToUpper(s)
	}
	return s
}

func (c formatSpec) appendInteger(out []byte, n int64) []byte {
	magnitude := uint64(n)
	base := 10
	prefix := ""
	switch c.verb {
	case 'd', 'i':
		prefix = c.sign(n < 0)
		if n < 0 {
			magnitude = -magnitude
		}
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
		if c.has('#') && n != 0 {
			prefix = "0x"
		}
	}
	digits := strconv.FormatUint(magnitude, base)
	if c.precision == 0 && n == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(c.precision-len(digits), 0)) + digits
	if base == 8 && c.has('#') && !strings.HasPrefix(digits, "0") {
		prefix = "0"
	}
	return c.pad(out, c.inVerbCase(prefix), c.inVerbCase(digits), c.precision < 0)
}

func (c formatSpec) appendFloat(out []byte, f float64) []byte {
	prefix := c.sign(math.Signbit(f))
	verb := c.verb | caseBit
	precision := c.precision
	f = math.Abs(f)
	if name := number.NonFinite(f); name != "" {
		return c.pad(out, prefix, c.inVerbCase(name), false)
	}
	if precision < 0 && verb != 'a' {
		precision = defaultPrecision
	}
	var digits string
	switch {
	case verb == 'a':
		prefix += "0x"
		digits = hexFloat(f, precision, c.has('#'))
	case c.has('#') && verb == 'g':
		digits = fmt.Sprintf("%#.*g", max(precision, 1), f)
	case c.has('#'):
		digits = fmt.Sprintf("%#.*"+string(verb), precision, f)
	default:
		digits = strconv.FormatFloat(f, verb, precision, 64)
	}
	return c.pad(out, c.inVerbCase(prefix), c.inVerbCase(digits), true)
}

// hexFloat returns C's %a of a float that is not negative, without the "0x".
func hexFloat(f float64, precision int, forcePoint bool) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'x', precision, 64)[2:], "p")
	if forcePoint && !strings.Contains(mantissa, ".") {
		mantissa += "."
	}
	power, _ := strconv.Atoi(exponent)
	return fmt.Sprintf("%sp%+d", mantissa, power)
}

func formatAddress(t *Thread, v Value) string {
	switch TypeName(v) {
	case "nil", "boolean", "number":
		return "(null)"
	}
	return fmt.Sprintf("0x%08x", t.vm.address(v))
}

// appendLiteral writes an argument as Lua source, for %q.
func appendLiteral(t *Thread, out []byte, arg int) []byte {
	switch t.Arg(arg).Kind() {
	case StringKind:
		text, _ := t.Arg(arg).Text()
		t.Charge(len(text))
		return appendQuoted(out, text)
	case IntKind:
		n, _ := t.Arg(arg).Int()
		if n == math.MinInt64 {
			return append(out, "0x8000000000000000"...)
		}
	case FloatKind:
		f, _ := t.Arg(arg).Float()
		switch {
		case math.IsNaN(f):
			return append(out, "(0/0)"...)
		case math.IsInf(f, 0):
			return append(out, formatSpec{}.sign(f < 0)+"1e9999"...)
		default:
			return formatSpec{verb: 'a', precision: -1}.appendFloat(out, f)
		}
	case BoolKind, NilKind:
	default:
		t.ArgError(arg, "value has no literal form")
	}
	return append(out, t.Arg(arg).String()...)
}

func appendQuoted(out []byte, s string) []byte {
	out = append(out, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"', c == '\\', c == '\n':
			out = append(out, '\\', c)
		case c >= ' ' && c != 0x7F:
			out = append(out, c)
		case i+1 < len(s) && number.Digit(s[i+1]) < 10:
			out = fmt.Appendf(out, `\%03d`, c)
		default:
			out = strconv.AppendInt(append(out, '\\'), int64(c), 10)
		}
	}
	return append(out, '"')
}
