package host

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/readyroom/readyroom/internal/background"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/logs"
	"github.com/readyroom/readyroom/runtime"
)

const (
	// awaitTimeout is the longest that a task waits in Await.
	awaitTimeout = time.Minute
	// awaitCost is what a call of Await takes from the task's budget of instructions.
	awaitCost = 1000

	errAwaitTimeout = runtime.Reason("timeout")
)

// Await runs slow work, such as a call of another service, without holding up the loop. The script's task waits,
// as it does in Wait, while work runs on another goroutine. Await then returns on the loop with work's error, or
// with its result, converted as runtime.ToValue says. Players may have left meanwhile, so look them up again.
//
// work must not touch the host, a player or a Lua value. Its context ends when nobody waits for it any more,
// which is at the latest when the resource's generation ends. Await does not return then. The context also ends
// after a minute, and Await then returns the runtime.Reason "timeout". A panic in work becomes an error.
//
// A reload or a stop waits up to 10 seconds for work in flight. A resource can have as many calls in flight as it
// can have waiting tasks. Await raises an error in a script that may not wait, such as one that is loading.
//
// On a loop.VirtualClock, as in the commands test and explore, runs must be repeatable. So work runs at once, on
// the loop, and takes no virtual time. The task still waits: it goes on when the clock is advanced, a tick later
// at most, or in hosttest's Await. A Lua test's server.slow makes it wait longer, and so does explore.
//
// explore makes thousands of calls. Ask [State.IsSimulated] first, and keep those away from a real service.
func (i *Instance) Await(t *runtime.Thread, work func(ctx context.Context) (any, error)) (runtime.Value, error) {
	t.Charge(awaitCost)
	call := &awaitedCall{instance: i.engine, task: engine.TaskOf(t), work: work}
	call.task.Await(t, call.begin)

	if call.err != nil {
		return runtime.Nil, call.err
	}
	return t.ToValue(call.result), nil
}

// awaitedCall is one call of Await. Only the loop changes it.
type awaitedCall struct {
	instance *engine.Instance
	task     *engine.Task
	work     func(ctx context.Context) (any, error)

	deadline engine.Timer
	cancel   context.CancelFunc
	endWork  func()

	ended  bool // The task has been woken or cancelled, so a result that comes later is dropped.
	result any
	err    error
}

// begin starts the work. It returns the function that the task calls if it is cancelled while it waits.
func (c *awaitedCall) begin() (giveUp func()) {
	h := c.instance.Host
	pending := engine.SharedFrom(h, newAwaitedWork)
	ctx, cancel := context.WithTimeout(pending.group.Context(), awaitTimeout)
	c.cancel = cancel
	c.endWork = c.instance.BeginWork()

	if stateOf(h).IsSimulated() {
		c.deliverOnVirtualTime(pending, c.run(ctx))
	} else {
		// The timer frees the task even from work that ignores its context.
		c.instance.SetTimer(&c.deadline, awaitTimeout, c.timeOut)
		pending.group.Go(func(context.Context) func() { return c.run(ctx) })
	}
	return c.end
}

// deliverOnVirtualTime has an outcome delivered in the next tick, or after the delay that a test has asked for.
func (c *awaitedCall) deliverOnVirtualTime(pending *awaitedWork, deliver func()) {
	delay := engine.Shared[background.VirtualDelay](c.instance.Host).Current()
	switch {
	case delay == 0:
		pending.hold(deliver)
	case delay < awaitTimeout:
		c.instance.SetTimer(&c.deadline, delay, deliver)
	default:
		c.instance.SetTimer(&c.deadline, awaitTimeout, c.timeOut)
	}
}

func (c *awaitedCall) timeOut() { c.wake(nil, errAwaitTimeout) }

// run does the work, on any goroutine. It returns the function that hands the outcome to the task.
func (c *awaitedCall) run(ctx context.Context) (deliver func()) {
	defer func() {
		if fault := recover(); fault != nil {
			err := fmt.Errorf("the Go code behind this call has panicked: %v", fault)
			logs.ForResource(c.instance.Host.Log, c.instance.Name()).Error(fmt.Sprintf("%s\n%s", err, debug.Stack()))
			deliver = func() { c.wake(nil, err) }
		}
	}()

	result, err := c.work(ctx)
	if err != nil && ctx.Err() != nil {
		err = errAwaitTimeout
	}
	return func() { c.wake(result, err) }
}

// wake lets the task go on with an outcome, unless the call has ended.
func (c *awaitedCall) wake(result any, err error) {
	if c.ended {
		return
	}
	c.result = result
	c.err = err
	c.task.Wake()
	c.end()
}

// end cancels the work, and stops counting it as in flight.
func (c *awaitedCall) end() {
	c.ended = true
	c.deadline.Clear()
	c.cancel()
	c.endWork()
}

// awaitedWork is what a host has in flight for Await.
type awaitedWork struct {
	host *engine.Host
	// group is never closed, since each call's context ends with its task.
	group *background.Group

	// held has the outcomes that wait for a virtual clock, and nextTick delivers them.
	held     []func()
	nextTick eventloop.Timer
}

func newAwaitedWork(h *engine.Host) *awaitedWork {
	w := &awaitedWork{host: h, group: background.NewGroup(h.Post)}
	w.nextTick.Fire = w.deliverHeld
	return w
}

// hold keeps an outcome for a later turn of a loop on a virtual clock. A test may wait for it in two ways: the
// posted job serves hosttest's Await, in which no time passes, and the timer serves Advance.
func (w *awaitedWork) hold(deliver func()) {
	if len(w.held) == 0 {
		w.host.Loop.TryPost(w.deliverHeld)
		w.host.Loop.Set(&w.nextTick, w.host.After(0))
	}
	w.held = append(w.held, deliver)
}

func (w *awaitedWork) deliverHeld() {
	held := w.held
	w.held = nil
	w.host.Loop.Clear(&w.nextTick)
	for _, deliver := range held {
		deliver()
	}
}
