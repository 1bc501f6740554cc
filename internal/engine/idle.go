package engine

import (
	"time"

	"github.com/readyroom/readyroom/internal/eventloop"
)

// WhenEmpty calls do on the loop once no human has been on for a time. Bots do not count.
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
