package engine

import (
	"time"

	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/ring"
)

// Timer is a loop timer that never outlives its instance.
type Timer struct {
	timer eventloop.Timer
	loop  *eventloop.Loop
	link  ring.Link[releaser]
	// delaysStop has a stopping generation wait for it; see DelayStopFor.
	delaysStop bool
}

// SetTimer makes timer call fire after a delay. A delay under a millisecond ends at the next tick.
func (i *Instance) SetTimer(timer *Timer, delay time.Duration, fire func()) {
	timer.loop = i.Host.Loop
	timer.timer.Fire = func() {
		timer.link.Remove()
		fire()
	}
	i.owned.Add(&timer.link, timer)
	timer.loop.Set(&timer.timer, i.Host.After(delay))
}

// IsSet reports whether the timer has yet to fire.
func (t *Timer) IsSet() bool { return t.timer.IsSet() }

// Clear keeps the timer from firing.
func (t *Timer) Clear() {
	if t.IsSet() {
		t.loop.Clear(&t.timer)
		t.link.Remove()
	}
}

func (t *Timer) release() { t.Clear() }
