package engine

import (
	"time"

	"github.com/readyroom/readyroom/internal/eventloop"
)

// WhenEmpty calls do on the loop whenever no human has been connected for a time. Bots do not count.
func (h *Host) WhenEmpty(wait time.Duration, do func()) {
	h.whenIdle(wait, do, func() bool { return h.humans == 0 })
}

// WhenUnused calls do on the loop whenever no human is connected and no match is loaded. A match whose players
// have not arrived yet makes the server look empty, but would be lost if the server stopped.
func (h *Host) WhenUnused(do func()) {
	h.whenIdle(0, do, func() bool { return h.humans == 0 && h.match == "" })
}

// whenIdle calls do whenever isIdle has held for a time. isIdle may depend only on the players and the match.
func (h *Host) whenIdle(wait time.Duration, do func(), isIdle func() bool) {
	timer := &eventloop.Timer{Fire: do}
	check := func() {
		if !isIdle() {
			h.Loop.Clear(timer)
		} else if !timer.IsSet() {
			h.Loop.Set(timer, h.Loop.Now()+wait)
		}
	}
	h.Hooks.Joined.Add(func(*Player) { check() })
	h.Hooks.Left.Add(func(*Player) { check() })
	h.Hooks.MatchChanged.Add(func(string) { check() })
	check()
}
