package sqldb

import (
	"regexp"
	"strings"
)

// tokenPattern finds the tokens and comments of SQL. The server runs what stands in /*! */ and /*M! */,
// so of those only the opening is a comment.
var tokenPattern = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`" +
	`|/\*M?!\d*|/\*.*?\*/|(?:#|--[ \t\r])[^\n]*|--\n|@@?[\w.$\x{80}-\x{10FFFF}]+|[\w$\x{80}-\x{10FFFF}]+|:=|\S`)

// token is a word, a string, a quoted name, a variable or a sign.
type token struct {
	text  string
	at    int // its offset in the SQL
	depth int // how many parentheses are open around it
}

func (t token) upper() string { return strings.ToUpper(t.text) }

// isName reports @name, which is a placeholder or a variable.
func (t token) isName() bool { return len(t.text) > 1 && t.text[0] == '@' && t.text[1] != '@' }

// isIdentifier reports a word or a quoted name.
func (t token) isIdentifier() bool {
	c := t.upper()[0]
	return c >= 'A' && c <= 'Z' || c == '_' || c == '$' || c == '`' || c >= 0x80
}

type tokens []token

func tokenize(sql string) (list tokens) {
	depth := 0
	for _, span := range tokenPattern.FindAllStringIndex(sql, -1) {
		text := sql[span[0]:span[1]]
		if text[0] == '#' || strings.HasPrefix(text, "--") || strings.HasPrefix(text, "/*") {
			continue
		}
		if text == ")" {
			depth--
		}
		list = append(list, token{text, span[0], depth})
		if text == "(" {
			depth++
		}
	}
	return list
}

// word gives the nth token in upper case, or "" if there is none.
func (list tokens) word(n int) string {
	if n < 0 || n >= len(list) {
		return ""
	}
	return list[n].upper()
}

// find gives the place of the first token outside parentheses that is one of some words, or -1.
func (list tokens) find(among words) int {
	for n, t := range list {
		if t.depth == 0 && among.has(t.upper()) {
			return n
		}
	}
	return -1
}

// words is a set of words in upper case, each with a space on both sides.
type words string

func (w words) has(word string) bool {
	return word != "" && strings.Contains(string(w), " "+word+" ")
}
