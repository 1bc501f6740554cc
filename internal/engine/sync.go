package engine

import (
	"slices"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/wire"
)

// Refresh takes in a scan: resources that appeared become known, and those whose folder has
// gone are stopped unless it is back within MissingGrace. It starts and reloads nothing.
func (h *Host) Refresh(scan *catalog.Catalog) {
	first := h.catalog == nil
	if !first && scan.Revision <= h.catalog.Revision {
		return
	}

	listChanged := !first && !slices.Equal(h.catalog.Names(), scan.Names())
	h.catalog = scan

	selected, problems := scan.Select(h.Config.Resources.Load)
	problems = slices.Concat(scan.Problems, problems, h.DenialProblems())
	for _, problem := range problems {
		if !slices.Contains(h.problems, problem) {
			h.Log.Warn(problem)
		}
	}

	h.selected = selected
	h.problems = problems
	for name := range scan.Bundles {
		h.resourceCalled(name)
	}
	for name, r := range h.resources {
		h.takeBundle(r, scan.Bundles[name])
	}
	if listChanged {
		h.AnnounceRefresh()
	}
}

// AnnounceRefresh tells resources that the list of resources was read again.
func (h *Host) AnnounceRefresh() {
	h.Emit(wire.OnResourceListRefresh)
	h.Emit(wire.ResourceRefreshed, h.catalog.Revision)
}

// Sync is Refresh, and then makes what runs match the files: it reloads what
// changed, and starts what is new or has been mended. That is a change, as ReloadResource is.
func (h *Host) Sync(scan *catalog.Catalog) {
	h.Refresh(scan)
	// A sync that is queued already will see this scan too.
	if !h.syncIsQueued {
		h.syncIsQueued = true
		h.change(h.syncAll, nil)
	}
}

// syncAll is the change that Sync asks for.
func (h *Host) syncAll() error {
	h.syncIsQueued = false
	// Namespaces come first, so that they are there when other scripts load.
	h.syncSome((*Resource).providesNamespace)
	h.syncSome(func(*Resource) bool { return true })
	h.startFirstThreads()
	return nil
}

// syncSome does the work of Sync for the resources that are chosen. Failures are
// logged, and kept in each resource's Err.
func (h *Host) syncSome(chosen func(*Resource) bool) {
	h.startingMany = false
	for _, i := range h.running {
		r := i.Resource
		isRunning := r.Instance == i && i.phase == running
		if !isRunning || r.awaitsFolder() || !chosen(r) {
			continue
		}
		if !i.outdated(r.Bundle) {
			// None of the files that it uses has changed, so it takes the new bundle without a reload.
			i.bundle = r.Bundle
			r.Err = nil
			r.tried = r.Bundle.Hash
		} else if r.tried != r.Bundle.Hash {
			_ = h.reload(r)
		}
	}
	// As in Open77, a thread made at file scope finds the resources that start with its own.
	h.startingMany = true
	for _, name := range slices.Concat(h.selected, h.catalog.Names()) {
		if r := h.resources[name]; r != nil && chosen(r) && h.shouldRun(r) {
			_ = h.start(r)
		}
	}
}

// startFirstThreads queues the threads that were kept back while several resources were being started.
func (h *Host) startFirstThreads() {
	h.startingMany = false
	for _, i := range h.running {
		i.startFirstThreads()
	}
}

func (i *Instance) startFirstThreads() {
	for _, task := range i.firstThreads {
		task.Start()
	}
	i.firstThreads = nil
}

// shouldRun reports whether an operator or script has asked for a resource or, if none has said, the settings do.
func (h *Host) shouldRun(r *Resource) bool {
	if r.intent != bySettings {
		return r.intent == wanted
	}
	autoStart := h.Config.Resources.AutoStart && (r.Bundle.Manifest == nil || r.Bundle.Manifest.AutoStart)
	return autoStart && slices.Contains(h.selected, r.Name)
}
