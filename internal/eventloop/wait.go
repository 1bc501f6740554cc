package eventloop

import "context"

// RunUntil runs jobs and timers until done ends, even after a panic. It is for the loop's own goroutine, between
// turns. A VirtualClock moves from timer to timer, so one of the timers must end done.
func (l *Loop) RunUntil(done context.Context) {
	if l.virtual == nil {
		l.serve(done, func() bool { return true })
		return
	}
	for done.Err() == nil && len(l.timers) > 0 {
		l.Advance(l.timeUntil(l.timers[0].due))
	}
}

// WaitUntil is for a caller of Do whose job goes on after its turn. It waits until
// done ends, and on a VirtualClock lets time pass for that.
func (l *Loop) WaitUntil(ctx, done context.Context) error {
	if l.virtual != nil {
		l.RunUntil(done)
		return nil
	}
	select {
	case <-done.Done():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-l.closed:
		return ErrClosed
	}
}
