// Package loop has the clocks on which a host's loop can run.
//
// A host takes all of its time from one [Clock], which is the system's unless host.Options names another. On a
// [VirtualClock], time passes only in host.Host.Advance, so an hour of play takes no longer than its work does
// and has the same result every time:
//
//	h := host.New(host.Options{Clock: &loop.VirtualClock{}})
//	h.Start()
//	h.Advance(time.Hour)
package loop

import (
	"sync/atomic"
	"time"
)

// Clock is the only source of time for a host. It is safe for concurrent use.
type Clock interface {
	// Now returns the time of day.
	Now() time.Time
	// Elapsed returns the time since some fixed moment. Unlike the time of day, it never goes back.
	Elapsed() time.Duration
}

type systemClock struct{ start time.Time }

// SystemClock returns the machine's clock.
func SystemClock() Clock { return systemClock{start: time.Now()} }

func (c systemClock) Now() time.Time         { return time.Now() }
func (c systemClock) Elapsed() time.Duration { return time.Since(c.start) }

// VirtualClock is a clock that moves only when it is told to. The zero value stands at the start of 2030, in UTC.
type VirtualClock struct{ elapsed atomic.Int64 }

// Now implements Clock.
func (c *VirtualClock) Now() time.Time {
	return time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC).Add(c.Elapsed())
}

// Elapsed implements Clock.
func (c *VirtualClock) Elapsed() time.Duration { return time.Duration(c.elapsed.Load()) }

// Jump moves the clock without running any timer, as happens on a machine that stalls.
func (c *VirtualClock) Jump(d time.Duration) { c.elapsed.Add(int64(d)) }
