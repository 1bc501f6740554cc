// Package background runs slow work, such as a query or an HTTP request, beside a host's loop, and brings the
// result back to the loop.
//
// The contract has three steps. Code on the loop reserves a place for a result. The work runs on another
// goroutine, where it touches neither Lua nor the host. Then it posts back, exactly once, a function that uses
// the result on the loop. [Group.Go] takes all three steps:
//
//	group.Go(func(ctx context.Context) (deliver func()) {
//		page, err := download(ctx, url)  // This runs on a goroutine of its own.
//		return func() { done(page, err) } // This runs on the loop.
//	})
//
// A service that has its own workers calls [Group.Reserve] on the loop, and [Group.Finish] on the worker.
//
// A result is dropped if the loop has ended, but the work is still finished, so that a last save is not lost:
// [Group.Close] waits for everything that is reserved. A Group sets no limit on the amount of work or on its
// time. Each service has its own, since only it knows what to answer when a limit is reached.
package background

import (
	"context"
	"sync"
	"time"
)

// Group is the work in flight of one service.
type Group struct {
	post     func(job func()) bool
	ctx      context.Context
	abort    context.CancelFunc
	reserved sync.WaitGroup
}

// NewGroup returns a group that hands its results to post, which is usually a host's Post. post may be nil if
// none of the work has a result for the loop.
func NewGroup(post func(job func()) bool) *Group {
	ctx, abort := context.WithCancel(context.Background())
	return &Group{post: post, ctx: ctx, abort: abort}
}

// Context returns the context for the group's work. It ends when the grace of Close is over, or Close returns.
func (g *Group) Context() context.Context { return g.ctx }

// Reserve counts one piece of work as in flight, until a call of Finish. It must not follow Close.
func (g *Group) Reserve() { g.reserved.Add(1) }

// Finish ends a piece of work that was reserved, and has the loop call deliver, unless that is nil. Results reach
// the loop in the order of the calls of Finish. It blocks while the loop's inbox is full, so the loop itself may
// call it only with nil.
func (g *Group) Finish(deliver func()) {
	if deliver != nil {
		g.post(deliver)
	}
	g.reserved.Done()
}

// Go runs work on a new goroutine, and has the loop call the function that work returns, unless that is nil.
func (g *Group) Go(work func(ctx context.Context) (deliver func())) {
	g.Reserve()
	go func() { g.Finish(work(g.ctx)) }()
}

// Close waits until all of the work has finished. Once the grace has passed it cancels the group's context, and
// the work must then return soon. Call it after the loop has ended.
func (g *Group) Close(grace time.Duration) {
	deadline := time.AfterFunc(grace, g.abort)
	defer deadline.Stop()

	g.reserved.Wait()
	g.abort()
}
