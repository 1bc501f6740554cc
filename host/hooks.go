package host

import (
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/ready"
)

// Hooks let Go code follow a host. Each listener is called on the loop, as the thing happens.
type Hooks struct {
	// Joined tells of a player who has been admitted, before any resource's onPlayerConnected handler runs.
	Joined Hook[*Player]
	// Ready tells of a player whose gate has opened, before any resource's onPlayerReady handler runs.
	Ready Hook[*Player]
	// Left tells of a player who has gone, before any resource's onPlayerDisconnected handler runs.
	Left Hook[*Player]
	// HoldEnded tells of each hold on a joining player that has ended.
	HoldEnded Hook[EndedHold]
	// Stopped tells of a resource that has stopped or failed. A reload does not count.
	Stopped Hook[*Instance]
	// Failed tells of each error that no script has caught.
	Failed Hook[Failure]
}

// Hook is one kind of news from a host.
type Hook[T any] struct{ add func(listener func(T)) }

// Add has a listener called with each piece of news, for the life of the host. The listener must not block.
func (hook Hook[T]) Add(listener func(T)) { hook.add(listener) }

// EndedHold describes a resource's hold on a joining player, which has ended.
type EndedHold struct {
	PlayerID int
	Resource string
	// Reason is what the resource said that it was holding the player for.
	Reason string
	// Lasted is the time from the start of the hold to its end.
	Lasted time.Duration
	// TimedOut says that the hold passed its deadline, so that the host ended it.
	TimedOut bool
}

// Failure describes an error that no script has caught.
type Failure struct {
	Resource string
	// Message starts with the file and line of the error.
	Message string
	// Traceback lists the Lua calls that led to it.
	Traceback string
}

func hooksOf(e *engine.Host) Hooks {
	player := func(p *engine.Player) *Player { return (*Player)(p) }
	return Hooks{
		Joined:    convertHook(&e.Hooks.Joined, player),
		Ready:     convertHook(&e.Hooks.Ready, player),
		Left:      convertHook(&e.Hooks.Left, player),
		HoldEnded: convertHook(&e.Hooks.HoldEnded, describeHold),
		Stopped:   convertHook(&e.Hooks.Stopped, instanceOf),
		Failed:    convertHook(&e.Hooks.Failed, describeFailure),
	}
}

// convertHook returns a hook that passes on the news of one of the engine's, in a public form.
func convertHook[Inner, Public any](inner *engine.Hook[Inner], convert func(Inner) Public) Hook[Public] {
	return Hook[Public]{add: func(listener func(Public)) {
		inner.Add(func(news Inner) { listener(convert(news)) })
	}}
}

func describeHold(hold engine.EndedHold) EndedHold {
	return EndedHold{
		PlayerID: hold.Gate.Player,
		Resource: hold.Resource,
		Reason:   hold.Reason,
		Lasted:   hold.Until - hold.Since,
		TimedOut: hold.Ending == ready.Expired,
	}
}

func describeFailure(failure engine.Failure) Failure {
	return Failure{Resource: failure.Task.Instance.Name(), Message: failure.Message, Traceback: failure.Err.Traceback}
}
