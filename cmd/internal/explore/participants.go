package explore

import (
	"fmt"
	"strings"
	"time"

	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/wire"
)

// judgeParticipants looks at each participant of the gate that no schedule saw release a player.
func (e *explorer) judgeParticipants(seed uint64) {
	for _, resource := range e.participants {
		if !e.released[resource] {
			e.judgeParticipant(resource, seed)
		}
	}
}

// judgeParticipant lets a participant have one last chance, with a calm join and a long wait. If it still does not
// release, that is a finding, or a note if it may only be waiting for something that nobody has described.
func (e *explorer) judgeParticipant(resource string, seed uint64) {
	who := e.people[0]
	p, _ := e.run(seed, e.calmJoin(who, longWait), playOptions{traced: true})
	e.collect(p, seed)
	if e.released[resource] || p.Players[0].Gate == nil {
		return
	}

	f, isCertain := e.whyNeverReleased(resource)
	if !isCertain {
		e.note("%s never released a player, and may be waiting for an answer; describe that in tests/explore.lua",
			resource)
		return
	}

	message := fmt.Sprintf("%s still holds %s, and no schedule saw it release anyone", resource, who.name)
	if f.message != "" {
		message += "; " + f.message
	}
	f.message = message
	f.victim = who.name
	story, _ := e.run(seed, e.calmJoin(who, timeStillHeld(p, resource)), playOptions{})
	e.findings = append(e.findings, finding{fault: f, seed: seed, steps: story.played})
}

// calmJoin returns the steps in which someone joins, spawns, sends the first few known events, and then waits.
func (e *explorer) calmJoin(who person, length time.Duration) []step {
	const maxSends = 5
	steps := []step{{action: join, who: who}, {action: send, who: who, text: wire.GameplayReady}}
	for _, sent := range e.sends[:min(len(e.sends), maxSends)] {
		sent.who = who
		steps = append(steps, sent)
	}
	return append(steps, step{action: wait, length: length})
}

// timeStillHeld returns a time by which a release was to be expected, and at which the resource's hold on the
// first player had not timed out yet.
func timeStillHeld(p *play, resource string) time.Duration {
	at := 10 * time.Second
	for _, hold := range p.Players[0].Gate.History {
		if hold.Resource == resource {
			at = min(at, (hold.Until - time.Millisecond).Truncate(time.Millisecond))
		}
	}
	return max(at, 0)
}

// whyNeverReleased returns the fault of a participant that never released, placed at its likeliest cause.
// It also reports whether the fault is certain.
func (e *explorer) whyNeverReleased(resource string) (f fault, isCertain bool) {
	b := e.plan.Catalog.Bundles[resource]
	f = fault{kind: neverReleases, resource: resource}
	if mistakes := e.landmarks.api.StringIDs(b); len(mistakes) > 0 {
		f.site = fmt.Sprint(mistakes[0].File, ":", mistakes[0].Line)
		f.message = mistakes[0].Message
		return f, true
	}
	if failed, found := e.failedReleases[resource]; found {
		return failed, true
	}

	f.site = participationSite(b)
	f.fix = fixRelease
	mayBeWaiting := e.mayWait[resource] || e.usesAdditions(b)
	return f, !mayBeWaiting || !mentions(b, ".release")
}

// usesAdditions reports whether a resource relies on the running program's own modules or game. Those may answer
// or send events for reasons that no schedule supplies.
func (e *explorer) usesAdditions(b *catalog.Bundle) bool {
	if !e.plan.Program.HasAdditions() {
		return false
	}
	standard := new(server.Program).API().Library
	return e.landmarks.api.UsesMoreThan(standard, b)
}

// participationSite returns the FILE:LINE of a resource's first call of participate, or else that of its manifest.
func participationSite(b *catalog.Bundle) string {
	for _, script := range b.Scripts {
		file := b.File(script)
		if before, _, found := strings.Cut(file.Source, ".participate"); found {
			return fmt.Sprint(file.Name, ":", 1+strings.Count(before, "\n"))
		}
	}
	return manifestSite(b.Name)
}
