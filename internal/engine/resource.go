package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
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

	intent             intent
	generations        int
	checkedConnections bool         // its last generation had GatePermission
	tried              catalog.Hash // the files of the last load
	gone               bool         // the latest scan did not find its folder
	loadFailed         bool         // the last load did not come to its commit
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
	catalog      *catalog.Catalog
	resources    map[string]*Resource
	selected     []string             // by resources.load
	running      []*Instance          // in start order; replaced, never changed in place
	providers    map[string]*Instance // by namespace
	problems     []string
	syncIsQueued bool
	revision     int // counts starts and stops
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
