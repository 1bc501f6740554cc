package pattern

// classRanges lists the bytes of each class, as pairs of a first and a last byte.
var classRanges = map[byte]string{
	'a': "azAZ",
	'c': "\x00\x1f\x7f\x7f",
	'd': "09",
	'g': "!~",
	'l': "az",
	'p': "!/:@[`{~",
	's': "\t\r  ",
	'u': "AZ",
	'w': "azAZ09",
	'x': "09afAF",
	'z': "\x00\x00", // The manual has dropped %z, but Lua 5.4 and many libraries keep it.
}

// classes has, for each byte, a bit for each lower-case class letter that it is in.
var classes = func() (table [256]uint32) {
	for letter, ranges := range classRanges {
		for ; ranges != ""; ranges = ranges[2:] {
			for c := ranges[0]; c <= ranges[1]; c++ {
				table[c] |= 1 << (letter - 'a')
			}
		}
	}
	return table
}()

// classLetters has the bit of each letter that names a class. Between them,
// these six bytes are in every class.
var classLetters = classes[0] | classes['\t'] | classes['0'] | classes['a'] | classes['A'] | classes['!']

// inClass reports whether c matches '%' followed by letter.
func inClass(letter, c byte) bool {
	lower := letter | 0x20
	bit := uint32(1) << (lower - 'a') // zero unless lower is a letter or just past 'z'
	if classLetters&bit == 0 {
		return letter == c
	}
	return (classes[c]&bit != 0) == (letter == lower)
}

// inSet reports whether c is in a set, given without its brackets.
func inSet(set string, c byte) bool {
	wanted := set[0] != '^'
	if !wanted {
		set = set[1:]
	}
	for i := 0; i < len(set); i++ {
		var in bool
		switch {
		case set[i] == '%':
			i++
			in = inClass(byteAt(set, i), c)
		case i+2 < len(set) && set[i+1] == '-':
			in = set[i] <= c && c <= set[i+2]
			i += 2
		default:
			in = set[i] == c
		}
		if in {
			return wanted
		}
	}
	return !wanted
}
