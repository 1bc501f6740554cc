package hosttest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/internal/logs"
)

// Logged returns every line that has been logged since the last look at the log, such as "WRN [lobby] text".
func (h *Host) Logged() (lines []string) {
	for _, entry := range h.log.Take() {
		line := fmt.Sprintf("%s [%s] %s\n%s", logs.Tag(entry.Level), entry.LoggerName, entry.Message, entry.Stack)
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// Said returns what resources have printed since the last look at the log, as "lobby: text" with spaces for
// tabs. It also has each warning and error, as "WRN lobby: text", except the notes of refused writes and sends.
func (h *Host) Said() (lines []string) {
	for _, entry := range h.log.Take() {
		switch {
		case entry.Level > zap.InfoLevel && !entry.Refusal:
			lines = append(lines, fmt.Sprintf("%s %s: %s", logs.Tag(entry.Level), entry.LoggerName, entry.Message))
		case entry.Printed:
			lines = append(lines, entry.LoggerName+": "+strings.ReplaceAll(entry.Message, "\t", " "))
		}
	}
	return lines
}

// Expect fails the test unless Said returns exactly these lines. In a line, "..." stands for any text.
func (h *Host) Expect(want ...string) {
	h.t.Helper()
	ExpectLines(h.t, h.Said(), want...)
}

// Await is Expect for lines that follow from work outside the loop, such as a real query. It runs the jobs that
// such work posts until there are enough lines, or none has come for half a minute. No virtual time passes.
func (h *Host) Await(want ...string) {
	h.t.Helper()
	ExpectLines(h.t, h.awaitLines(len(want)), want...)
}

// AwaitInAnyOrder is Await for lines whose order is not known. Give them sorted.
func (h *Host) AwaitInAnyOrder(want ...string) {
	h.t.Helper()
	ExpectLines(h.t, slices.Sorted(slices.Values(h.awaitLines(len(want)))), want...)
}

func (h *Host) awaitLines(count int) []string {
	said := h.Said()
	for len(said) < count && h.sim.Loop.AwaitJob() {
		said = append(said, h.Said()...)
	}
	return said
}

// ExpectLines fails a test unless it got exactly the lines that it wants. In those, "..." stands for any text.
func ExpectLines(t T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, matches) {
		t.Fatalf("got:\n\t%s\nwant:\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func matches(line, pattern string) bool {
	expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\.\.\.`, ".*")
	return regexp.MustCompile(`(?s)^` + expression + "$").MatchString(line)
}
