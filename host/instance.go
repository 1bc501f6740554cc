package host

import (
	"go.uber.org/zap"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/runtime"
)

// Instance is one generation of a resource: its VM, from the load of its scripts to its stop or reload. A Go
// function whose first parameter is an *Instance is passed the resource that called it.
type Instance struct {
	// Host is the state of the host that the resource runs in.
	Host *State

	engine *engine.Instance
}

func instanceOf(e *engine.Instance) *Instance {
	i := engine.Local[Instance](e)
	if i.engine == nil {
		*i = Instance{Host: stateOf(e.Host), engine: e}
	}
	return i
}

// InstanceOf returns the resource that has called a Go function, for a function that takes only a thread.
func InstanceOf(t *runtime.Thread) *Instance { return instanceOf(engine.InstanceOf(t)) }

// OwnerOf implements runtime.Owner, which lets a Go function take an *Instance. It returns the resource that
// runs in a VM.
func (*Instance) OwnerOf(vm *runtime.VM) runtime.Owner {
	return instanceOf(vm.Owner.(*engine.Instance))
}

// Local returns your modules' state of a type for one generation of a resource. It starts as the zero value,
// and goes with the generation. Use a type of your own, since the type is the key.
func Local[T any](i *Instance) *T { return engine.Local[T](i.engine) }

// Name returns the name of the resource.
func (i *Instance) Name() string { return i.engine.Name() }

// Log returns a logger whose entries name the resource, and the player whose action is being handled.
// Only code on the loop may use it.
func (i *Instance) Log() *zap.Logger { return i.engine.Log }

// Require returns a runtime.Reason unless the resource's manifest declares a permission. The first refusal is
// logged with the script's line, from runtime.Thread.Site, and with the line to add to the manifest.
// stdlib.API.Needing does this for a whole function.
func (i *Instance) Require(at runtime.Site, permission string) error {
	return i.engine.Require(at, permission)
}

// MayPlace enforces the join gate for a function that moves or hurts a player. It returns a runtime.Reason if
// the player is nil or has no body, if another resource holds them, or if the caller is still loading.
// The command explore reports such a refusal as a race.
func (i *Instance) MayPlace(t *runtime.Thread, p *Player) error {
	if p == nil || p.ID == 0 {
		return engine.ErrNoPlayer
	}
	return i.engine.MayPlace(t, p.engine())
}

// Effect runs a change that others can notice. While the resource's scripts are loading, it keeps the change
// back until they have loaded, so that a reload that fails leaves no trace.
func (i *Instance) Effect(apply func()) { i.engine.Effect(apply) }

// OnClose runs undo when this generation ends, whether by a stop, a reload or a failed load. Calling forget
// takes that back.
func (i *Instance) OnClose(undo func()) (forget func()) { return i.engine.OnClose(undo) }
