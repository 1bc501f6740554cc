package check

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/readyroom/readyroom/internal/jsonc"
	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/text"
)

// The rules, as --json names them.
const (
	ruleConfig     = "config"
	ruleManifest   = "manifest"
	ruleSyntax     = "syntax"
	ruleName       = "unknown-name"
	rulePermission = "permission"
	ruleTrap       = "trap"
	ruleStringID   = "string-id"
	ruleOption     = "option"
	ruleUnheard    = "unheard-event"
)

// Finding is one fault, with its place and the rule that found it.
type Finding struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

// String returns the finding as FILE:LINE:COLUMN: MESSAGE, escaped for a terminal.
func (f Finding) String() string {
	return text.Escape(fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message))
}

// findingAt returns a finding at a position in a Lua file.
func findingAt(file string, at syntax.Pos, rule, message string) Finding {
	return Finding{File: file, Line: int(at.Line), Column: int(at.Column), Rule: rule, Message: message}
}

// findingIn returns a finding about a whole file, which is placed at the file's start.
func findingIn(file, rule, message string) Finding {
	return Finding{File: file, Line: 1, Column: 1, Rule: rule, Message: message}
}

// findingOf turns an error into a finding. An error that does not know its own place is put in file.
func findingOf(err error, rule, file string) Finding {
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return Finding{File: e.File, Line: int(e.Line), Column: int(e.Column), Rule: rule, Message: e.Message}
	}
	if e, ok := errors.AsType[*jsonc.Error](err); ok {
		return Finding{File: e.File, Line: e.Line, Column: e.Column, Rule: rule, Message: e.Message}
	}
	return findingIn(file, rule, strings.TrimPrefix(err.Error(), file+": "))
}

// comparePlaces orders findings by file, line and column.
func comparePlaces(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}
