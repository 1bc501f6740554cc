// Package eventloop is the goroutine that owns a host. It runs the jobs that other goroutines put in its inbox,
// and timers on an injected clock, one at a time. It sleeps while neither has work.
//
// A turn is one job, or one run of the timers that are due. The loop's time stands still during a turn. After each
// job and timer the loop calls its owner's settle function, which finishes the work that was set off.
package eventloop

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/readyroom/readyroom/host/loop"
)

// inboxSize bounds the jobs that wait. A sender blocks while the inbox is full,
// which slows a flooding socket to the loop's pace.
const inboxSize = 1024

// ErrClosed is the error of Do and WaitUntil once the loop has ended.
var ErrClosed = errors.New("the server has stopped")

// Loop runs jobs and timers one at a time. Only Post, TryPost, Do, WaitUntil, Closed and Clock are safe from other
// goroutines.
//
// On a VirtualClock no goroutine is needed: whoever calls Do and Advance is the loop.
type Loop struct {
	// Late, if set, is told how late the first timer of each run is.
	Late func(time.Duration)
	// Panicked, if set, is told of each panic in a job or a timer. See Err.
	Panicked func(*PanicError)

	clock loop.Clock
	// virtual is clock if that is a VirtualClock, and otherwise nil.
	virtual *loop.VirtualClock
	settle  func()
	inbox   chan func()
	closed  chan struct{}

	now    time.Duration
	turn   uint64
	timers timerHeap
	// sequence counts the calls of Set, to order the timers that are due together.
	sequence uint64
	// failure is the first panic, or nil.
	failure error
}

// New makes a loop that calls settle after each job and timer.
func New(clock loop.Clock, settle func()) *Loop {
	virtual, _ := clock.(*loop.VirtualClock)
	return &Loop{
		clock:   clock,
		virtual: virtual,
		settle:  settle,
		inbox:   make(chan func(), inboxSize),
		closed:  make(chan struct{}),
		now:     clock.Elapsed(),
	}
}

// Clock returns the loop's clock.
func (l *Loop) Clock() loop.Clock { return l.clock }

// Now returns the loop's time, which is the clock's Elapsed as it stood when the current turn began.
func (l *Loop) Now() time.Duration { return l.now }

// Turn returns the number of the current turn.
func (l *Loop) Turn() uint64 { return l.turn }

// Closed returns a channel that is closed once the loop has ended. It is safe from any goroutine.
func (l *Loop) Closed() <-chan struct{} { return l.closed }

// Post hands the loop a job, and reports false if the loop has ended. The loop
// itself must not call it.
func (l *Loop) Post(job func()) bool {
	select {
	case <-l.closed:
		return false
	default:
	}
	// The inbox usually has room, and this costs less than the select that waits for it.
	select {
	case l.inbox <- job:
		return true
	default:
	}
	select {
	case l.inbox <- job:
		return true
	case <-l.closed:
		return false
	}
}

// Do runs a job on the loop and waits until all that it set off has settled.
// After an error the job may still run. The loop itself must not call it.
func (l *Loop) Do(ctx context.Context, job func()) error {
	if l.virtual != nil {
		l.Run(job)
		return nil
	}

	done := make(chan struct{})
	runAndSettle := func() {
		job()
		l.settle()
		close(done)
	}
	inbox := l.inbox
	for {
		select {
		case inbox <- runAndSettle:
			inbox = nil // The job is sent, and a nil channel is never ready again.
		case <-done:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-l.closed:
			return ErrClosed
		}
	}
}

// Run gives a job a turn at once. It is for the loop's own goroutine, between turns.
func (l *Loop) Run(job func()) {
	l.beginTurn()
	l.protect(job)
	l.protect(l.settle)
}

func (l *Loop) beginTurn() {
	l.now = l.clock.Elapsed()
	l.turn++
}

// runInbox runs the jobs that are waiting. Once the clock has passed a given
// time, it leaves the rest for later if a timer is due.
func (l *Loop) runInbox(atLeastUntil time.Duration) {
	for range len(l.inbox) {
		l.Run(<-l.inbox)
		if l.now > atLeastUntil && l.timerIsDue() {
			return
		}
	}
}

func (l *Loop) timerIsDue() bool { return len(l.timers) > 0 && l.timers[0].due <= l.now }

// runTimers runs, as one turn, all the timers that are due.
func (l *Loop) runTimers() {
	l.beginTurn()
	if l.Late != nil && l.timerIsDue() {
		l.Late(l.now - l.timers[0].due)
	}
	for l.timerIsDue() {
		timer := l.timers[0]
		l.Clear(timer)
		l.protect(timer.Fire)
		l.protect(l.settle)
	}
}

// Serve runs jobs and timers on the system's time until ctx ends, or one of them panics.
func (l *Loop) Serve(ctx context.Context) {
	l.serve(ctx, func() bool { return l.failure == nil })
}

// serve sleeps on the inbox alone, which costs each job far less than a select would. The alarm
// and the end of ctx wake it with an empty job.
func (l *Loop) serve(ctx context.Context, goOn func() bool) {
	const unset = time.Duration(-1)
	var rang atomic.Bool
	alarmAt := unset
	alarm := time.AfterFunc(0, func() {
		rang.Store(true)
		l.wake()
	})
	defer alarm.Stop()
	stopWatching := context.AfterFunc(ctx, l.wake)
	defer stopWatching()

	for goOn() && ctx.Err() == nil {
		if len(l.timers) > 0 && (alarmAt == unset || l.timers[0].due < alarmAt) {
			alarmAt = l.timers[0].due
			alarm.Reset(alarmAt - l.clock.Elapsed())
		}
		if !rang.Load() {
			l.Run(<-l.inbox)
			l.runInbox(0)
			continue
		}

		rang.Store(false)
		alarmAt = unset
		l.runTimers()
		// Jobs get as long as the timers took, so that neither starves the other.
		timersEnded := l.clock.Elapsed()
		timersTook := timersEnded - l.now
		l.runInbox(timersEnded + timersTook)
	}
}

// wake makes sure that the inbox is not empty.
func (l *Loop) wake() {
	select {
	case l.inbox <- func() {}:
	default:
	}
}

// Advance runs what was posted, and moves a VirtualClock on by d, stopping at
// each timer on the way.
func (l *Loop) Advance(d time.Duration) {
	end := l.virtual.Elapsed() + d
	l.runInbox(end)
	for len(l.timers) > 0 && l.timers[0].due <= end {
		l.virtual.Jump(l.timeUntil(l.timers[0].due))
		l.runTimers()
		l.runInbox(end)
	}
	l.virtual.Jump(l.timeUntil(end))
	l.beginTurn()
}

// timeUntil returns how far the clock is from a time, or 0 if it has passed that time.
func (l *Loop) timeUntil(due time.Duration) time.Duration { return max(due-l.clock.Elapsed(), 0) }

// AwaitJob is for the loop of a VirtualClock. It runs the next job that another
// goroutine posts, and reports false if none has come in half a minute of real time.
func (l *Loop) AwaitJob() bool {
	const timeout = 30 * time.Second
	select {
	case job := <-l.inbox:
		l.Run(job)
		return true
	case <-time.After(timeout):
		return false
	}
}

// Close makes Post and Do fail from now on.
func (l *Loop) Close() { close(l.closed) }
