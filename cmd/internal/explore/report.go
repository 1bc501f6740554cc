package explore

import (
	"fmt"
	"strings"

	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// Finding is a fault as it is reported.
type Finding struct {
	// Kind says what sort of fault it is, Site where as PATH:LINE, and Message what happened there.
	Kind, Site, Message string
	// Fix is the usual advice for such a story, or "" if none is known to fit.
	Fix string
	// Seed is the seed of the schedule that met the fault.
	Seed uint64
	// Story has the steps that lead to the fault, in words.
	Story []string
	// Test is the text of a test file that fails while the fault is there.
	Test string
}

// present turns a finding that has been shrunk into its report.
func (e *explorer) present(f finding) Finding {
	return Finding{
		Kind:    f.kind,
		Site:    e.plan.PathOf(f.site),
		Message: f.message,
		Fix:     e.usualFix(f),
		Seed:    f.seed,
		Story:   f.story(),
		Test:    f.test(),
	}
}

// story returns a line for each of the finding's steps.
func (f finding) story() (lines []string) {
	for _, s := range f.steps {
		if s.action == stock {
			lines = append(lines, tellRows(f.madeUp))
		} else {
			lines = append(lines, s.tell())
		}
	}
	return lines
}

// test returns a test file that takes the finding's steps, and then expects the fault not to have happened.
func (f finding) test() string {
	body := []string{
		fmt.Sprintf(`server.configure({ ["simulation.seed"] = %d })`, f.seed),
		"explore.begin()",
		"local players = {}",
	}
	for _, s := range f.steps {
		if s.action == stock {
			body = append(body, scriptRows(f.madeUp)...)
		} else {
			body = append(body, s.code())
		}
	}
	body = append(body, f.assertion())

	return fmt.Sprintf("-- Found by readyroom explore, at %s.\n\nit(%s, function()\n\t%s\nend)\n",
		text.Escape(f.site), asLua(rt.String("never meets "+f.kind)), strings.Join(body, "\n\t"))
}

// assertion returns the last line of a finding's test.
func (f finding) assertion() string {
	victim := person{name: f.victim}.variable()
	resource := asLua(rt.String(f.resource))
	switch f.kind {
	case placedWhileHeld, placedBodiless:
		return "expect(server.refusals()).toEqual({})"
	case staleRelease:
		return fmt.Sprintf("expect(%s:heldBy()).toContain(%s)", victim, resource)
	case neverReleases:
		return fmt.Sprintf("expect(%s:heldBy()).never.toContain(%s)", victim, resource)
	case invariant:
		return "explore.check()"
	default:
		return "server.advance(0) -- an error that is logged fails the case"
	}
}

// String returns the finding as the command prints it, escaped for a terminal.
func (f Finding) String() string {
	var out strings.Builder
	line := func(format string, args ...any) { out.WriteString(text.Escape(fmt.Sprintf(format, args...)) + "\n") }

	line("%s: %s", f.Site, f.Kind)
	for n, told := range f.Story {
		line("  %d. %s", n+1, told)
	}
	lead := "  => "
	for part := range strings.SplitSeq(f.Message, "\n") {
		line("%s%s", lead, part)
		lead = "     "
	}
	if f.Fix != "" {
		line("  The usual fix: %s.", f.Fix)
	}
	if f.Kind != neverReleases {
		line("  See it again with --replay %d, or keep it as a test with --save.", f.Seed)
	}
	return out.String()
}
