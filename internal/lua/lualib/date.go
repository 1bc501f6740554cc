package lualib

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	rt "github.com/readyroom/readyroom/runtime"
)

// dateLayouts has Go's layout for each conversion of C's strftime that has one. Names are those of the C locale.
var dateLayouts = map[byte]string{
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'B': "January", 'c': time.ANSIC, 'd': "02", 'D': "01/02/06",
	'e': "_2", 'F': time.DateOnly, 'h': "Jan", 'H': "15", 'I': "03", 'j': "002", 'm': "01", 'M': "04",
	'n': "\n", 'p': "PM", 'r': "03:04:05 PM", 'R': "15:04", 'S': "05", 't': "\t", 'T': time.TimeOnly,
	'x': "01/02/06", 'X': time.TimeOnly, 'y': "06", 'z': "-0700", 'Z': "MST", '%': "%",
}

// dateModifiers lists the conversions that may follow E and O. Neither changes anything in the C locale.
var dateModifiers = map[byte]string{'E': "cCxXyY", 'O': "deHImMSuUVwWy"}

// formatDate is C's strftime, for the format that is os.date's first argument.
func formatDate(t *rt.Thread, format string, at time.Time) []byte {
	t.ChargeBytes(len(format))
	var out []byte
	for {
		literal, conversion, found := strings.Cut(format, "%")
		out = append(out, literal...)
		if !found {
			return out
		}
		const conversionCost = 32
		t.Charge(conversionCost)
		t.CheckResult(len(out))
		format = conversion
		if len(format) > 1 && strings.IndexByte(dateModifiers[format[0]], format[1]) >= 0 {
			format = format[1:]
		}
		part, known := convertDate(format, at)
		if !known {
			t.ArgError(1, "invalid conversion specifier '%%%s'", conversion)
		}
		out = append(out, part...)
		format = format[1:]
	}
}

// convertDate carries out the conversion whose letter begins format.
func convertDate(format string, at time.Time) (text string, known bool) {
	if format == "" {
		return "", false
	}
	if layout, found := dateLayouts[format[0]]; found {
		return at.Format(layout), true
	}
	isoYear, isoWeek := at.ISOWeek()
	sinceSunday := int(at.Weekday())
	sinceMonday := (sinceSunday + 6) % 7
	switch format[0] {
	case 'C':
		return twoFigures(at.Year() / 100), true
	case 'g':
		return twoFigures(isoYear % 100), true
	case 'G':
		return strconv.Itoa(isoYear), true
	case 'u':
		return strconv.Itoa(sinceMonday + 1), true
	case 'U':
		return twoFigures((at.YearDay() + 6 - sinceSunday) / 7), true
	case 'V':
		return twoFigures(isoWeek), true
	case 'w':
		return strconv.Itoa(sinceSunday), true
	case 'W':
		return twoFigures((at.YearDay() + 6 - sinceMonday) / 7), true
	case 'Y':
		return strconv.Itoa(at.Year()), true
	}
	return "", false
}

func twoFigures(n int) string { return fmt.Sprintf("%02d", n) }
