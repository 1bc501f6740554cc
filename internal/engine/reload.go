package engine

import (
	"cmp"
	"errors"
	"slices"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/logs"
)

// reload replaces a running generation, and makes two promises: code that does not load changes nothing, and code
// that does load sees all that the old generation saved. So the new code is loaded on trial before the old one is
// told to stop, and loaded again afterwards if it may have missed something.
func (h *Host) reload(r *Resource) error {
	if err := r.checkPresent(); err != nil || h.closing {
		return err
	}
	old := r.Instance
	bundle := r.Bundle
	var candidate trialLoad
	err := h.startDependencies(r)
	if err == nil {
		candidate, err = h.loadOnTrial(r, bundle)
	}
	if err != nil {
		return h.setFault(r, Running, "reload failed, so the old version keeps running", err)
	}

	runsBefore := old.runs
	h.beginStop(old, stopReload)
	// Any Lua of the old generation may have saved something, and in a pause anything may happen.
	missedNothing := old.runs == runsBefore && !old.isBusy()
	if !missedNothing {
		candidate.discard()
	}
	h.await(func() bool { return !old.isBusy() }, old.stop.deadline)
	old.endStop()

	next := candidate.keep()
	if next == nil {
		next, err = h.load(r, bundle)
	}
	if err != nil {
		return h.fallBack(old, bundle, err)
	}
	h.replace(old, next, "reloaded")
	return nil
}

// replace commits a generation in an old one's place in the start order.
func (h *Host) replace(old, next *Instance, verb string) {
	h.running = slices.Clone(h.running)
	h.running[slices.Index(h.running, old)] = next
	h.commit(next, verb)
}

// fallBack starts the old code afresh on what it saved, since the new code has failed on that.
func (h *Host) fallBack(old *Instance, failed *catalog.Bundle, cause error) error {
	r := old.Resource
	again, err := h.load(r, old.bundle)
	if err != nil {
		h.stopAsFailed(r, "reload failed, and the old version did not start again", errors.Join(cause, err))
		return cause
	}
	h.replace(old, again, "started again")
	_ = h.setFault(r, Running, "reload failed on what the old version saved, so that one was started again", cause)
	r.tried = failed.Hash // A later save may have come in meanwhile.
	return cause
}

// trialLoad is a generation that has loaded beside the one that it is to replace. It holds no generation once it
// has been discarded.
type trialLoad struct {
	instance   *Instance
	releaseLog func()
}

// errTrialStored makes the store undo what a trial load stored, although the load went well.
var errTrialStored = errors.New("the old generation must not see this")

// loadOnTrial loads new code with every effect kept back. Its log is kept back too, so that a script that is run
// twice logs once. What it stores cannot be kept back, since it may read that again, so that is undone and the
// generation is discarded.
func (h *Host) loadOnTrial(r *Resource, b *catalog.Bundle) (trialLoad, error) {
	i, err := h.prepare(r, b)
	if err != nil {
		return trialLoad{}, err
	}
	candidate := trialLoad{instance: i}
	i.Log, candidate.releaseLog = logs.Hold(i.Log)

	var failure error
	undone := h.Store.Try(func() error {
		failure = i.runScripts()
		if h.Store.TrialChanged() {
			return cmp.Or(failure, errTrialStored)
		}
		return failure
	})
	if failure != nil {
		candidate.releaseLog()
	}
	if undone != nil {
		candidate.discard()
	}
	return candidate, failure
}

func (candidate *trialLoad) discard() {
	if candidate.instance != nil {
		candidate.instance.close()
		candidate.instance = nil
	}
}

// keep returns the generation for its commit, or nil if it was discarded.
func (candidate *trialLoad) keep() *Instance {
	if candidate.instance != nil {
		candidate.releaseLog()
	}
	return candidate.instance
}
