package host

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/manifest"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/text"
)

// State is where a resource stands.
type State string

// The states of a resource.
const (
	Discovered State = "discovered" // found, and never started
	Starting   State = "starting"
	Running    State = "running"
	Stopping   State = "stopping"
	Stopped    State = "stopped"
	Failed     State = "failed"  // a good save starts it
	Blocked    State = "blocked" // by a dependency; it starts when that does
	Missing    State = "missing"
)

// intent is whether an operator or script has said that a resource should run.
type intent int

const (
	bySettings intent = iota
	wanted
	unwanted
)

// Resource is a named folder of scripts, across its generations. It is read-only
// outside this package, apart from Saved.
type Resource struct {
	Name     string
	State    State
	Bundle   *catalog.Bundle // the latest files, which may not be the running ones
	Instance *Instance       // nil unless it is running or stopping
	Err      error           // why it is not running, or why its last reload failed
	// Saved is the value of Open77.state.save, which only a reload keeps.
	Saved rt.Value

	CPU          time.Duration // spent in its Lua
	Instructions int64
	Errors       int // uncaught ones
	LastError    string

	intent      intent
	generations int
	screened    bool         // its last generation had GatePermission
	tried       catalog.Hash // the files of the last load
	loadFailed  bool         // a script of the last load raised an error
}

// Manifest gives that of the running generation, or else the latest. It is nil if unreadable.
func (r *Resource) Manifest() *manifest.Manifest {
	if r.Instance != nil {
		return r.Instance.bundle.Manifest
	}
	return r.Bundle.Manifest
}

// Version gives the manifest's.
func (r *Resource) Version() string {
	if m := r.Manifest(); m != nil {
		return m.Version
	}
	return "?"
}

// Memory gives the bytes that the resource's VM held a moment ago. Measuring takes
// about 2 ms a MiB, so it is done once a second, and less often for a large VM.
func (r *Resource) Memory() int {
	i := r.Instance
	if i == nil {
		return 0
	}
	if now := i.Host.Loop.Now(); i.memory == 0 || now-i.measuredAt >= time.Second*time.Duration(1+i.memory>>22) && i.ranSinceMeasured {
		i.memory, i.measuredAt, i.ranSinceMeasured = i.VM.Memory(), now, false
	}
	return i.memory
}

// Loads counts its generations so far.
func (r *Resource) Loads() int { return r.generations }

// Tasks counts those that are queued, running or waiting.
func (r *Resource) Tasks() int {
	if r.Instance == nil {
		return 0
	}
	return r.Instance.tasks
}

// registry is the resources of a host.
type registry struct {
	catalog   *catalog.Catalog
	resources map[string]*Resource
	selected  []string             // by resources.load
	running   []*Instance          // in start order; replaced, never changed in place
	providers map[string]*Instance // by namespace
	problems  []string
	revision  int // counts starts and stops
}

// Resource gives a resource by name, or nil.
func (h *Host) Resource(name string) *Resource { return h.resources[name] }

// Resources lists all by name.
func (h *Host) Resources() []*Resource {
	return slices.SortedFunc(maps.Values(h.resources), func(a, b *Resource) int { return strings.Compare(a.Name, b.Name) })
}

// Instances lists the running resources in start order.
func (h *Host) Instances() []*Instance { return h.running }

// FindResource is Resource with an error that suggests the nearest name.
func (h *Host) FindResource(name string) (*Resource, error) {
	if r := h.resources[name]; r != nil {
		return r, nil
	}
	return nil, fmt.Errorf("no resource %q%s", name, text.Suggest(name, h.catalog.Names()))
}

// Refresh takes in a scan: resources that appeared become known, and those whose
// folder has gone are stopped. It starts and reloads nothing.
func (h *Host) Refresh(scan *catalog.Catalog) {
	first := h.catalog == nil
	if !first && scan.Revision <= h.catalog.Revision {
		return
	}
	selected, problems := scan.Select(h.Config.Resources.Load)
	problems = slices.Concat(scan.Problems, problems)
	for _, problem := range problems {
		if !slices.Contains(h.problems, problem) {
			h.Log.Warn(problem)
		}
	}
	listChanged := !first && !slices.Equal(h.catalog.Names(), scan.Names())
	h.catalog, h.selected, h.problems = scan, selected, problems
	h.change(func() {
		for _, r := range h.Resources() {
			if scan.Bundles[r.Name] == nil {
				h.stop(r, stopManual, Missing, Blocked)
				delete(h.resources, r.Name)
			}
		}
	})
	for name, bundle := range scan.Bundles {
		if h.resources[name] == nil {
			h.resources[name] = &Resource{Name: name, State: Discovered}
		}
		h.resources[name].Bundle = bundle
	}
	if listChanged {
		h.AnnounceRefresh()
	}
}

// AnnounceRefresh tells resources that the list of resources was read again.
func (h *Host) AnnounceRefresh() {
	h.Emit("onResourceListRefresh")
	h.Emit("open77:resource:refreshed", h.catalog.Revision)
}

// Sync is Refresh, and then makes what runs match the files: it reloads what
// changed, and starts what is new or has been mended.
func (h *Host) Sync(scan *catalog.Catalog) {
	h.Refresh(scan)
	h.change(func() {
		defer h.startFirstThreads()
		// Namespaces come first, so that they are there when other scripts load.
		h.syncSome((*Resource).providesNamespace)
		h.syncSome(func(*Resource) bool { return true })
	})
}

// syncSome does the work of Sync for the resources that are chosen. Failures are
// logged, and kept in each resource's Err.
func (h *Host) syncSome(chosen func(*Resource) bool) {
	h.startingMany = false
	for _, i := range h.running {
		switch r := i.Resource; {
		case r.Instance != i || i.phase != running || !chosen(r):
		case !i.outdated(r.Bundle):
			i.bundle, r.Err, r.tried = r.Bundle, nil, r.Bundle.Hash
		case r.tried != r.Bundle.Hash:
			_ = h.reload(r)
		}
	}
	// As in Open77, a thread made at file scope finds the resources that start with its own.
	h.startingMany = true
	for _, name := range slices.Concat(h.selected, h.catalog.Names()) {
		if r := h.resources[name]; chosen(r) && h.shouldRun(r) {
			_ = h.start(r)
		}
	}
}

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

func (h *Host) shouldRun(r *Resource) bool {
	if r.intent != bySettings {
		return r.intent == wanted
	}
	autoStart := h.Config.Resources.AutoStart && (r.Bundle.Manifest == nil || r.Bundle.Manifest.AutoStart)
	return autoStart && slices.Contains(h.selected, r.Name)
}
