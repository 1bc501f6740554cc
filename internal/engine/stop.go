package engine

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/readyroom/readyroom/internal/ready"
	rt "github.com/readyroom/readyroom/runtime"
)

// The reasons that onResourceStop gives.
const (
	stopManual     = "manual"
	stopRestart    = "restart"
	stopReload     = "reload"
	stopDependency = "dependency_stopped"
	stopError      = "runtime_error"
	stopShutdown   = "shutdown"
)

// headStart is how long a resource that is finishing its work keeps the next one from being
// told to stop, unless it depends on that one. Without a limit, a database that hangs would
// cost a shutdown the whole StopGrace for each resource, and the service manager would kill it.
const headStart = time.Second

const forever = time.Duration(math.MaxInt64)

// stop stops a resource and first its dependants, and leaves them Stopped. It returns the resources that were
// running, in that order.
func (h *Host) stop(r *Resource, reason string) (stopped []*Resource) {
	order := h.stopOrder(nil, r.Instance)
	h.stopInOrder(order, func(i *Instance) string {
		if i.Resource == r || reason == stopRestart {
			return reason
		}
		return stopDependency
	})
	for _, i := range order {
		stopped = append(stopped, i.Resource)
	}
	return stopped
}

// stopAndBlock is stop for a resource that nobody wanted to stop. Its dependants start again when it does.
func (h *Host) stopAndBlock(r *Resource, reason string, state State) {
	for _, dependant := range h.stop(r, reason) {
		dependant.setState(Blocked, fmt.Errorf("the dependency %s is %s", r.Name, state))
	}
	r.setState(state, nil)
}

// stopAsFailed stops a resource, leaves it Failed, and logs what went wrong.
func (h *Host) stopAsFailed(r *Resource, what string, err error) {
	h.stopAndBlock(r, stopError, Failed)
	_ = h.setFault(r, Failed, what, err)
}

// fail has a running resource stopped for a fault of its own. It runs no more Lua from now on.
func (i *Instance) fail(err error) {
	h := i.Host
	i.phase = failed
	stop := func() error {
		// An earlier change may have stopped or replaced the generation.
		if i.Resource.Instance == i {
			h.stopAsFailed(i.Resource, "stopped", err)
		}
		return nil
	}
	h.Defer(func() { h.change(stop, nil) })
}

// stopAll is the change of a shutdown.
func (h *Host) stopAll() error {
	h.awaitDisconnectHandlers()
	var order []*Instance
	for _, i := range slices.Backward(h.running) {
		order = h.stopOrder(order, i)
	}
	h.stopInOrder(order, func(*Instance) string { return stopShutdown })
	return nil
}

// stopOrder adds a generation to an order, after all that depend on it.
func (h *Host) stopOrder(order []*Instance, i *Instance) []*Instance {
	if i == nil || slices.Contains(order, i) {
		return order
	}
	for _, other := range slices.Backward(h.running) {
		if other.dependsOn(i) {
			order = h.stopOrder(order, other)
		}
	}
	return append(order, i)
}

func (i *Instance) dependsOn(other *Instance) bool { return i.bundle.Manifest.DependsOn(other.Name()) }

// stopInOrder tells generations of their end, and closes them, both in the given order.
func (h *Host) stopInOrder(order []*Instance, reasonOf func(*Instance) string) {
	var finishing []*Instance
	for _, i := range order {
		until := h.Loop.Now() + headStart
		if slices.ContainsFunc(finishing, func(other *Instance) bool { return other.dependsOn(i) }) {
			until = forever
		}
		finishing = h.finishUntil(finishing, until)
		h.beginStop(i, reasonOf(i))
		finishing = append(finishing, i)
	}
	h.finishUntil(finishing, forever)
}

// finishUntil closes stopping generations in order, each when its work is done. It returns those that are still
// left when the loop's time reaches until.
func (h *Host) finishUntil(finishing []*Instance, until time.Duration) (left []*Instance) {
	for at, i := range finishing {
		h.await(func() bool { return !i.isBusy() }, min(i.stop.deadline, until))
		if i.isBusy() {
			return finishing[at:]
		}
		h.removeStopped(i)
	}
	return nil
}

// removeStopped closes a generation that has no successor yet, and takes away what its resource had.
func (h *Host) removeStopped(i *Instance) {
	r := i.Resource
	i.endStop()
	h.running = without(h.running, i)
	r.Instance = nil
	r.State = Stopped
	// A folder that is away for long may still be part of a deploy, which counts as a reload.
	if !h.droppingMissing {
		r.Saved = rt.Nil
	}
	h.replaceProvider(i, nil)
	i.Log.Info(fmt.Sprintf("stopped (%s)", i.StopReason))

	// After a restart the holds go only when the successor has had its chance to take them again.
	if i.StopReason != stopRestart {
		h.Barrier.Withdraw(r.Name, ready.Stopped, func() {})
	}
	h.removeBotsAndLabels(r.Name)
	h.Hooks.Stopped.Notify(i)
	h.drain()
}
