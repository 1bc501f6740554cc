package stdlib

import (
	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	defaultCallbackMs = 10000
	minCallbackMs     = 100
	maxCallbackName   = 64

	errCallbackName = rt.Reason("invalid_callback_name")
)

func defineCallbacks(a api) {
	g := a.needing(networkEvents)
	g.define(func(i *host.Instance, name string, fn *rt.Function) error {
		return nameRefusal(i.Callbacks.Set(i, name, fn), errCallbackName, "callback_registration_limit")
	}, "Open77.net.register", "Open77.callbacks.register")
	g.define(func(i *host.Instance, name string) bool { return i.Callbacks.Remove(name) }, "Open77.net.unregister", "Open77.callbacks.unregister")
	g.define(func(t *rt.Thread) int {
		answer, err := callClient(t)
		if err != nil {
			return t.Fail(rt.Nil, err)
		}
		return t.Return(answer.object)
	}, "Open77.net.callClient", "Open77.callbacks.callClient")
	g.define(func(t *rt.Thread) int {
		answer, err := callClient(t)
		if err != nil {
			return t.Fail(rt.Nil, err)
		}
		return answer.awaitIfAble(t)
	}, "Open77.net.callClientAwait", "Open77.callbacks.callClientAwait")
}

type openCallbacks int

func callClient(t *rt.Thread) (*promise, error) {
	i, id := host.InstanceOf(t), int(t.IntArg(1))
	call := struct {
		Name    string
		Timeout float64
	}{Timeout: defaultCallbackMs}
	if name, ok := t.Arg(2).(rt.String); ok {
		call.Name = string(name)
	} else if err := rt.FromValue(t.Arg(2), &call); err != nil {
		t.ArgError(2, "%s", err)
	}
	open := host.Local[openCallbacks](i)
	p, err := presentPlayer(i, id)
	switch t.Charge(500); {
	case i.Loading():
		return nil, host.ErrPreparing
	case id == host.Everyone:
		return nil, rt.Reason("callback_broadcast_unsupported")
	case call.Name == "" || len(call.Name) > maxCallbackName:
		return nil, errCallbackName
	case !(call.Timeout >= minCallbackMs && call.Timeout <= float64(host.MaxCallbackTime.Milliseconds())):
		return nil, rt.Reason("invalid_callback_timeout")
	case err != nil:
		return nil, err
	case *open >= maxCallsEach:
		return nil, rt.Reason("callback_request_limit")
	}
	var answer *promise
	forget, err := p.Call(i.Name(), call.Name, argsFrom(t, 3), func(values []rt.Value, err error) { answer.finish(values, err) })
	if err != nil {
		return nil, err
	}
	*open++
	answer = newPending(i, milliseconds(call.Timeout), host.ErrCallbackTimeout, func() {
		*open--
		forget()
	})
	return answer, nil
}
