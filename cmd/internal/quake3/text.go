package quake3

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxLineBytes is what a client shows of a line of chat, after the engine's "console_tell: ".
const maxLineBytes = 135

var colourCode = regexp.MustCompile(`\^[0-9A-Za-z]`)

// plainName returns a name without its colour codes.
func plainName(name string) string { return strings.TrimSpace(colourCode.ReplaceAllString(name, "")) }

// spellings replaces what the game cannot show and has a usual spelling in ASCII. The engine has no way to escape
// a double quote, and it turns a percent sign into a full stop.
var spellings = strings.NewReplacer(
	`"`, "'", "%", " pct", "‘", "'", "’", "'", "“", "'", "”", "'", "–", "-", "—", "-", "·", "-", "×", "x",
	"ß", "ss", "æ", "ae", "Æ", "AE", "œ", "oe", "Œ", "OE", "ø", "o", "Ø", "O", "ł", "l", "Ł", "L",
)

func isPrintable(r rune) bool { return r >= ' ' && r <= '~' }

// toASCII returns text that is safe between double quotes. Letters lose their accents, and any other character
// that the game has no glyph for becomes a question mark.
func toASCII(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case isPrintable(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Mn, unicode.Cc, unicode.Cf):
			return -1
		}
		return '?'
	}, spellings.Replace(norm.NFKD.String(text)))
}

// chatLines breaks text into lines that a client shows whole, at spaces where it can.
func chatLines(text string) []string {
	var lines []string
	for paragraph := range strings.Lines(text) {
		rest := strings.TrimSpace(toASCII(paragraph))
		for rest != "" {
			end := min(len(rest), maxLineBytes)
			if end < len(rest) {
				if space := strings.LastIndexByte(rest[:end+1], ' '); space > 0 {
					end = space
				}
			}
			lines = append(lines, rest[:end])
			rest = strings.TrimLeft(rest[end:], " ")
		}
	}
	return lines
}

// quote returns text as one word of a command, unless the console has no way to take it as it is.
func quote(text string) (word string, isPossible bool) {
	isUnsafe := func(r rune) bool { return r == '"' || !isPrintable(r) }
	return `"` + text + `"`, !strings.ContainsFunc(text, isUnsafe)
}
