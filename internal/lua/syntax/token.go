// Package syntax reads Lua 5.4 source into a tree whose names and labels are
// already resolved. Parse is the way in. Package bytecode compiles the tree, and
// tools that only read source go through it with Walk.
package syntax

import (
	"fmt"

	"github.com/readyroom/readyroom/internal/lua/number"
)

// Kind classifies a token.
type Kind uint8

// The kinds of token. Keywords run from And to While, symbols from Plus on.
const (
	EOF Kind = iota
	Identifier
	Numeral
	Quoted

	And
	Break
	Do
	Else
	Elseif
	End
	False
	For
	Function
	Goto
	If
	In
	Local
	Nil
	Not
	Or
	Repeat
	Return
	Then
	True
	Until
	While

	Plus
	Minus
	Star
	Slash
	DoubleSlash
	Percent
	Caret
	Ampersand
	Pipe
	Tilde
	ShiftLeft
	ShiftRight
	Concat
	Hash
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	Assign
	LeftParen
	RightParen
	LeftBrace
	RightBrace
	LeftBracket
	RightBracket
	DoubleColon
	Semicolon
	Colon
	Comma
	Dot
	Ellipsis
	kindCount
)

var spellings = [kindCount]string{
	"<eof>", "<name>", "<number>", "<string>",
	"and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if",
	"in", "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
	"+", "-", "*", "/", "//", "%", "^", "&", "|", "~", "<<", ">>", "..", "#",
	"==", "~=", "<", "<=", ">", ">=", "=",
	"(", ")", "{", "}", "[", "]", "::", ";", ":", ",", ".", "...",
}

// byFirstByte lists the keywords and symbols that start with each byte.
var byFirstByte = func() (index [256][]Kind) {
	for kind := And; kind < kindCount; kind++ {
		first := spellings[kind][0]
		index[first] = append(index[first], kind)
	}
	return index
}()

// String returns the kind as error messages quote it.
func (k Kind) String() string {
	if k < And {
		return spellings[k]
	}
	return "'" + spellings[k] + "'"
}

// Pos is a place in the source. Both parts count from 1; Column counts bytes.
type Pos struct{ Line, Column int32 }

// Position makes every node that embeds a Pos a Node.
func (p Pos) Position() Pos { return p }

// Token is one word of the source.
type Token struct {
	Pos
	Kind   Kind
	Source string        // as written
	Text   string        // the value of a Quoted
	Number number.Number // the value of a Numeral
}

// Error is a fault in the source.
type Error struct {
	File string
	Pos
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Catch is deferred to turn a panic with an *Error into *err. The lexer, the
// parser and the code generator stop at the first fault by panicking.
func Catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case *Error:
		*err = fault
	default:
		panic(fault)
	}
}
