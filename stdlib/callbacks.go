package stdlib

import (
	"fmt"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	defaultCallbackTime = 10 * time.Second
	minCallbackTime     = 100 * time.Millisecond
	maxCallbackResource = 128

	errCallbackName = rt.Reason("invalid_callback_name")
)

var callbackReasons = offerReasons{errCallbackName, "callback_function_required", "callback_registration_limit"}

func defineCallbacks(a API) {
	g := a.Needing(networkEvents)
	g.Define(registerCallback, "Open77.net.register", "Open77.callbacks.register")
	g.Define(unregisterCallback, "Open77.net.unregister", "Open77.callbacks.unregister")
	g.Define(func(t *rt.Thread) int {
		answer, err := callClient(t)
		if err != nil {
			return t.Fail(rt.Nil, err)
		}
		return t.Return(answer.object)
	}, "Open77.net.callClient", "Open77.callbacks.callClient")
	g.Define(func(t *rt.Thread) int {
		answer, err := callClient(t)
		if err != nil {
			return t.Fail(rt.Nil, err)
		}
		return answer.awaitIfAble(t)
	}, "Open77.net.callClientAwait", "Open77.callbacks.callClientAwait")
}

func registerCallback(t *rt.Thread) int {
	return callbackReasons.offer(t, &engine.InstanceOf(t).Callbacks, t.Arg(1), t.Arg(2))
}

func unregisterCallback(i *engine.Instance, value rt.Value) error {
	name, isName := functionName(value)
	if !isName {
		return errCallbackName
	}
	if !i.Callbacks.Remove(name) {
		return engine.ErrCallbackNotFound
	}
	return nil
}

// callbackOptions are the table form of a callback's name. The fields are plain
// values, since a wrong one has a reason of its own and raises no error.
type callbackOptions struct {
	Name, Resource, Timeout rt.Value
}

// question says which of a client's handlers is asked, and for how long.
type question struct {
	resource, name string
	timeout        time.Duration
}

// readQuestion reads the second argument of callClient, which is a name or a table of options.
func readQuestion(t *rt.Thread) (question, error) {
	options := callbackOptions{Name: t.Arg(2)}
	if _, isTable := rt.AsTable(t.Arg(2)); isTable {
		if err := t.FromValue(t.Arg(2), &options); err != nil {
			t.ArgError(2, "%s", err)
		}
	}
	name, isName := functionName(options.Name)
	q := question{engine.InstanceOf(t).Name(), name, defaultCallbackTime}
	if !isName {
		return q, errCallbackName
	}
	if !rt.IsNil(options.Resource) {
		resource, _ := options.Resource.Text()
		if resource == "" || len(resource) > maxCallbackResource {
			return q, rt.Reason("invalid_callback_resource")
		}
		q.resource = resource
	}
	if !rt.IsNil(options.Timeout) {
		ms, _ := rt.ToFloat(options.Timeout)
		least, most := minCallbackTime.Milliseconds(), engine.MaxCallbackTime.Milliseconds()
		if !(ms >= float64(least) && ms <= float64(most)) {
			return q, fmt.Errorf("%w: it must be from %d to %d ms", rt.Reason("invalid_callback_timeout"), least, most)
		}
		q.timeout = milliseconds(ms)
	}
	return q, nil
}

// askedPlayer reads the first argument of callClient.
func askedPlayer(t *rt.Thread) (*engine.Player, error) {
	if isEveryone(t.Arg(1)) {
		return nil, rt.Reason("callback_broadcast_unsupported")
	}
	return receiverOf(engine.InstanceOf(t), t.Arg(1))
}

func isEveryone(target rt.Value) bool {
	id, isWhole := rt.ToInt(target)
	return isWhole && id == engine.Everyone
}

// receiverOf gives the player that a callback or a latent event is for.
func receiverOf(i *engine.Instance, target rt.Value) (*engine.Player, error) {
	id, isWhole := rt.ToInt(target)
	if !isWhole {
		return nil, errPlayerID
	}
	return presentPlayer(i, int(id))
}

// openQuestions counts those that are not answered yet, of a resource and of a host.
type openQuestions struct{ count int }

func callClient(t *rt.Thread) (*promise, error) {
	t.Charge(500)
	i := engine.InstanceOf(t)
	if i.Loading() {
		return nil, engine.ErrPreparing
	}
	p, err := askedPlayer(t)
	if err != nil {
		return nil, err
	}
	q, err := readQuestion(t)
	if err != nil {
		return nil, err
	}
	own := engine.Local[openQuestions](i)
	all := engine.Shared[openQuestions](i.Host)
	switch {
	case own.count >= maxCallsEach:
		return nil, rt.Reason("callback_request_limit")
	case all.count >= maxCallsPerHost:
		return nil, rt.Reason("callback_host_limit")
	}
	var answer *promise
	forget, err := p.Call(q.resource, q.name, argsFrom(t, 3), func(values []rt.Value, err error) {
		answer.finish(values, err)
	})
	if err != nil {
		return nil, err
	}
	own.count++
	all.count++
	answer = newExpiring(i, q.timeout, engine.ErrCallbackTimeout, func() {
		own.count--
		all.count--
		forget()
	})
	return answer, nil
}
