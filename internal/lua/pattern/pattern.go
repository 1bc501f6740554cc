// Package pattern matches Lua 5.4 patterns by backtracking. It charges its Caller for its steps as it
// goes, so that a pattern that takes exponential time is stopped by the script's budget.
package pattern

import (
	"fmt"
	"strings"
)

const (
	maxCaptures = 32
	maxDepth    = 200
	// Steps are charged in batches of stepsPerPay, at stepCost instructions each.
	stepsPerPay = 1024
	stepCost    = 2
	// One step pays for so many bytes of a search or comparison by package strings, or of a loop in this package.
	searchedPerStep = 32
	scannedPerStep  = 8

	noMatch = -1
	// The End of a capture that is still open, and of a position capture.
	open     = -1
	position = -2
)

// Caller is charged for the steps of a match, and raises the error for a faulty pattern. Both methods may
// panic, and Raise must.
type Caller interface {
	Charge(steps int)
	Raise(format string, args ...any)
}

// Capture is the part Subject[Start:End] of a match. A position capture has only a Start.
type Capture struct{ Start, End int }

// IsPosition reports whether the capture was written "()".
func (c Capture) IsPosition() bool { return c.End == position }

// Matcher matches one pattern against one subject. In its methods, s is an offset in the subject and p an
// offset in the pattern.
type Matcher struct {
	Caller           Caller
	Subject, Pattern string

	captures [maxCaptures]Capture
	count    int // how many captures are in use
	depth    int // how many calls of match are in progress
	steps    int // how many steps have not been charged yet
}

// IsPlain reports whether a pattern has no special characters, and so matches only itself.
func IsPlain(pattern string) bool { return !strings.ContainsAny(pattern, "^$*+?.([%-") }

// Find returns the first match that starts at or after from and does not end at
// notEnding. When anchored it must start at from.
func (m *Matcher) Find(from, notEnding int, anchored bool) (whole Capture, found bool) {
	first, literal := m.firstByte()
	for start := from; start <= len(m.Subject) && !found; start++ {
		if literal && !anchored {
			skip := strings.IndexByte(m.Subject[start:], first)
			if skip < 0 {
				m.pay((len(m.Subject) - start) / searchedPerStep)
				break
			}
			m.pay(skip / searchedPerStep)
			start += skip
		}
		m.count = 0
		m.depth = 0
		end := m.match(start, 0)
		whole = Capture{start, end}
		found = end != noMatch && end != notEnding
		if anchored {
			break
		}
	}
	m.Caller.Charge(stepCost * m.steps)
	m.steps = 0
	return whole, found
}

// firstByte returns the byte that every match starts with, if there is one.
func (m *Matcher) firstByte() (byte, bool) {
	p := m.Pattern
	if p == "" || p[0] == ')' || !IsPlain(p[:1]) || len(p) > 1 && strings.IndexByte("*?-", p[1]) >= 0 {
		return 0, false
	}
	return p[0], true
}

// Captures returns the captures of the last match.
func (m *Matcher) Captures() []Capture {
	for _, capture := range m.captures[:m.count] {
		if capture.End == open {
			m.fail("unfinished capture")
		}
	}
	return m.captures[:m.count]
}

func (m *Matcher) fail(message string) { m.Caller.Raise("%s", message) }

// pay counts steps, and charges for them in batches.
func (m *Matcher) pay(steps int) {
	m.steps += steps
	if m.steps >= stepsPerPay {
		m.Caller.Charge(stepCost * m.steps)
		m.steps = 0
	}
}

// match returns where the pattern from p on stops matching the subject from s on.
func (m *Matcher) match(s, p int) int {
	m.depth++
	if m.depth > maxDepth {
		m.fail("pattern too complex")
	}
	for s != noMatch && p < len(m.Pattern) {
		m.pay(1)
		s, p = m.item(s, p)
	}
	m.depth--
	return s
}

// item matches one item. An item that may backtrack also matches all that follows it.
func (m *Matcher) item(s, p int) (subjectAt, patternAt int) {
	pattern := m.Pattern
	done := len(m.Pattern)
	c, next := pattern[p], m.patternByte(p+1)
	switch {
	case c == '(' && next == ')':
		return m.beginCapture(Capture{s, position}, p+2), done
	case c == '(':
		return m.beginCapture(Capture{s, open}, p+1), done
	case c == ')':
		return m.endCapture(s, p+1), done
	case c == '$' && p+1 == done:
		if s != len(m.Subject) {
			s = noMatch
		}
		return s, done
	case c == '%' && next == 'b':
		return m.balanced(s, p+2), p + 4
	case c == '%' && next == 'f':
		return m.frontier(s, p+2)
	case c == '%' && '0' <= next && next <= '9':
		return m.repeatCapture(s, int(next-'0')), p + 2
	}
	return m.repetition(s, p)
}

func (m *Matcher) patternByte(p int) byte { return byteAt(m.Pattern, p) }

// byteAt returns s[i], or 0 outside s.
func byteAt(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// repetition matches a single-character class with its quantifier, if any.
func (m *Matcher) repetition(s, p int) (subjectAt, patternAt int) {
	end := m.classEnd(p)
	done := len(m.Pattern)
	class := m.Pattern[p:end]
	fewest := s
	switch m.patternByte(end) {
	case '+':
		fewest++
		fallthrough
	case '*':
		most := s
		for m.accepts(class, most) {
			most++
		}
		if most == fewest {
			return most, end + 1
		}
		for ; most >= fewest; most-- {
			if rest := m.match(most, end+1); rest != noMatch {
				return rest, done
			}
		}
	case '-':
		for more := true; more; s++ {
			if rest := m.match(s, end+1); rest != noMatch {
				return rest, done
			}
			more = m.accepts(class, s)
		}
	case '?':
		if m.accepts(class, s) {
			if rest := m.match(s+1, end+1); rest != noMatch {
				return rest, done
			}
		}
		return s, end + 1
	default:
		if m.accepts(class, s) {
			return s + 1, end
		}
	}
	return noMatch, done
}

// classEnd returns the offset just after the single-character class that starts at p.
func (m *Matcher) classEnd(p int) int {
	pattern := m.Pattern
	switch pattern[p] {
	case '%':
		if p+1 == len(pattern) {
			m.fail("malformed pattern (ends with '%')")
		}
		return p + 2
	case '[':
		first := p + 1
		if m.patternByte(first) == '^' {
			first++
		}
		for i := first; i < len(pattern); i++ {
			if pattern[i] == ']' && i > first {
				m.pay((i - p) / scannedPerStep)
				return i + 1
			}
			if pattern[i] == '%' {
				i++
			}
		}
		m.fail("malformed pattern (missing ']')")
	}
	return p + 1
}

// accepts reports whether the subject has a byte of a class at s.
func (m *Matcher) accepts(class string, s int) bool {
	if s >= len(m.Subject) {
		return false
	}
	// A short class is so quick to test that only every fourth byte is charged.
	if s%4 == 0 || len(class) > scannedPerStep {
		m.pay(1 + len(class)/scannedPerStep)
	}
	c := m.Subject[s]
	switch class[0] {
	case '.':
		return true
	case '%':
		return inClass(class[1], c)
	case '[':
		return inSet(class[1:len(class)-1], c)
	default:
		return class[0] == c
	}
}

func (m *Matcher) beginCapture(capture Capture, p int) int {
	if m.count == maxCaptures {
		m.fail("too many captures")
	}
	m.captures[m.count] = capture
	m.count++
	end := m.match(capture.Start, p)
	if end == noMatch {
		m.count--
	}
	return end
}

func (m *Matcher) endCapture(s, p int) int {
	i := m.count - 1
	for i >= 0 && m.captures[i].End != open {
		i--
	}
	if i < 0 {
		m.fail("invalid pattern capture")
	}
	m.captures[i].End = s
	end := m.match(s, p)
	if end == noMatch {
		m.captures[i].End = open
	}
	return end
}

// repeatCapture matches a back-reference such as %1.
func (m *Matcher) repeatCapture(s, number int) int {
	if number == 0 || number > m.count || m.captures[number-1].End == open {
		m.fail(fmt.Sprintf("invalid capture index %%%d", number))
	}
	capture := m.captures[number-1]
	if capture.IsPosition() {
		return noMatch
	}
	m.pay((capture.End - capture.Start) / searchedPerStep)
	if !strings.HasPrefix(m.Subject[s:], m.Subject[capture.Start:capture.End]) {
		return noMatch
	}
	return s + capture.End - capture.Start
}

// balanced matches %b, whose two delimiters start at p.
func (m *Matcher) balanced(s, p int) int {
	if p+2 > len(m.Pattern) {
		m.fail("malformed pattern (missing arguments to '%b')")
	}
	opener, closer := m.Pattern[p], m.Pattern[p+1]
	if s == len(m.Subject) || m.Subject[s] != opener {
		return noMatch
	}
	end := s + 1
	depth := 1
	for ; depth > 0 && end < len(m.Subject); end++ {
		switch m.Subject[end] {
		case closer:
			depth--
		case opener:
			depth++
		}
	}
	m.pay((end - s) / scannedPerStep)
	if depth > 0 {
		return noMatch
	}
	return end
}

// frontier matches %f, whose set starts at p.
func (m *Matcher) frontier(s, p int) (subjectAt, patternAt int) {
	if m.patternByte(p) != '[' {
		m.fail("missing '[' after '%f' in pattern")
	}
	end := m.classEnd(p)
	set := m.Pattern[p+1 : end-1]
	if inSet(set, byteAt(m.Subject, s-1)) || !inSet(set, byteAt(m.Subject, s)) {
		s = noMatch
	}
	return s, end
}
