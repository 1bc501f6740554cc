package host

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/host/logging"
	"github.com/readyroom/readyroom/host/manifest"
	"github.com/readyroom/readyroom/host/ready"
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

// change runs a change to the set of resources as one step: no player comes or
// goes in it, and gates that open are announced after it. It, and so every method
// in this file, is for a job of the loop or a deferred step, never for a task.
func (h *Host) change(apply func()) {
	h.drain()
	h.changing = true
	apply()
	h.drain()
	h.changing = false
	h.announceOpenings()
}

// StartResource starts a resource, and first the ones it depends on.
func (h *Host) StartResource(r *Resource) (err error) {
	h.want(r)
	h.change(func() {
		err = h.start(r)
		h.startUnblocked()
	})
	return err
}

// StopResource stops a resource, and first the ones that depend on it. They stay
// stopped, whatever is saved, until they are started again.
func (h *Host) StopResource(r *Resource) {
	h.change(func() {
		for _, stopped := range append(h.stop(r, stopManual, Stopped, Stopped), r) {
			stopped.intent, stopped.State, stopped.Err = unwanted, Stopped, nil
		}
	})
}

// RestartResource stops a resource and its dependants, and starts them afresh.
func (h *Host) RestartResource(r *Resource) (err error) {
	h.want(r)
	h.change(func() {
		stopped := h.stop(r, stopRestart, Stopped, Stopped)
		err = h.start(r)
		for _, dependant := range slices.Backward(stopped) {
			if dependant != r {
				err = errors.Join(err, h.start(dependant))
			}
		}
		h.startUnblocked()
	})
	return err
}

// ReloadResource swaps a running resource for a new generation, or starts one
// that is not running. If the new one fails to load, nothing changes.
func (h *Host) ReloadResource(r *Resource) (err error) {
	if r.Instance == nil {
		return h.StartResource(r)
	}
	h.change(func() {
		err = h.reload(r)
		h.startUnblocked()
	})
	return err
}

func (h *Host) startUnblocked() {
	for _, r := range h.Resources() {
		if r.State == Blocked {
			_ = h.start(r) // logged, and kept in r.Err
		}
	}
}

// start does nothing to a running resource.
func (h *Host) start(r *Resource) error {
	if r.Instance != nil || h.closing {
		return nil
	}
	if r.State == Failed && r.tried == r.Bundle.Hash {
		return r.Err
	}
	if err := h.startDependencies(r); err != nil {
		return h.setFault(r, Blocked, "cannot start", err)
	}
	if r.Bundle.Err == nil {
		r.State = Starting
		h.Emit("onResourceStarting", r.Name)
		h.Emit("open77:resource:starting", r.Name, h.revision)
		h.drain()
	}
	i, err := h.load(r)
	if err != nil {
		return h.setFault(r, Failed, "failed to start", err)
	}
	h.running = append(slices.Clip(h.running), i)
	h.commit(i, "started")
	return nil
}

// setFault records and logs why a load failed. One that stays blocked for the
// same reason is logged once.
func (h *Host) setFault(r *Resource, state State, what string, err error) error {
	if state == Failed || r.Err == nil || r.Err.Error() != err.Error() || r.tried != r.Bundle.Hash {
		var traceback string
		if failure, ok := errors.AsType[*rt.Error](err); ok {
			traceback = failure.Traceback
		}
		logging.Failure(h.Log.Named(r.Name), fmt.Sprintf("%s: %s", what, err), traceback)
	}
	r.State, r.Err, r.tried = state, err, r.Bundle.Hash
	return err
}

// load runs a resource's scripts in a new VM that nobody else can see yet.
func (h *Host) load(r *Resource) (*Instance, error) {
	if r.Bundle.Err != nil {
		return nil, r.Bundle.Err
	}
	if err := h.checkNamespace(r); err != nil {
		return nil, err
	}
	i := h.newInstance(r)
	i.File(manifest.FileName)
	err := h.Store.Try(i.runScripts)
	r.loadFailed = err != nil
	if err != nil {
		i.close()
		return nil, err
	}
	r.screened = i.Allowed(GatePermission)
	return i, nil
}

func (i *Instance) runScripts() error {
	for _, script := range i.bundle.Scripts {
		chunk, err := i.File(script).Chunk()
		if err == nil {
			err = i.runWhileLoading(chunk.Function(i.VM.Globals))
		}
		if err != nil {
			return err
		}
	}
	return i.publishManifestExports()
}

func (i *Instance) runWhileLoading(fn rt.Value) error {
	_, err := i.NewTask(Origin{Kind: "script"}, fn).RunInline("cannot wait while the resource is loading; move this into CreateThread")
	if failure, ok := errors.AsType[*rt.Error](err); ok {
		failure.Value = rt.String(i.Resource.LastError) // the same, with its file and line
	}
	return err
}

// commit makes a loaded instance, which is in h.running, the resource's own.
func (h *Host) commit(i *Instance, verb string) {
	r, old := i.Resource, i.Resource.Instance
	r.Instance, r.State, r.Err, r.generations, r.tried = i, Running, nil, i.Generation, i.bundle.Hash
	i.phase, i.share = running, share{}
	h.replaceProvider(old, i)
	h.revision++
	i.Log.Info(verb)
	if ignored := i.bundle.Manifest.Ignored; len(ignored) > 0 {
		i.Log.Info("manifest_ignored_keys=" + strings.Join(ignored, ","))
	}
	h.emitOwnFirst(i, "onResourceStart", r.Name)
	h.Emit("open77:resource:started", r.Name, h.revision)
	h.Barrier.Withdraw(r.Name, ready.Reloaded, func() {
		for _, apply := range i.staged {
			apply()
		}
		i.staged = nil
	})
	h.drain()
}

func (h *Host) reload(r *Resource) error {
	var next *Instance
	err := h.startDependencies(r)
	if err == nil {
		next, err = h.load(r)
	}
	if err != nil {
		return h.setFault(r, Running, "reload failed, so the old version keeps running", err)
	}
	old := r.Instance
	h.retire(old, stopReload)
	h.running = slices.Clone(h.running)
	h.running[slices.Index(h.running, old)] = next
	h.commit(next, "reloaded")
	return nil
}

// retire lets an instance and the others hear of its end, and closes it.
func (h *Host) retire(i *Instance, reason string) {
	i.Resource.State, i.StopReason = Stopping, reason
	h.revision++
	if i.phase == running {
		i.phase = stopping
		i.share.catchUp.Clear()
		i.share = share{}
	}
	h.emitOwnFirst(i, "onResourceStop", i.Name(), reason)
	h.Emit("open77:resource:stopped", i.Name(), h.revision)
	h.drain()
	i.close()
}

// stop leaves r in one state and its dependants in another. It gives those that
// it stopped, in that order.
func (h *Host) stop(r *Resource, reason string, state, dependantState State) (stopped []*Resource) {
	i := r.Instance
	if i == nil || r.State == Stopping {
		return nil
	}
	r.State = Stopping
	inherited := stopDependency
	if reason == stopRestart || reason == stopShutdown {
		inherited = reason
	}
	for _, other := range slices.Backward(h.running) {
		if dependant := other.Resource; dependant.Instance == other && dependant.Manifest().DependsOn(r.Name) {
			stopped = append(stopped, h.stop(dependant, inherited, dependantState, dependantState)...)
			if dependantState == Blocked {
				dependant.Err = fmt.Errorf("the dependency %s is %s", r.Name, state)
			}
		}
	}
	h.retire(i, reason)
	h.running = slices.DeleteFunc(slices.Clone(h.running), func(other *Instance) bool { return other == i })
	r.Instance, r.State, r.Saved = nil, state, nil
	h.replaceProvider(i, nil)
	i.Log.Info(fmt.Sprintf("stopped (%s)", reason))
	ending := ready.Stopped
	if reason == stopRestart {
		ending = ready.Reloaded
	}
	h.Barrier.Withdraw(r.Name, ending, func() {})
	h.disown(r.Name)
	h.Hooks.Stopped.Tell(i)
	h.drain()
	return append(stopped, r)
}

func (h *Host) stopAll() {
	h.change(func() {
		for _, i := range slices.Backward(h.running) {
			h.stop(i.Resource, stopShutdown, Stopped, Stopped)
		}
	})
}

// fail stops a running resource for a fault of its own.
func (i *Instance) fail(err error) {
	h, r := i.Host, i.Resource
	i.phase = failed
	h.Defer(func() {
		if r.Instance == i {
			h.change(func() {
				h.stop(r, stopError, Failed, Blocked)
				_ = h.setFault(r, Failed, "stopped", err)
			})
		}
	})
}
