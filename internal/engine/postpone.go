package engine

import (
	"slices"
	"time"

	rt "github.com/readyroom/readyroom/runtime"
)

// While a generation finishes its work in flight, it takes on nothing new: it has saved
// what it knows, so any later change would be lost with it. What comes for it waits,
// in order, and is tried again once it has been replaced or has ended.

// postponement is the work that waits for resources to be replaced.
type postponement struct {
	postponed fifo[func()]
	// joinsWait says that the change in progress has stopped or blocked a resource that holds or checks joiners.
	joinsWait bool
	// awaitingSuccessor has the resources that the change in progress has stopped, and is yet to start again.
	awaitingSuccessor []*Resource
}

// Postpones reports whether the generation is finishing its work in flight, and so takes no new task. Tasks that
// its own running Lua starts are the exception.
func (i *Instance) Postpones() bool { return i.stop.postpones && i.current == nil }

// Postpone is for whoever is about to start a task of the resource. If it Postpones,
// this reports true and calls retry later, which must look the resource up again.
// What waits counts towards Overloaded.
func (i *Instance) Postpone(retry func()) bool {
	if !i.Postpones() {
		return false
	}
	i.stop.postponed++
	i.Host.postpone(func() {
		i.stop.postponed--
		retry()
	})
	return true
}

// PostponeFor is Postpone for work that asks the handlers of some events at once.
// It waits for any resource that handles one of them.
func (h *Host) PostponeFor(retry func(), events ...string) bool {
	if h.resumeChange == nil {
		return false
	}
	for _, i := range h.running {
		if i.Postpones() && slices.ContainsFunc(events, i.Handles) {
			return i.Postpone(retry)
		}
	}
	return false
}

// postpone queues retry for the next time that a change pauses or ends, and keeps its cause.
func (h *Host) postpone(retry func()) {
	cause := h.cause
	h.postponed.push(func() {
		defer h.restoreCause(h.setCause(cause))
		retry()
	})
}

func (h *Host) anyPostpones() bool { return slices.ContainsFunc(h.running, (*Instance).Postpones) }

// afterPostponed runs step once all that is postponed now has been dealt with.
func (h *Host) afterPostponed(step func()) {
	if h.postponed.empty() {
		step()
		return
	}
	h.postpone(func() {
		if h.anyPostpones() {
			h.afterPostponed(step)
		} else {
			step()
		}
	})
}

// retryPostponed retries the postponed work in order. Work whose resource is still finishing goes back in the
// queue, so while any resource postpones, the queue is gone through only once.
func (h *Host) retryPostponed() {
	for left := h.postponed.len(); left > 0 || !h.postponed.empty() && !h.anyPostpones(); left-- {
		retry := h.postponed.pop()
		retry()
		h.drain()
	}
}

// makeJoinersWait is for a resource that cannot answer for a while. If it holds or checks joiners, it would miss
// a player who came now, so joins wait for the end of the change.
func (i *Instance) makeJoinersWait() {
	if i.Host.Barrier.Involves(i.Name()) || i.Allowed(GatePermission) {
		i.Host.joinsWait = true
	}
}

// keepHolds keeps a resource's holds from expiring until a second after a time, before which it cannot refresh them.
func (h *Host) keepHolds(r *Resource, until time.Duration) {
	h.Barrier.Prolong(r.Name, until+time.Second)
}

// Block suspends the task, which is running on t, until another resource that Postpones has
// been replaced or has ended. The script is in a call that it does not expect to wait, so no other
// task of its resource runs meanwhile, except on an Errand that the other may be waiting for.
func (task *Task) Block(t *rt.Thread, on *Instance) {
	i := task.Instance
	i.makeJoinersWait()
	i.Host.keepHolds(i.Resource, on.stop.deadline)
	i.usage.blocked++
	defer func() { i.usage.blocked-- }()

	unblock := func() {
		task.unblocked = true
		task.Wake()
	}
	task.Await(t, func() func() {
		on.Postpone(unblock)
		return nil
	})
}
