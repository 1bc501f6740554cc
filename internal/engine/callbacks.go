package engine

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// A callback is a request and its response, in either direction:
//
//	["callback:request", id, resource, name, ...]
//	["callback:response", id, true, ...] or ["callback:response", id, false, reason]
const (

	// MaxCallbackTime is the longest that either side waits.
	MaxCallbackTime = 2 * time.Minute
	// maxOpenRequests is how many of one client's may be unanswered.
	maxOpenRequests = 32
)

// Why a callback fails.
const (
	ErrCallbackTimeout     = rt.Reason("callback_timeout")
	errCallbackBusy        = rt.Reason("callback_target_busy")
	errCallbackStopped     = rt.Reason("callback_target_stopped")
	ErrCallbackNotFound    = rt.Reason("callback_not_found")
	errCallbackUnavailable = rt.Reason("callback_resource_unavailable")
	errCallbackAbandoned   = rt.Reason("callback_handler_abandoned")
	errCallbackFailed      = rt.Reason("callback_failed")
)

// What a request and a response call values that do not fit in a frame.
var (
	requestReasons = PayloadReasons{
		TooMany:         "callback_too_many_arguments",
		TooLarge:        "callback_payload_too_large",
		NotSerializable: "callback_arguments_not_serializable",
	}
	responseReasons = PayloadReasons{
		TooMany:         "callback_too_many_results",
		TooLarge:        "callback_payload_too_large",
		NotSerializable: "callback_results_not_serializable",
	}
)

// callbacks are a player's open ones.
type callbacks struct {
	openRequests int
	lastCall     int64
	calls        map[int64]func([]rt.Value, error)
}

// Call asks the player's client for a resource, and calls done with the answer
// unless forget is called first.
func (p *Player) Call(resource, name string, args []rt.Value, done func([]rt.Value, error)) (forget func(), err error) {
	p.lastCall++
	id := p.lastCall
	frame, err := p.host.Frame(wire.CallbackRequest, append([]rt.Value{rt.Int(id), rt.String(resource), rt.String(name)}, args...))
	if err != nil {
		return nil, requestReasons.Rename(err)
	}
	if p.calls == nil {
		p.calls = map[int64]func([]rt.Value, error){}
	}
	p.calls[id] = done
	p.SendFrame(frame)
	return func() { delete(p.calls, id) }, nil
}

func (p *Player) takeResponse(args []rt.Value) {
	if len(args) < 2 {
		return
	}
	id, _ := rt.ToInt(args[0])
	done := p.calls[id]
	delete(p.calls, id)
	switch {
	case done == nil:
	case rt.Truthy(args[1]):
		done(args[2:], nil)
	default:
		done(nil, cmp.Or(rt.Reason(textArg(args[2:])), errCallbackFailed))
	}
}

func (p *Player) failCalls() {
	for _, id := range slices.Sorted(maps.Keys(p.calls)) {
		p.takeResponse([]rt.Value{rt.Int(id), rt.Bool(false), rt.String(errCallbackStopped)})
	}
}

func (p *Player) respond(id rt.Value, values []rt.Value, failure error) {
	if errors.Is(failure, ErrStopped) {
		failure = errCallbackStopped
	}
	if failure != nil {
		values = []rt.Value{rt.String(cmp.Or(failure.Error(), string(errCallbackFailed)))}
	}
	frame, err := p.host.Frame(wire.CallbackResponse, append([]rt.Value{id, rt.Bool(failure == nil)}, values...))
	if reason, refused := errors.AsType[rt.Reason](responseReasons.Rename(err)); !refused {
		p.SendFrame(frame)
	} else if !errors.Is(failure, reason) {
		p.respond(id, nil, reason)
	}
}

func (p *Player) takeRequest(args []rt.Value) {
	if len(args) < 3 {
		return
	}
	id, name := args[0], textArg(args[2:])
	switch r := p.host.resources[textArg(args[1:])]; {
	case r == nil || r.Instance == nil || !r.Instance.Allowed("network.events"):
		p.respond(id, nil, errCallbackUnavailable)
	case r.Instance.Callbacks[name] == nil:
		p.respond(id, nil, ErrCallbackNotFound)
	case p.openRequests >= maxOpenRequests || r.Instance.Overloaded():
		p.respond(id, nil, errCallbackBusy)
	case r.Instance.Postpone(func() { p.takeRequest(args) }):
	default:
		p.serveRequest(r.Instance, id, name, args[2:])
	}
}

// serveRequest takes over args, whose first it replaces with the player's id.
func (p *Player) serveRequest(i *Instance, id rt.Value, name string, args []rt.Value) {
	var deadline Timer
	answered := false
	args[0] = rt.Int(p.ID)
	task := i.NewTask(Origin{Kind: "callback", Name: name, Source: args[0]}, i.Callbacks[name].Value, args...)
	task.Done = func(results []rt.Value, err error) {
		if !answered {
			answered = true
			deadline.Clear()
			p.openRequests--
			p.respond(id, results, err)
		}
	}
	p.openRequests++
	i.SetTimer(&deadline, MaxCallbackTime, func() {
		i.WarnOnce("abandoned "+name, "%s has not answered after %s, so the client was refused", task, MaxCallbackTime)
		task.Done(nil, errCallbackAbandoned)
	})
	task.Start()
}
