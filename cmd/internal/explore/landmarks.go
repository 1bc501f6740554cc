package explore

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/readyroom/readyroom/cmd/internal/check"
	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// landmarks are the places in the resources that a run has to reach if its silence is to mean anything.
// Plays read them at the same time, and only collect, between batches, changes them.
type landmarks struct {
	api     *check.API
	library *rt.Library // the API's library, as observedLibrary returns it
	all     []check.Landmark
	// inHandler says, for each line number, whether a handler in any file spans it. It is a quick filter for trace.
	inHandler []bool
	reached
}

// reached has the places that have run: where handlers start, and where the gate was called.
type reached struct{ handlers, calls map[rt.Site]bool }

func newReached() reached { return reached{map[rt.Site]bool{}, map[rt.Site]bool{}} }

func newLandmarks(api *check.API) *landmarks {
	return &landmarks{api: api, library: observedLibrary(api), reached: newReached()}
}

// add includes the landmarks of a resource.
func (l *landmarks) add(found []check.Landmark) {
	l.all = append(l.all, found...)
	for _, mark := range found {
		if !mark.IsHandler {
			continue
		}
		if missing := mark.Last + 1 - len(l.inHandler); missing > 0 {
			l.inHandler = append(l.inHandler, make([]bool, missing)...)
		}
		for line := mark.First; line <= mark.Last; line++ {
			l.inHandler[line] = true
		}
	}
}

// observedLibrary returns a copy of the API's library that records each call that holds, releases or places, in
// the *reached of the calling host. Watching lines would not do: in `if done then release(id) end` the line runs
// whether or not the call does.
func observedLibrary(api *check.API) *rt.Library {
	library := api.Library.Clone()
	for _, name := range api.GateFunctions() {
		library.Observe(name, func(t *rt.Thread) {
			record := *engine.Shared[*reached](engine.InstanceOf(t).Host)
			record.calls[t.Site()] = true
		})
	}
	return library
}

// trace makes a rig that has not started record what it reaches. The caller must provide the record to the rig's
// host as its shared *reached.
func (l *landmarks) trace(r *rig.Rig) *reached {
	record := new(newReached())
	r.Library = l.library
	if len(l.inHandler) == 0 {
		return record
	}
	// A handler's line also runs when it is registered, so only the running task shows that it was called.
	var lastTask *engine.Task
	noteTask := func(task *engine.Task) {
		if task != lastTask {
			lastTask = task
			record.handlers[task.Site()] = true
		}
	}
	r.Lines = func(site rt.Site) {
		if site.Line < len(l.inHandler) && l.inHandler[site.Line] && r.Host != nil {
			r.RunningTasks(noteTask)
		}
	}
	return record
}

// collect adds what one play has reached.
func (l *landmarks) collect(record *reached) {
	maps.Copy(l.handlers, record.handlers)
	maps.Copy(l.calls, record.calls)
}

func (l *landmarks) wasReached(mark check.Landmark) bool {
	if mark.IsHandler {
		return l.handlers[rt.Site{File: mark.File, Line: mark.First}]
	}
	for line := mark.First; line <= mark.Last; line++ {
		if l.calls[rt.Site{File: mark.File, Line: line}] {
			return true
		}
	}
	return false
}

// unreached names the landmarks that no play has reached, in the order of their files and lines.
func (l *landmarks) unreached(plan *rig.Plan) (names []string) {
	missed := slices.DeleteFunc(slices.Clone(l.all), l.wasReached)
	slices.SortFunc(missed, func(a, b check.Landmark) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.First, b.First), cmp.Compare(a.What, b.What))
	})
	for _, mark := range missed {
		names = append(names, fmt.Sprintf("%s:%d: %s", plan.PathOf(mark.File), mark.First, mark.What))
	}
	return slices.Compact(names)
}
