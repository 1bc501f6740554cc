package loop

import (
	"sync/atomic"
	"time"
)

// Clock is the only source of time for a host. It is safe for concurrent use.
type Clock interface {
	// Now gives the time of day.
	Now() time.Time
	// Elapsed gives the time since some fixed moment, and never goes back.
	Elapsed() time.Duration
}

type systemClock struct{ start time.Time }

// SystemClock gives the machine's clock.
func SystemClock() Clock { return systemClock{time.Now()} }

func (c systemClock) Now() time.Time         { return time.Now() }
func (c systemClock) Elapsed() time.Duration { return time.Since(c.start) }

// VirtualClock moves only when told to. The zero value stands at the start of 2030.
type VirtualClock struct{ elapsed atomic.Int64 }

// Now implements Clock.
func (c *VirtualClock) Now() time.Time {
	return time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC).Add(c.Elapsed())
}

// Elapsed implements Clock.
func (c *VirtualClock) Elapsed() time.Duration { return time.Duration(c.elapsed.Load()) }

// Jump moves the clock without running any timer, as a stalled machine would.
func (c *VirtualClock) Jump(d time.Duration) { c.elapsed.Add(int64(d)) }
