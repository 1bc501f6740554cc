package engine

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/logs"
	"github.com/readyroom/readyroom/internal/ring"
	rt "github.com/readyroom/readyroom/runtime"
)

type phase int

const (
	loading phase = iota // its scripts are running, and nobody else knows of it yet
	running
	stopping
	failed // about to be stopped, and runs no more Lua
	closed
)

// Instance is one generation of a resource: a VM, and everything that it has
// registered. All of that goes in close, on a stop, a reload and a failure alike.
type Instance struct {
	Host       *Host
	Resource   *Resource
	Generation int
	VM         *rt.VM
	Log        *zap.Logger
	// StopReason is what onResourceStop was told. It stays empty if the load fails.
	StopReason string
	// Exports are for other resources to call, and Callbacks for clients.
	Exports, Callbacks Functions

	bundle            *catalog.Bundle
	used              map[string]catalog.Hash // the files that it has looked at
	permissions       []string
	phase             phase
	staged            []func()
	firstThreads      []*Task             // made while loading, and waiting for the resources that start with this one
	owned             ring.Ring[releaser] // what close releases
	usage             turnUsage
	runawayAllowances runawayAllowances
	loadBudget        int // the instructions that are left for its scripts
	current           *Task
	tasks             int // queued, running or waiting
	waiting           int
	runs              int // counts the times that a task was run or resumed
	workInFlight      int // in flight; see BeginWork
	stop              stopState
	modules           moduleState
	warned            map[string]bool
	errors            errorFilter
	listeners

	memory           int
	measuredAt       time.Duration
	ranSinceMeasured bool
}

// OwnerOf lets bound functions take the calling resource as their first parameter.
func (*Instance) OwnerOf(vm *rt.VM) rt.Owner { return vm.Owner }

// InstanceOf gives the resource that a bound function was called by.
func InstanceOf(t *rt.Thread) *Instance { return t.VM().Owner.(*Instance) }

func (h *Host) newInstance(r *Resource, b *catalog.Bundle) *Instance {
	i := &Instance{
		Host: h, Resource: r, Generation: r.generations + 1, Log: h.resourceLog(r.Name),
		bundle: b, used: map[string]catalog.Hash{}, permissions: b.Manifest.Values("permission"),
		modules: moduleState{}, warned: map[string]bool{}, listeners: newListeners(),
	}
	limits := h.Config.Limits
	i.VM = rt.New(rt.Options{Library: h.library, Seed: h.random.Uint64(), Owner: i, Limits: rt.Limits{
		Instructions: limits.Instructions, MemoryBytes: limits.MemoryMiB << 20, Coroutines: limits.Coroutines,
		CallDepth: limits.CallDepth, ResultBytes: limits.ResultMiB << 20,
	}})
	i.VM.SetHooks(h.luaHooks)
	return i
}

// Name gives the resource's name.
func (i *Instance) Name() string { return i.Resource.Name }

// Bundle gives the files that the instance runs from.
func (i *Instance) Bundle() *catalog.Bundle { return i.bundle }

// Loading reports that the resource's scripts are still being run for the first time.
func (i *Instance) Loading() bool { return i.phase == loading }

// Stopping reports that the resource has been told of its end.
func (i *Instance) Stopping() bool { return i.phase > running }

// Live reports a generation that has loaded, and can still run Lua.
func (i *Instance) Live() bool { return i.phase == running || i.phase == stopping }

// Closed reports a generation that has ended.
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
	if len(i.staged) >= 8*i.Host.Config.Limits.Tasks {
		panic(&rt.Error{Value: rt.String(fmt.Sprintf("more than %d calls with effects while loading", len(i.staged)))})
	}
	i.staged = append(i.staged, apply)
}

// File gives a Lua file as Bundle.File does. From now on a change to it reloads the resource.
func (i *Instance) File(name string) *catalog.File {
	if len(i.used) < len(i.bundle.Files)+1024 {
		i.used[name] = i.bundle.HashOf(name)
	}
	return i.bundle.File(name)
}

// outdated reports that the resource would run differently from other files.
func (i *Instance) outdated(by *catalog.Bundle) bool {
	for name, hash := range i.used {
		if by.HashOf(name) != hash {
			return true
		}
	}
	return by.Err != nil || !slices.Equal(by.Scripts, i.bundle.Scripts)
}

// Permissions lists those that the manifest declares.
func (i *Instance) Permissions() []string { return i.permissions }

// Allowed reports whether the manifest declares a permission.
func (i *Instance) Allowed(permission string) bool { return slices.Contains(i.permissions, permission) }

// Require refuses unless the manifest declares a permission, and the first time
// says which line to add.
func (i *Instance) Require(at rt.Site, permission string) error {
	if i.Allowed(permission) {
		return nil
	}
	i.WarnOnce("permission "+permission, "%s: permission denied; add this line to %s: permission %q", at, i.bundle.Manifest.File, permission)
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

// Timer is a loop timer that never outlives its instance.
type Timer struct {
	timer eventloop.Timer
	loop  *eventloop.Loop
	link  ring.Link[releaser]
	// delaysStop has a stopping generation wait for it; see DelayStopFor.
	delaysStop bool
}

// SetTimer makes timer call fire after a delay, as Host.After takes it.
func (i *Instance) SetTimer(timer *Timer, delay time.Duration, fire func()) {
	timer.loop = i.Host.Loop
	timer.timer.Fire = func() {
		timer.link.Remove()
		fire()
	}
	i.owned.Add(&timer.link, timer)
	timer.loop.Set(&timer.timer, i.Host.After(delay))
}

// IsSet reports a timer that has yet to fire.
func (t *Timer) IsSet() bool { return t.timer.IsSet() }

// Clear keeps the timer from firing.
func (t *Timer) Clear() {
	if t.IsSet() {
		t.loop.Clear(&t.timer)
		t.link.Remove()
	}
}

func (t *Timer) release() { t.Clear() }

// close releases all that the instance owns, oldest first.
func (i *Instance) close() {
	i.phase, i.staged = closed, nil
	i.flushErrors()
	for owned := range i.owned.Drain() {
		owned.release()
	}
	i.VM.Close()
}

// errorFilter folds a flood of one error into a count.
type errorFilter struct {
	message string
	count   int
	flush   Timer
}

const errorsBeforeFolding = 20

// report logs a task's uncaught error.
func (i *Instance) report(task *Task, err *rt.Error) {
	message := err.Error()
	placed := strings.Contains(message, i.Name()+"/") || strings.Contains(message, err.Site.File)
	if !placed {
		message = fmt.Sprintf("%s: %s", err.Site, message)
	}
	i.Resource.Errors++
	i.Resource.LastError = message
	i.Host.Hooks.Failed.Notify(Failure{task, err, message})
	if i.phase == loading {
		return // the failure of the load is reported instead
	}
	if message != i.errors.message {
		i.flushErrors()
		i.errors.message = message
		i.SetTimer(&i.errors.flush, time.Second, i.flushErrors)
	}
	i.errors.count++
	if i.errors.count <= errorsBeforeFolding {
		logs.Failure(i.Log, fmt.Sprintf("error in %s: %s", task, message), err.Traceback)
	}
}

func (i *Instance) flushErrors() {
	if more := i.errors.count - errorsBeforeFolding; more > 0 {
		i.Log.Error(fmt.Sprintf("%d more times: %s", more, i.errors.message))
	}
	i.errors.message, i.errors.count = "", 0
}
