package explore

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/sim"
	rt "github.com/readyroom/readyroom/runtime"
)

// The kinds of fault, as reports name them.
const (
	placedWhileHeld = "a placement while another resource holds the player"
	placedBodiless  = "a placement before the player has a body"
	staleRelease    = "a release meant for one player opens the gate of the id's next owner"
	neverReleases   = "a participant never releases"
	uncaught        = "an uncaught Lua error"
	runaway         = "an exhausted budget"
	unloadable      = "a resource does not start"
	invariant       = "a failed invariant"
)

// fault is something wrong that a play met.
type fault struct {
	kind string
	// site is the place in a script, as RESOURCE/FILE:LINE.
	site     string
	resource string
	message  string
	// step is the number of steps that had begun, and at is the host's time.
	step int
	at   time.Duration
	// victim is the name of the player whose gate was opened or left shut, for the kinds that have such a player.
	victim string
	// fix is the advice that fits what the play saw, or "".
	fix string
	// afterMadeUpRow says that the fault may have no other cause than a row that explore made up.
	afterMadeUpRow bool
}

var digits = regexp.MustCompile(`\d+`)

// key is equal for two occurrences of the same fault. Errors that differ only in their numbers are the same.
func (f fault) key() string {
	if f.kind == uncaught {
		return f.kind + f.site + digits.ReplaceAllString(f.message, "")
	}
	return f.kind + f.site
}

// release is a hold that a script cleared. Its fault counts only if the release proves to be stale.
type release struct {
	fault
	// join is the index of the released player among the rig's players.
	join int
	// mayBeStale says that the release may have been meant for an earlier owner of the player's id.
	mayBeStale bool
}

// manifestSite is the site of a fault that has no better place than its resource.
func manifestSite(resource string) string { return resource + "/open77.lua:1" }

// faultNow returns a fault at the present step and time.
func (p *play) faultNow(kind, site, resource, message string) fault {
	return fault{kind: kind, site: site, resource: resource, message: message, step: len(p.played), at: p.Loop.Now()}
}

// note records a fault, unless the play has halted or has met the same fault before.
func (p *play) note(kind, site, resource, message, fix string) {
	f := p.faultNow(kind, site, resource, message)
	f.fix = fix
	f.afterMadeUpRow = len(p.madeUp) > 0 && (kind == uncaught || kind == runaway || kind == invariant)

	isSame := func(seen fault) bool { return seen.key() == f.key() }
	if !p.halted && !slices.ContainsFunc(p.faults, isSame) {
		p.faults = append(p.faults, f)
	}
}

// sitePrefix splits an error's message into its FILE:LINE and the rest.
var sitePrefix = regexp.MustCompile(`(?s)^(.*?:\d+): (.*)`)

// noteMessage records a fault whose message starts with its site.
func (p *play) noteMessage(kind, resource, message string) {
	site := manifestSite(resource)
	if parts := sitePrefix.FindStringSubmatch(message); parts != nil {
		site = parts[1]
		message = parts[2]
	}
	p.note(kind, site, resource, message, "")
}

// noteFailure is the hook for a task that failed. It ignores an error that a guessed answer may have caused.
func (p *play) noteFailure(failure engine.Failure) {
	resource := failure.Task.Instance.Name()
	switch {
	case failure.Err.Stop != rt.NotStopped:
		// The line at which a loop is stopped is a matter of chance, so the fault is its task's.
		p.note(runaway, failure.Task.Site().String(), resource, failure.Message, runawayFix(failure.Err.Stop))
		p.halted = true
	case !p.Guessed:
		p.noteMessage(uncaught, resource, failure.Message)
	}
}

// noteRefusal is the hook for a placement that the gate refused. It hears of every function that asks
// Instance.MayPlace, so it covers a program's own functions too, whatever permission they need.
func (p *play) noteRefusal(call engine.GateCall) {
	task := engine.TaskOf(call.Thread)
	resource := task.Instance.Name()
	player := p.Player(call.Gate.Player)

	kind := placedBodiless
	why := "whose client is not in the world yet"
	fix := fixAwaitBody
	if holder := call.Gate.HolderOtherThan(resource); holder != "" {
		kind = placedWhileHeld
		why = "whom " + holder + " still holds"
		fix = fixAwaitReady
	}
	isForEarlierOwner := task.Cause != nil && task.Cause != player && task.Cause.ID == player.ID
	if isForEarlierOwner {
		fix = fixCompareSession
	}

	message := fmt.Sprintf("%s places %s, %s", resource, player.Name, why)
	p.note(kind, call.Thread.Site().String(), resource, message, fix)
}

// noteRelease is the hook for each call of release. It marks a release that may be stale, which run then tests.
func (p *play) noteRelease(call engine.GateCall) {
	if call.Refusal != "" {
		p.noteFailedRelease(call)
		return
	}
	task := engine.TaskOf(call.Thread)
	resource := task.Instance.Name()
	owner := p.Player(call.Gate.Player)

	r := release{fault: p.faultNow(staleRelease, call.Thread.Site().String(), resource, ""), join: p.indexOf(owner)}
	r.fix = fixPassSession
	if call.Stamped {
		r.fix = fixKeepSession
	}

	earlierPlayers := p.Players[:r.join]
	if task.Instance.Stopping() || p.Closing() {
		earlierPlayers = nil // The hold was about to go anyway.
	}
	for _, earlier := range earlierPlayers {
		hadTheID := earlier.ID == owner.ID && earlier.Identifier != owner.Identifier
		mayBeMeant := !call.Stamped || task.Cause == earlier.Player
		if hadTheID && mayBeMeant {
			r.mayBeStale = true
			r.victim = owner.Name
			r.message = fmt.Sprintf("%s releases player %d for %s, and so lets %s through",
				resource, owner.ID, earlier.Name, owner.Name)
		}
	}
	p.releases = append(p.releases, r)
}

// noteFailedRelease keeps a resource's first refused release that left the task's own player held.
// It is the likely cause if that resource turns out never to release anyone.
func (p *play) noteFailedRelease(call engine.GateCall) {
	task := engine.TaskOf(call.Thread)
	resource := task.Instance.Name()
	isStillHeld := task.Cause != nil && task.Cause.Gate != nil && task.Cause.Gate.IsHeldBy(resource)
	_, isKnown := p.failedReleases[resource]
	if !isStillHeld || isKnown {
		return
	}

	if p.failedReleases == nil {
		p.failedReleases = map[string]fault{}
	}
	message := fmt.Sprintf("this release fails with %s", call.Refusal)
	p.failedReleases[resource] = p.faultNow(neverReleases, call.Thread.Site().String(), resource, message)
}

// indexOf returns a player's index among the rig's players. While Join is running the newcomer is not among them
// yet, and gets the index that they are about to have.
func (p *play) indexOf(player *engine.Player) int {
	index := slices.IndexFunc(p.Players, func(other *sim.Player) bool { return other.Player == player })
	if index < 0 {
		return len(p.Players)
	}
	return index
}

// checkInvariants runs the invariants of the explore files, and records the first that fails.
func (p *play) checkInvariants() {
	if p.session == nil || p.setupErr != nil || p.halted {
		return
	}
	if err := p.session.Explore("check"); err != nil {
		p.noteMessage(invariant, "", err.Error())
	}
}
