package explore

import (
	"fmt"
	"strings"

	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// Finding is a fault as it is reported.
type Finding struct {
	Kind, Site, Message string
	// Fix is the usual one for such a story, or "" if none is known to fit.
	Fix string
	// Seed is that of the schedule that met it.
	Seed  uint64
	Story []string
	// Test is a test file that fails while the fault is there.
	Test string
}

func (e *explorer) present(f finding) Finding {
	shown := Finding{Kind: f.kind, Site: e.plan.PathOf(f.site), Message: f.message, Fix: e.usualFix(f), Seed: f.seed}
	var test strings.Builder
	fmt.Fprintf(&test, "-- Found by readyroom explore, at %s.\n\nit(%s, function()\n", text.Escape(f.site), asLua(rt.String("never meets "+f.kind)))
	fmt.Fprintf(&test, "\tserver.configure({ [\"simulation.seed\"] = %d })\n\texplore.begin()\n\tlocal players = {}\n", f.seed)
	for _, s := range f.steps {
		told, code := s.tell(), []string{s.code()}
		if s.action == stock {
			told, code = tellRows(f.madeUp), scriptRows(f.madeUp)
		}
		shown.Story = append(shown.Story, told)
		for _, line := range code {
			fmt.Fprintf(&test, "\t%s\n", line)
		}
	}
	victim, resource := person{name: f.victim}.variable(), asLua(rt.String(f.resource))
	switch f.kind {
	case placedWhileHeld, placedBodiless:
		test.WriteString("\texpect(server.refusals()).toEqual({})\n")
	case staleRelease:
		fmt.Fprintf(&test, "\texpect(%s:heldBy()).toContain(%s)\n", victim, resource)
	case neverReleases:
		fmt.Fprintf(&test, "\texpect(%s:heldBy()).never.toContain(%s)\n", victim, resource)
	case invariant:
		test.WriteString("\texplore.check()\n")
	default:
		test.WriteString("\tserver.advance(0) -- an error that is logged fails the case\n")
	}
	shown.Test = test.String() + "end)\n"
	return shown
}

// String tells the story.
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
