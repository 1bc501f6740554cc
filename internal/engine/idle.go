package engine

import (
	"time"

	"github.com/readyroom/readyroom/internal/eventloop"
)

// WhenEmpty calls do on the loop whenever no human has been connected for a time. Bots do not count.
func (h *Host) WhenEmpty(wait time.Duration, do func()) {
	timer := &eventloop.Timer{Fire: do}
	recount := func(*Player) {
		if h.humans > 0 {
			h.Loop.Clear(timer)
		} else if !timer.IsSet() {
			h.Loop.Set(timer, h.Loop.Now()+wait)
		}
	}
	h.Hooks.Joined.Add(recount)
	h.Hooks.Left.Add(recount)
	recount(nil)
}
