package runtime

import (
	"strings"

	"github.com/readyroom/readyroom/internal/lua/pattern"
)

// anyEnding is passed as notEnding to accept a match wherever it ends.
const anyEnding = -1

// patternSearch is a pattern at work on a subject, and its latest match.
type patternSearch struct {
	pattern.Matcher
	t        *Thread
	anchored bool
	whole    pattern.Capture
}

// begin takes the subject and the pattern from the first two arguments.
func (s *patternSearch) begin(t *Thread) {
	s.t = t
	s.Caller = t
	s.Subject = t.StringArg(1)
	s.Pattern, s.anchored = strings.CutPrefix(t.StringArg(2), "^")
}

// next finds the first match at or after from that does not end at notEnding.
func (s *patternSearch) next(from, notEnding int) (found bool) {
	s.whole, found = s.Find(from, notEnding, s.anchored)
	return found
}

// startArg returns the offset to search from, as the third argument sets it. It may be one past the end.
func startArg(t *Thread, subject string) int {
	position := max(fromStart(t.OptionalIntArg(3, 1), len(subject)), 1)
	return int(min(position-1, int64(len(subject))+1))
}

func (s *patternSearch) value(capture pattern.Capture) Value {
	if capture.IsPosition() {
		return Int(capture.Start + 1)
	}
	return substring(s.t, s.Subject, capture.Start, capture.End)
}

func (s *patternSearch) pushCaptures() int {
	captures := s.Captures()
	for _, capture := range captures {
		s.t.Push(s.value(capture))
	}
	return len(captures)
}

// pushMatch pushes the captures or, if the pattern has none, the whole match.
func (s *patternSearch) pushMatch() int {
	if count := s.pushCaptures(); count > 0 {
		return count
	}
	return s.t.Return(s.value(s.whole))
}

// capture returns capture n, counting from 1. The whole match is capture 0, and also capture 1 of a pattern
// without captures.
func (s *patternSearch) capture(n int) pattern.Capture {
	captures := s.Captures()
	if n == 0 || n == 1 && len(captures) == 0 {
		return s.whole
	}
	if n > len(captures) {
		s.t.Raise("invalid capture index %%%d", n)
	}
	return captures[n-1]
}

func stringFind(t *Thread) int {
	subject := t.StringArg(1)
	wanted := t.StringArg(2)
	from := startArg(t, subject)
	if from > len(subject) {
		return t.Return(Nil)
	}
	if Truthy(t.Arg(4)) || pattern.IsPlain(wanted) {
		offset := strings.Index(subject[from:], wanted)
		if offset < 0 {
			chargeSearch(t, subject[from:], wanted)
			return t.Return(Nil)
		}
		chargeSearch(t, subject[from:from+offset], wanted)
		return t.Return(Int(from+offset+1), Int(from+offset+len(wanted)))
	}
	var s patternSearch
	s.begin(t)
	if !s.next(from, anyEnding) {
		return t.Return(Nil)
	}
	positions := t.Return(Int(s.whole.Start+1), Int(s.whole.End))
	return positions + s.pushCaptures()
}

func stringMatch(t *Thread) int {
	var s patternSearch
	s.begin(t)
	if !s.next(startArg(t, s.Subject), anyEnding) {
		return t.Return(Nil)
	}
	return s.pushMatch()
}

func stringGmatch(t *Thread) int {
	subject := t.StringArg(1)
	wanted := t.StringArg(2)
	from := startArg(t, subject)
	lastEnd := anyEnding
	const iteratorBytes = 256
	t.Allocate(iteratorBytes)
	return t.Return(NewFunction(func(t *Thread) int {
		s := patternSearch{t: t}
		s.Caller = t
		s.Subject = subject
		s.Pattern = wanted
		if !s.next(from, lastEnd) {
			return 0
		}
		from = s.whole.End
		lastEnd = s.whole.End
		return s.pushMatch()
	}, t.Arg(1), t.Arg(2)))
}

func stringGsub(t *Thread) int {
	var s patternSearch
	s.begin(t)
	replacement := t.Arg(3)
	template, isText := AsString(replacement)
	if kind := TypeName(replacement); !isText && kind != "table" && kind != "function" {
		t.TypeError(3, "string/function/table")
	}
	limit := t.OptionalIntArg(4, int64(len(s.Subject))+1)

	var result []byte
	var count int64
	copied := 0 // how much of the subject has been dealt with
	lastEnd := anyEnding
	for count < limit && s.next(copied, lastEnd) {
		result = append(result, s.Subject[copied:s.whole.Start]...)
		if isText {
			result = s.expand(result, template)
		} else {
			result = append(result, s.lookUp(replacement)...)
		}
		t.CheckResult(len(result))
		copied = s.whole.End
		lastEnd = s.whole.End
		count++
		if s.anchored {
			break
		}
	}
	if count == 0 {
		return t.Return(String(s.Subject), Int(0))
	}
	returnString(t, append(result, s.Subject[copied:]...))
	t.Push(Int(count))
	return 2
}

// expand appends a replacement string with its %n filled in.
func (s *patternSearch) expand(result []byte, template string) []byte {
	for {
		literal, rest, escaped := strings.Cut(template, "%")
		result = append(result, literal...)
		s.t.Charge(1)
		switch {
		case !escaped:
			return result
		case strings.HasPrefix(rest, "%"):
			result = append(result, '%')
		case rest == "" || rest[0] < '0' || rest[0] > '9':
			s.t.Raise("invalid use of '%%' in replacement string")
		default:
			captured, _ := AsString(s.value(s.capture(int(rest[0] - '0'))))
			s.t.CheckResult(len(result) + len(captured))
			result = append(result, captured...)
		}
		template = rest[1:]
	}
}

// lookUp asks a function or table for the replacement.
func (s *patternSearch) lookUp(source Value) string {
	t := s.t
	var v Value
	if _, ok := source.Function(); ok {
		t.Push(source)
		count := s.pushMatch()
		t.Unyielding(func() { t.Call(count, 1) })
		v = t.Pop()
	} else {
		v = t.Index(source, s.value(s.capture(1)))
	}
	if !Truthy(v) {
		return s.Subject[s.whole.Start:s.whole.End]
	}
	replacement, ok := AsString(v)
	if !ok {
		t.Raise("invalid replacement value (a %s)", TypeName(v))
	}
	return replacement
}
