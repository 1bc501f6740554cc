package engine

import (
	"fmt"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/ring"
	rt "github.com/readyroom/readyroom/runtime"
)

// phase is how far a generation has come. It only ever moves forward.
type phase int

const (
	loading  phase = iota // Its scripts are running, and nobody else knows of it yet.
	running               // It has been committed.
	stopping              // It has been told of its end, and may finish its work in flight.
	failed                // It is about to be stopped, and runs no more Lua.
	closed                // It has released all that it owned.
)

// Instance is one generation of a resource: a VM, and everything that it has registered. close releases all of
// that, on a stop, a reload and a failure alike.
type Instance struct {
	Host     *Host
	Resource *Resource
	// Generation is 1 for the resource's first successful load, and counts up from there.
	Generation int
	VM         *rt.VM
	// Log names the resource and the cause in each entry, so only the loop may use it.
	Log *zap.Logger
	// StopReason is what onResourceStop was told. It stays empty if the load fails.
	StopReason string
	// Exports are for other resources to call, and Callbacks for clients.
	Exports, Callbacks Functions

	bundle *catalog.Bundle
	// used has the hashes of the files that the generation has asked for. A change to any of them reloads it.
	used        map[string]catalog.Hash
	permissions []string
	phase       phase
	// staged has the effects that wait for the commit.
	staged []func()
	// firstThreads were made while loading, and wait for the other resources that start with this one.
	firstThreads []*Task
	// loadBudget is the instructions that are left for the scripts while loading.
	loadBudget int
	// owned has the tasks, timers and cleanups that close releases.
	owned ring.Ring[releaser]

	// current is the task whose Lua is running, or nil.
	current *Task
	// tasks counts the tasks that are queued, running or waiting, and waiting counts the last of these kinds.
	tasks, waiting int
	// runs counts the times that a task was started or resumed.
	runs              int
	usage             turnUsage
	runawayAllowances runawayAllowances

	// workInFlight counts the calls of BeginWork that have not ended.
	workInFlight int
	stop         stopState

	modules moduleState
	// warned has the topics of WarnOnce.
	warned map[string]bool
	errors errorFilter
	listeners

	// memory is the size of the VM as Resource.Memory last measured it, at the loop's time measuredAt.
	memory           int
	measuredAt       time.Duration
	ranSinceMeasured bool
}

// OwnerOf lets bound functions take the calling resource as their first parameter.
func (*Instance) OwnerOf(vm *rt.VM) rt.Owner { return vm.Owner }

// InstanceOf returns the generation that has called a bound function.
func InstanceOf(t *rt.Thread) *Instance { return t.VM().Owner.(*Instance) }

func (h *Host) newInstance(r *Resource, b *catalog.Bundle) *Instance {
	i := &Instance{
		Host:        h,
		Resource:    r,
		Generation:  r.generations + 1,
		Log:         h.resourceLog(r.Name),
		bundle:      b,
		used:        map[string]catalog.Hash{},
		permissions: b.Manifest.Values("permission"),
		modules:     moduleState{},
		warned:      map[string]bool{},
		listeners:   newListeners(),
	}
	i.VM = rt.New(rt.Options{Library: h.library, Seed: h.random.Uint64(), Owner: i, Limits: h.vmLimits()})
	i.VM.SetHooks(h.luaHooks)
	return i
}

// vmLimits returns the limits that the settings put on each VM.
func (h *Host) vmLimits() rt.Limits {
	limits := &h.Config.Limits
	return rt.Limits{
		Instructions: limits.Instructions,
		MemoryBytes:  limits.MemoryMiB * mebibyte,
		Coroutines:   limits.Coroutines,
		CallDepth:    limits.CallDepth,
		ResultBytes:  limits.ResultMiB * mebibyte,
	}
}

// Name returns the resource's name.
func (i *Instance) Name() string { return i.Resource.Name }

// Bundle returns the files that the generation runs from.
func (i *Instance) Bundle() *catalog.Bundle { return i.bundle }

// Loading reports whether the generation's scripts are still being run for the first time.
func (i *Instance) Loading() bool { return i.phase == loading }

// Stopping reports whether the generation has been told of its end, has failed or has ended.
func (i *Instance) Stopping() bool { return i.phase > running }

// Live reports whether the generation has loaded, and can still run Lua.
func (i *Instance) Live() bool { return i.phase == running || i.phase == stopping }

// Closed reports whether the generation has ended.
func (i *Instance) Closed() bool { return i.phase == closed }

// Refusals for what a resource cannot do at the start or end of its life.
const (
	ErrPreparing = rt.Reason("resource_preparing")
	ErrStopping  = rt.Reason("resource_stopping")
)

// Effect runs something that others can notice. While the resource is loading
// it is kept for the commit instead, so that a failed load leaves no trace.
func (i *Instance) Effect(apply func()) {
	if i.phase != loading {
		apply()
		return
	}
	const timesTheTaskLimit = 8
	if len(i.staged) >= timesTheTaskLimit*i.Host.Config.Limits.Tasks {
		message := fmt.Sprintf("more than %d calls with effects while loading", len(i.staged))
		panic(&rt.Error{Value: rt.String(message)})
	}
	i.staged = append(i.staged, apply)
}

// File returns a Lua file as Bundle.File does. From now on a change to that file reloads the resource, and so does
// its appearance if it is missing.
func (i *Instance) File(name string) *catalog.File {
	const maxMissingFiles = 1024
	if len(i.used) < len(i.bundle.Files)+maxMissingFiles {
		i.used[name] = i.bundle.HashOf(name)
	}
	return i.bundle.File(name)
}

// outdated reports whether the resource would run differently from a newer bundle.
func (i *Instance) outdated(by *catalog.Bundle) bool {
	for name, hash := range i.used {
		if by.HashOf(name) != hash {
			return true
		}
	}
	return by.Err != nil || !slices.Equal(by.Scripts, i.bundle.Scripts)
}

// Permissions lists the permissions that the manifest declares.
func (i *Instance) Permissions() []string { return i.permissions }

// Allowed reports whether the manifest declares a permission.
func (i *Instance) Allowed(permission string) bool { return slices.Contains(i.permissions, permission) }

// Require returns an error unless the manifest declares a permission. The first time, it logs which line to add.
func (i *Instance) Require(at rt.Site, permission string) error {
	if i.Allowed(permission) {
		return nil
	}
	const format = "%s: permission denied; add this line to %s: permission %q"
	i.WarnOnce("permission "+permission, format, at, i.bundle.Manifest.File, permission)
	return rt.Reason("permission_denied:" + permission)
}

// releaser is something that a generation owns, and that must not outlive it.
type releaser interface{ release() }

type cleanup func()

func (c cleanup) release() { c() }

// OnClose runs undo when this generation ends, unless forget is called first.
func (i *Instance) OnClose(undo func()) (forget func()) {
	link := &ring.Link[releaser]{}
	i.owned.Add(link, cleanup(undo))
	return link.Remove
}

// close releases all that the instance owns, oldest first.
func (i *Instance) close() {
	i.phase = closed
	i.staged = nil
	i.flushErrors()
	for owned := range i.owned.Drain() {
		owned.release()
	}
	i.VM.Close()
}
