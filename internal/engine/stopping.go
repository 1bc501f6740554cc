package engine

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/readyroom/readyroom/internal/wire"
)

// StopGrace is how long a generation that is stopped or reloaded may go on with its work in flight.
const StopGrace = 10 * time.Second

// stopState is the state of a generation between its onResourceStop and its end.
type stopState struct {
	// deadline is the loop's time at which its work in flight is cut off.
	deadline time.Duration
	// postpones is set once its stop handlers have begun, and postponed counts what waits for its successor.
	postpones bool
	postponed int
	// cutOff counts the handlers that were ended early, by what the log is to say of them.
	cutOff []cutOff
}

// cutOff is one warning about tasks that were ended early, and the number of tasks that it stands for.
type cutOff struct {
	message string
	count   int
}

// BeginWork counts a query, a request or a call of an export as in flight, until end is
// called. A generation that is stopping is given time for it.
func (i *Instance) BeginWork() (end func()) {
	i.workInFlight++
	return func() { i.workInFlight-- }
}

// DelayStopFor keeps a stopping generation until a timer that its running task sets has fired, if that task is a
// stop or disconnect handler. The timers of other tasks do not count, since they may repeat for ever.
func (i *Instance) DelayStopFor(timer *Timer) { timer.delaysStop = i.current.delaysStop }

// hasTimerDelayingStop reports whether a timer of DelayStopFor is due by a deadline.
func (i *Instance) hasTimerDelayingStop(deadline time.Duration) bool {
	for owned := range i.owned.All() {
		timer, isTimer := owned.(*Timer)
		if isTimer && timer.delaysStop && timer.timer.Due() <= deadline {
			return true
		}
	}
	return false
}

// beginStop tells a generation and the others of its end, and runs all that can run at once.
func (h *Host) beginStop(i *Instance, reason string) {
	i.Resource.State, i.StopReason = Stopping, reason
	h.revision++
	if i.phase == running {
		i.phase = stopping
		i.stop.deadline = h.Loop.Now() + StopGrace
		i.endSleepers()
		i.requeueBacklog()
	}

	stop := hostEvent(wire.OnResourceStop, i.Name(), reason)
	if i.phase == stopping {
		stop.makeTasks(i, (*Task).startDelayingStop)
	}
	stop.Deliver(without(h.running, i)...)
	h.Emit(wire.ResourceStopped, i.Name(), h.revision)
	h.drain()

	i.stop.postpones = true
	i.makeJoinersWait()
	if i.IsBeingReplaced() {
		h.awaitingSuccessor = append(h.awaitingSuccessor, i.Resource)
	}
}

// IsBeingReplaced reports whether the generation is stopping for a reload or a restart.
func (i *Instance) IsBeingReplaced() bool {
	return i.StopReason == stopReload || i.StopReason == stopRestart
}

// isBusy reports whether a stopping generation has work in flight, and time left for it.
func (i *Instance) isBusy() bool {
	deadline := i.stop.deadline
	if i.phase != stopping || i.Host.Loop.Now() >= deadline {
		return false
	}
	return i.workInFlight > 0 || !i.usage.backlog.empty() ||
		i.hasTaskDelayingStop(deadline) || i.hasTimerDelayingStop(deadline)
}

// hasTaskDelayingStop reports whether a stop or disconnect handler may yet end by a deadline. A handler that
// sleeps until after the deadline is not waited for.
func (i *Instance) hasTaskDelayingStop(deadline time.Duration) bool {
	for task := range i.allTasks() {
		if task.delaysStop && (!task.alarm.IsSet() || task.alarm.timer.Due() <= deadline) {
			return true
		}
	}
	return false
}

// allTasks yields the tasks that are queued, running or waiting. The caller must not end any of them meanwhile.
func (i *Instance) allTasks() iter.Seq[*Task] {
	return func(yield func(*Task) bool) {
		for owned := range i.owned.All() {
			if task, isTask := owned.(*Task); isTask && !yield(task) {
				return
			}
		}
	}
}

// endSleepers ends the tasks that are in a plain Wait, which may be part of a loop that never ends.
func (i *Instance) endSleepers() {
	for _, task := range slices.Collect(i.allTasks()) {
		if task.alarm.IsSet() && !task.delaysStop {
			task.cutOffInWait()
		}
	}
}

// cutOffInWait ends a task at a plain Wait. That is how a thread always ends, but a
// handler may have been half done, so the log names it.
func (task *Task) cutOffInWait() {
	if !task.isThread() {
		task.noteCutOff("in a Wait")
	}
	task.Cancel()
}

// isThread reports whether the task is a thread, a tick or a timer, which a stop is expected to end.
func (task *Task) isThread() bool {
	return task.Kind == "thread" || task.Kind == "tick" || task.Kind == "timer"
}

// noteCutOff records, for endStop to log, that a task is about to be ended early. All the tasks that stand at one
// line make one entry.
func (task *Task) noteCutOff(how string) {
	if task.done || task.dropped {
		return
	}
	at := cmp.Or(task.lua.Site(), task.Site(), task.At)
	message := fmt.Sprintf("%s: %s was cut off %s", at, task, how)

	all := &task.Instance.stop.cutOff
	found := slices.IndexFunc(*all, func(c cutOff) bool { return c.message == message })
	if found < 0 {
		found = len(*all)
		*all = append(*all, cutOff{message: message})
	}
	(*all)[found].count++
}

// endStop closes a generation that is no longer busy, and logs what that cuts off.
func (i *Instance) endStop() {
	late := i.phase == stopping && i.Host.Loop.Now() >= i.stop.deadline
	for task := range i.allTasks() {
		switch {
		case late && (task.waiting || !task.isThread()):
			task.noteCutOff(fmt.Sprintf("after %s", StopGrace))
		case task.waiting && !task.isThread() && task.lua.Site().File != "":
			task.noteCutOff("while it waited")
		}
	}

	for _, cut := range i.stop.cutOff {
		times := ""
		if cut.count > 1 {
			times = fmt.Sprintf(", %d times", cut.count)
		}
		i.Log.Warn(fmt.Sprintf("%s%s (%s)", cut.message, times, i.StopReason))
	}
	i.stop.postpones = false
	i.stop.cutOff = nil
	i.close()
}

// awaitDisconnectHandlers gives the disconnect handlers of a shutdown their time before any resource stops, since
// they may call on any resource. It cancels those that do not finish, so that they do not get that time twice.
func (h *Host) awaitDisconnectHandlers() {
	deadline := h.Loop.Now() + StopGrace
	unfinished := func(i *Instance) bool { return i.phase == running && i.hasTaskDelayingStop(deadline) }
	h.await(func() bool { return !slices.ContainsFunc(h.running, unfinished) }, deadline)
	for _, i := range h.running {
		for _, task := range slices.Collect(i.allTasks()) {
			if task.delaysStop {
				task.noteCutOff(fmt.Sprintf("as it needed more than %s", StopGrace))
				task.Cancel()
			}
		}
	}
}
