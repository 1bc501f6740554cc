package sqldb

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// tokenPattern finds the tokens and comments of SQL. The server runs what stands in /*! */ and /*M! */,
// so of those only the opening is a comment.
var tokenPattern = regexp.MustCompile("(?s)" + strings.Join([]string{
	`'(?:[^'\\]|\\.)*'`,           // a string
	`"(?:[^"\\]|\\.)*"`,           // a string in double quotes
	"`[^`]*`",                     // a quoted name
	`/\*M?!\d*`,                   // the opening of a comment that the server runs
	`/\*.*?\*/`,                   // a comment
	`(?:#|--[ \t\r])[^\n]*|--\n`,  // a comment to the end of the line
	`@@?[\w.$\x{80}-\x{10FFFF}]+`, // a placeholder or a variable
	`[\w$\x{80}-\x{10FFFF}]+`,     // a word or a number
	`:=|\S`,                       // a sign
}, "|"))

// token is a word, a string, a quoted name, a variable or a sign.
type token struct {
	text  string
	at    int // It is the token's offset in the SQL.
	depth int // It counts the parentheses that are open around the token.
}

func (t token) upper() string { return strings.ToUpper(t.text) }

// isName reports whether the token is an @name, which is a placeholder or a variable.
func (t token) isName() bool { return len(t.text) > 1 && t.text[0] == '@' && t.text[1] != '@' }

// isIdentifier reports whether the token is a word or a quoted name.
func (t token) isIdentifier() bool {
	c := t.upper()[0]
	return c >= 'A' && c <= 'Z' || c == '_' || c == '$' || c == '`' || c >= utf8.RuneSelf
}

type tokens []token

// tokenize returns the tokens of SQL, without its comments.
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
		list = append(list, token{text: text, at: span[0], depth: depth})
		if text == "(" {
			depth++
		}
	}
	return list
}

// word returns the nth token in upper case, or "" if there is none.
func (list tokens) word(n int) string {
	if n < 0 || n >= len(list) {
		return ""
	}
	return list[n].upper()
}

// find returns the index of the first token outside parentheses that is one of some words, or -1.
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
