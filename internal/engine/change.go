package engine

import (
	"errors"
	"iter"
	"time"

	"github.com/readyroom/readyroom/internal/eventloop"
)

// A change starts, stops or reloads resources. Changes run one at a time, in the order
// that they were asked for. Each is one step in which no player comes or goes, except
// that it pauses, and the loop runs on, while a resource finishes its work in flight.
// A change is a coroutine, so that its code reads from top to bottom across such a pause.

// maxQueuedChanges limits the changes that wait behind a paused change.
const maxQueuedChanges = 1024

var errTooManyChanges = errors.New("too many starts, stops and reloads are waiting; try again")

// changes is the state of the change in progress, and the queue behind it.
type changes struct {
	queuedChanges fifo[func()]
	// resumeChange runs the change until it pauses or ends. It is nil while there is none.
	resumeChange func() (struct{}, bool)
	// pauseChange, which only the change itself may call, returns to the caller of resumeChange.
	pauseChange func(struct{}) bool
	// mayResume is the condition that a paused change waits for, and nil at other times.
	mayResume func() bool
	// changing says that the change's code is running, and is not paused.
	changing bool
}

// change runs apply as a change: at once, or after the changes that were asked for before. Gates that open
// meanwhile are announced when it pauses or ends. done, unless it is nil, gets the result once all has settled.
func (h *Host) change(apply func() error, done func(error)) {
	h.queuedChanges.push(func() {
		err := h.runChange(apply)
		if done != nil {
			done(err)
		}
	})
	h.betweenTasks(h.startChanges)
}

// startChanges runs the queued changes, unless one is in progress and so will go on to them.
func (h *Host) startChanges() {
	if h.resumeChange == nil {
		h.resumeChange, _ = iter.Pull(h.runChanges)
		h.resumeChange()
	}
}

// request is change for an operator or a script, who may ask faster than changes get done.
func (h *Host) request(apply func() error, done func(error)) {
	if h.queuedChanges.len() < maxQueuedChanges {
		h.change(apply, done)
		return
	}
	h.loopLog.Warn(errTooManyChanges.Error())
	if done != nil {
		done(errTooManyChanges)
	}
}

// runChange runs one change. It survives a panic, so that the shutdown which follows can still stop the resources.
func (h *Host) runChange(apply func() error) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			h.Loop.Fail(recovered)
			err = h.Loop.Err()
		}
	}()

	h.drain()
	h.changing = true
	err = apply()
	h.drain()
	h.joinsWait = false
	h.awaitingSuccessor = nil
	h.letOthersRun()
	return err
}

// runChanges is the body of the coroutine. It ends when the queue is empty.
func (h *Host) runChanges(pause func(struct{}) bool) {
	h.pauseChange = pause
	defer func() {
		h.resumeChange = nil
		h.changing = false
	}()
	for !h.queuedChanges.empty() {
		next := h.queuedChanges.pop()
		next()
	}
}

// letOthersRun announces the gates that opened during a change, and retries the work that was postponed.
func (h *Host) letOthersRun() {
	h.changing = false
	h.announceOpenings()
	h.drain()
	h.retryPostponed()
}

// await pauses the change in progress until a condition holds, or the loop's time reaches a deadline.
func (h *Host) await(condition func() bool, deadline time.Duration) {
	met := func() bool { return condition() || h.Loop.Now() >= deadline }
	if met() {
		return
	}
	for _, r := range h.awaitingSuccessor {
		h.keepHolds(r, deadline)
	}

	// The condition is checked after each job and timer, so the alarm has nothing to do but fire.
	alarm := &eventloop.Timer{Fire: func() {}}
	h.Loop.Set(alarm, deadline)
	h.letOthersRun()
	h.mayResume = met
	h.pauseChange(struct{}{})

	h.mayResume = nil
	h.changing = true
	h.Loop.Clear(alarm)
}

// resumeIfDue continues a paused change whose wait is over, and reports whether there was one.
func (h *Host) resumeIfDue() bool {
	due := h.mayResume != nil && h.mayResume()
	if due {
		h.resumeChange()
	}
	return due
}
