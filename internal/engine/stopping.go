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
	deadline  time.Duration
	postpones bool
	postponed int
	// cutOff counts the handlers that were ended early, by what the log is to say of them.
	cutOff []cutOff
}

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

// DelayStopFor keeps a stopping generation until a timer that its running task sets has fired, if that task
// is a stop or disconnect handler. The timers of other tasks do not count, since they may repeat for ever.
func (i *Instance) DelayStopFor(timer *Timer) { timer.delaysStop = i.current.delaysStop }

// hasTimerDelayingStop reports a timer of DelayStopFor that is due by a deadline.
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
	stop.Deliver(slices.DeleteFunc(slices.Clone(h.running), func(other *Instance) bool { return other == i })...)
	h.Emit(wire.ResourceStopped, i.Name(), h.revision)
	h.drain()

	i.stop.postpones = true
	i.makeJoinersWait()
	if i.IsBeingReplaced() {
		h.awaitingSuccessor = append(h.awaitingSuccessor, i.Resource)
	}
}

// IsBeingReplaced reports a generation that is stopping for a reload or a restart.
func (i *Instance) IsBeingReplaced() bool {
	return i.StopReason == stopReload || i.StopReason == stopRestart
}

// isBusy reports a stopping generation that has work in flight, and time left for it.
func (i *Instance) isBusy() bool {
	if i.phase != stopping || i.Host.Loop.Now() >= i.stop.deadline {
		return false
	}
	deadline := i.stop.deadline
	return i.workInFlight > 0 || !i.usage.backlog.empty() || i.hasTaskDelayingStop(deadline) || i.hasTimerDelayingStop(deadline)
}

// hasTaskDelayingStop reports a stop or disconnect handler that may yet end by a deadline.
// One that sleeps until after it is not waited for.
func (i *Instance) hasTaskDelayingStop(deadline time.Duration) bool {
	for task := range i.allTasks() {
		if task.delaysStop && (!task.alarm.IsSet() || task.alarm.timer.Due() <= deadline) {
			return true
		}
	}
	return false
}

// allTasks gives those that are queued, running or waiting. None may end meanwhile.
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

func (task *Task) isThread() bool {
	return task.Kind == "thread" || task.Kind == "tick" || task.Kind == "timer"
}

// noteCutOff keeps a task that is about to be ended for the log. All that stand at one line make one entry.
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
	i.stop.postpones, i.stop.cutOff = false, nil
	i.close()
}

// awaitDisconnectHandlers gives those of a shutdown their time before any resource stops,
// since they may call on any. Those that are left do not get it a second time.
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
