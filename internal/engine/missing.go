package engine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/manifest"
)

// MissingGrace is how long a resource runs on after its folder has gone. A deploy often
// deletes a folder and writes it again, and that is to be a reload and no stop.
const MissingGrace = 5 * time.Second

// missingFolders is what a host remembers of resources whose folder has gone.
type missingFolders struct {
	// absent has the resources that have been dropped, so that one that returns is as its operator left it.
	absent map[string]*Resource
	// missingAlarm is set while the folder of a resource has gone and its grace has not ended.
	missingAlarm eventloop.Timer
	// droppingMissing says that dropMissing is stopping resources.
	droppingMissing bool
}

var errFolderGone = errors.New("its folder has gone")

func (r *Resource) checkPresent() error {
	if r.gone {
		return errFolderGone
	}
	return nil
}

// awaitsFolder reports whether a running resource lacks files, since its own folder or a dependency's has gone.
func (r *Resource) awaitsFolder() bool {
	isGone := func(d manifest.Dependency) bool {
		dependency := r.Instance.Host.resources[d.Name]
		return dependency != nil && dependency.gone
	}
	return r.gone || slices.ContainsFunc(r.Manifest().Dependencies, isGone)
}

// takeBundle gives a resource its latest files, which are nil if a scan did not find it.
func (h *Host) takeBundle(r *Resource, latest *catalog.Bundle) {
	if latest != nil && !r.isGivingWayTo(latest) {
		if r.State == Missing {
			r.setState(Stopped, nil)
		}
		r.Bundle = latest
		r.gone = false
		return
	}
	if !r.gone {
		r.gone = true
		h.missingAlarm.Fire = func() { h.Defer(func() { h.change(h.dropMissing, nil) }) }
		h.Loop.Set(&h.missingAlarm, h.Loop.Now()+MissingGrace)
	}
}

// isGivingWayTo reports whether a running resource's folder has gone, and has so uncovered a bundled resource or
// a stand-in of the same name.
func (r *Resource) isGivingWayTo(latest *catalog.Bundle) bool {
	if r.Instance == nil || latest.Dir == r.Bundle.Dir && latest.BuiltIn == r.Bundle.BuiltIn {
		return false
	}
	return latest.BuiltIn || latest.IsStandIn() && !r.Bundle.IsStandIn()
}

// dropMissing is the change that stops and forgets the resources whose folder has not come back.
func (h *Host) dropMissing() error {
	if h.missingAlarm.IsSet() {
		return nil // Another folder has gone while this change waited, and its grace covers all.
	}
	h.droppingMissing = true
	for _, r := range h.Resources() {
		if !r.gone {
			continue
		}
		if uncovered := h.catalog.Bundles[r.Name]; uncovered != nil {
			r.Bundle = uncovered
			r.gone = false
		} else if r.State != Missing {
			h.drop(r)
		}
	}
	h.droppingMissing = false
	return h.syncAll()
}

// drop stops a resource whose folder has not come back, and forgets it unless it checked connections.
func (h *Host) drop(r *Resource) {
	guarded := h.checksConnections(r) && r.State != Stopped && r.State != Discovered
	h.stopAndBlock(r, stopManual, Missing)
	switch {
	case !r.gone:
		r.State = Stopped // It came back while it was stopping.
	case guarded:
		// The players that it kept out must not get in because of a deploy that went wrong.
		const format = "its folder has gone, and it checked who may connect, so nobody can; `stop %s` lets players in"
		r.Err = fmt.Errorf(format, r.Name)
		h.resourceLog(r.Name).Error(r.Err.Error())
	default:
		h.forgetIfMissing(r)
	}
}

// forgetIfMissing takes a stopped resource off the list if its folder has gone.
func (h *Host) forgetIfMissing(r *Resource) {
	if r.gone && h.catalog.Bundles[r.Name] == nil {
		r.State = Missing
		delete(h.resources, r.Name)
		h.absent[r.Name] = r
	}
}

// resourceCalled returns the resource of a name, which it makes or brings back if need be.
func (h *Host) resourceCalled(name string) *Resource {
	if h.resources[name] == nil {
		r := h.absent[name]
		if r == nil {
			r = &Resource{Name: name, State: Discovered}
		}
		delete(h.absent, name)
		h.resources[name] = r
	}
	return h.resources[name]
}
