package eventloop

import (
	"fmt"
	"runtime/debug"
)

// PanicError is a panic in Go code that the loop ran.
type PanicError struct {
	// Value is what was passed to panic.
	Value any
	// Stack is the goroutine's stack where it panicked.
	Stack string
}

func (e *PanicError) Error() string { return fmt.Sprintf("a Go panic stopped the server: %v", e.Value) }

// Err returns the first *PanicError of a job or a timer, or nil. Serve returns soon after one, since the state
// may be half changed. The loop still runs what it is given, so that its owner can shut down in order.
func (l *Loop) Err() error { return l.failure }

// Fail records a panic that has been recovered. Call it from the deferred function, where the stack still
// shows the cause. On a VirtualClock it panics again, since there the caller is the loop and should see it.
func (l *Loop) Fail(recovered any) {
	if l.virtual != nil {
		panic(recovered)
	}
	failure := &PanicError{Value: recovered, Stack: string(debug.Stack())}
	if l.failure == nil {
		l.failure = failure
	}
	if l.Panicked != nil {
		l.Panicked(failure)
	}
}

// protect runs work, and records its panic.
func (l *Loop) protect(work func()) {
	defer func() {
		if recovered := recover(); recovered != nil {
			l.Fail(recovered)
		}
	}()
	work()
}
