package explore

import (
	"slices"
	"strings"

	rt "github.com/readyroom/readyroom/runtime"
)

// The usual fixes. Each is given only with a story that shows its cause.
const (
	fixAwaitReady = "place a player only if Open77.ready.isReady(id), and try again from onPlayerReady"
	fixAwaitBody  = "place a player only if Open77.players.getLifeState(id), " +
		"and try again when their client announces itself"
	fixCompareSession = "the id has a new owner; read Open77.ready.status(id).session before the first wait, " +
		"and give up if it has changed"
	fixPassSession = "read Open77.ready.status(id).session before the first wait, and pass it to release"
	fixKeepSession = "this release passes the next owner's session; read it before the first wait, " +
		"and keep it in a local, not in a table by id"
	fixRelease       = "call Open77.ready.release(id, session) on every path, also when there is nothing to ask"
	fixEndLoop       = "make sure that the loop ends, and call Wait in one that runs until something happens"
	fixExpectLeave   = "expect a player to have left after any wait"
	fixExpectReload  = "a reload empties your tables but keeps the players; fill them again in onResourceStart"
	fixExpectOutage  = "expect SQL and HTTP to fail: put pcall around an await, and test a callback's result"
	fixExpectStopped = "test GetResourceState before you call another resource, or declare it as a dependency"
)

// runawayFix returns the advice for a task that was stopped. There is none for one that ran out of memory.
func runawayFix(stop rt.Stop) string {
	if stop == rt.OutOfMemory {
		return ""
	}
	return fixEndLoop
}

// usualFix returns the advice that fits a finding, or "". An error says little of its cause, but a story
// that has been shrunk has only the steps that the error needs.
func (e *explorer) usualFix(f finding) string {
	if f.kind != uncaught {
		return f.fix
	}
	isAboutNil := strings.Contains(f.message, "nil")
	hasJoined := false
	for _, s := range f.steps {
		verb, resource, _ := strings.Cut(s.text, " ")
		isOwn := resource == f.resource
		switch {
		case s.action == join:
			hasJoined = true
		case s.action == outage && s.length > 0:
			return fixExpectOutage
		case s.action != operate:
			continue
		case verb == "stop" && !isOwn && strings.Contains(f.message, resource):
			return fixExpectStopped
		case slices.Contains([]string{"reload", "restart", "start"}, verb) && isOwn && hasJoined && isAboutNil:
			return fixExpectReload
		}
	}

	leaves := slices.ContainsFunc(f.steps, func(s step) bool { return s.action == leave })
	if leaves && e.isAboutTiming(f) {
		return fixExpectLeave
	}
	return ""
}
