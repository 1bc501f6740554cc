package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// isGap reports whether r shows as an empty space. Unicode counts some such characters as letters or symbols.
func isGap(r rune) bool {
	switch r {
	case '\u115f', '\u1160', '\u3164', '\uffa0': // Hangul fillers
		return true
	case '\u2800', '\ufffc': // the blank braille pattern, and the placeholder for an object
		return true
	case '\U00013441', '\U00013442', '\U0001d159': // blank hieroglyphs, and the null notehead
		return true
	}
	return unicode.IsSpace(r)
}

// isBlank reports whether r draws nothing.
func isBlank(r rune) bool {
	if isGap(r) || unicode.IsControl(r) {
		return true
	}
	return r >= utf8.RuneSelf &&
		unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// IsVisible reports whether s has a character that is neither blank nor a mark, such as an accent.
func IsVisible(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return !isBlank(r) && !unicode.IsMark(r) })
}

// WithoutPadding returns the visible words of s, with one space between them.
func WithoutPadding(s string) string {
	words := strings.FieldsFunc(s, isGap)
	words = slices.DeleteFunc(words, func(word string) bool { return !IsVisible(word) })
	return strings.Join(words, " ")
}

// NameKeys returns up to three keys for a name. Names that share a key are easily taken for each other: they differ
// only in letter case, spaces, invisible characters, Unicode's variant forms, or common look-alike letters.
// Accents and other marks count, since in many scripts they are what tells two names apart.
//
// One key cannot do, because "I" is both the capital of "i" and a look-alike of "l", and "Ali" is not "All".
func NameKeys(name string) []string {
	plain := strings.Map(dropBlank, norm.NFKD.String(name))
	latin := strings.Map(latinLookAlike, plain)

	// An "I" may also stand for an "l". A first "I" is read as a capital, so that Ian and Lan stay apart.
	rest := strings.TrimPrefix(latin, "I")
	withL := latin[:len(latin)-len(rest)] + strings.ReplaceAll(rest, "I", "l")

	keys := slices.Compact([]string{plain, latin, withL})
	for n, key := range keys {
		keys[n] = cases.Fold().String(key)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func dropBlank(r rune) rune {
	if isBlank(r) {
		return -1
	}
	return r
}

// lookAlikes has the characters that most fonts draw like a Latin letter, with that letter.
var lookAlikes = map[rune]rune{
	// Latin letters and digits
	'1': 'l', '|': 'l', '0': 'O', 'ı': 'i', 'ɑ': 'a', 'ɡ': 'g',
	// Cyrillic
	'А': 'A', 'В': 'B', 'С': 'C', 'Е': 'E', 'Н': 'H', 'І': 'I', 'Ј': 'J', 'К': 'K', 'М': 'M', 'О': 'O', 'Р': 'P',
	'Ѕ': 'S', 'Т': 'T', 'Х': 'X', 'У': 'Y', 'Ү': 'Y', 'Ӏ': 'l', 'а': 'a', 'с': 'c', 'ԁ': 'd', 'е': 'e', 'һ': 'h',
	'і': 'i', 'ј': 'j', 'ӏ': 'l', 'о': 'o', 'р': 'p', 'ԛ': 'q', 'ѕ': 's', 'ѵ': 'v', 'ԝ': 'w', 'х': 'x', 'у': 'y',
	// Greek
	'Α': 'A', 'Β': 'B', 'Ε': 'E', 'Η': 'H', 'Ι': 'I', 'Κ': 'K', 'Μ': 'M', 'Ν': 'N', 'Ο': 'O', 'Ρ': 'P', 'Τ': 'T',
	'Χ': 'X', 'Υ': 'Y', 'Ζ': 'Z', 'α': 'a', 'ι': 'i', 'ο': 'o', 'ρ': 'p', 'υ': 'u', 'ν': 'v',
}

func latinLookAlike(r rune) rune {
	if latin, found := lookAlikes[r]; found {
		return latin
	}
	return r
}
