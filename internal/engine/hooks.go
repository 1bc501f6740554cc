package engine

import (
	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/ready"
	rt "github.com/readyroom/readyroom/runtime"
)

// Hook is a list of Go functions that are called, on the loop and at once, when something happens.
type Hook[T any] struct {
	listeners []func(T)
	// loop records a listener's panic. If it is nil, the panic goes to the caller of Notify.
	loop *eventloop.Loop
}

// Add adds a listener for the life of the host.
func (hook *Hook[T]) Add(listener func(T)) { hook.listeners = append(hook.listeners, listener) }

func (hook *Hook[T]) hasListeners() bool { return len(hook.listeners) > 0 }

// Notify calls the listeners in the order that they were added.
func (hook *Hook[T]) Notify(news T) {
	for _, listener := range hook.listeners {
		hook.notifyOne(listener, news)
	}
}

func (hook *Hook[T]) notifyOne(listener func(T), news T) {
	defer func() {
		recovered := recover()
		if recovered == nil {
			return
		}
		// A hook that is notified within a script's call may raise a Lua error there.
		if _, isLua := recovered.(*rt.Error); isLua || hook.loop == nil {
			panic(recovered)
		}
		hook.loop.Fail(recovered)
	}()
	listener(news)
}

// Hooks let services and tools follow a host.
type Hooks struct {
	// Joined and Left come when a player has been admitted or has left, before the resources' handlers run.
	Joined, Left Hook[*Player]
	// Ready comes when a gate has opened, before the handlers of onPlayerReady run.
	Ready Hook[*Player]
	// BucketChanged comes when a player has moved to another routing bucket.
	BucketChanged Hook[*Player]
	// Stopped comes after a resource's stop or failure, but not for a reload.
	Stopped Hook[*Instance]
	// HoldEnded comes for each hold that ends, whatever ended it.
	HoldEnded Hook[EndedHold]
	// NamespaceChanged names a namespace whose provider has started, been reloaded or stopped.
	NamespaceChanged Hook[string]
	// MatchChanged comes with the id of a match that is loaded, or with "" once none is.
	MatchChanged Hook[string]
	// Called comes for each call of an export, also through a namespace, before it runs.
	Called Hook[ExportCall]
	// Refused comes for each placement that the gate refuses.
	Refused Hook[GateCall]
	// Released comes for each release by a running script, also one that is refused.
	Released Hook[GateCall]
	// Failed comes for each uncaught error.
	Failed Hook[Failure]
}

func (hooks *Hooks) reportPanicsTo(l *eventloop.Loop) {
	hooks.Joined.loop = l
	hooks.Left.loop = l
	hooks.Ready.loop = l
	hooks.BucketChanged.loop = l
	hooks.Stopped.loop = l
	hooks.HoldEnded.loop = l
	hooks.NamespaceChanged.loop = l
	hooks.MatchChanged.loop = l
	hooks.Called.loop = l
	hooks.Refused.loop = l
	hooks.Released.loop = l
	hooks.Failed.loop = l
}

// EndedHold is a hold, with the gate that it was on.
type EndedHold struct {
	ready.Hold
	Gate *ready.Gate
}

// GateCall is a script's attempt to place a player, or to release its hold on them.
type GateCall struct {
	Thread *rt.Thread
	Gate   *ready.Gate
	// Refusal is why the call was refused, or "" if it was not.
	Refusal rt.Reason
	// Stamped says that the script named the session that it meant.
	Stamped bool
}

// ExportCall is one resource's call of another's export. Args are valid only while the hook runs.
type ExportCall struct {
	Caller, Provider *Instance
	Name             string
	Args             []rt.Value
}

// Failure is an uncaught error. Its message starts with a file and line.
type Failure struct {
	Task    *Task
	Err     *rt.Error
	Message string
}
