package stdlib

import (
	"slices"
	"time"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

const promiseType = "promise"

// The states of a promise.
const (
	pending   = "pending"
	resolved  = "resolved"
	rejected  = "rejected"
	cancelled = "cancelled"
)

const (
	errAlreadySettled = rt.Reason("promise_already_settled")
	errCannotAwait    = rt.Reason("await_requires_scheduler_coroutine")
)

func definePromises(a api) {
	a.define(func(i *host.Instance) rt.Value { return newPromise(i).object }, "promise.new")
	a.define(awaitPromise, "Citizen.Await")
	a.SetMeta(promiseType, "__name", promiseType)
	a.SetMeta(promiseType, "__metatable", promiseType)
	a.SetMeta(promiseType, "__index.await", awaitPromise)
	a.SetMeta(promiseType, "__index.next", promiseNext)
	a.SetMeta(promiseType, "__index.status", func(t *rt.Thread) int { return t.Return(rt.String(promiseArg(t).state)) })
	a.SetMeta(promiseType, "__index.resolve", func(t *rt.Thread) int {
		return outcome(t, promiseArg(t).resolve(slices.Clone(argsFrom(t, 2))...))
	})
	a.SetMeta(promiseType, "__index.reject", func(t *rt.Thread) int {
		reason, ok := t.Arg(2).(rt.String)
		if !ok {
			reason = "promise_rejected"
		}
		return outcome(t, promiseArg(t).settle(rejected, rt.Nil, reason))
	})
}

// promise is a result that one resource may wait for.
type promise struct {
	instance  *host.Instance
	object    *rt.Object
	state     string
	values    []rt.Value // what await gives
	listeners []func()
	// settled, if set, hears of its settling even when the resource has ended.
	settled func()
}

func newPromise(i *host.Instance) *promise {
	p := &promise{instance: i, state: pending}
	p.object = i.VM.NewObject(promiseType, p)
	return p
}

// newPending makes the promise of work that goes on elsewhere. It is rejected after a
// time, and cancelled when the resource ends. However it settles, it calls settled.
func newPending(i *host.Instance, timeout time.Duration, late rt.Reason, settled func()) *promise {
	p, deadline := newPromise(i), &host.Timer{}
	i.SetTimer(deadline, timeout, func() { p.finish(nil, late) })
	forget := i.OnClose(func() { _ = p.settle(cancelled, rt.Nil, rt.String("promise_cancelled")) })
	p.settled = func() {
		deadline.Clear()
		forget()
		settled()
	}
	return p
}

// finish resolves or rejects a promise, unless it has settled.
func (p *promise) finish(values []rt.Value, err error) {
	if err != nil {
		_ = p.settle(rejected, rt.Nil, rt.String(err.Error()))
	} else {
		_ = p.resolve(values...)
	}
}

func promiseArg(t *rt.Thread) *promise { return rt.ObjectArg[*promise](t, 1, promiseType) }

// Held implements runtime.Holder.
func (p *promise) Held() []rt.Value { return p.values }

func (p *promise) resolve(values ...rt.Value) error { return p.settle(resolved, values...) }

func (p *promise) settle(state string, values ...rt.Value) error {
	if p.state != pending {
		return errAlreadySettled
	}
	p.state, p.values = state, values
	p.instance.VM.Adopt(values...)
	if !p.instance.Closed() {
		for _, listener := range p.listeners {
			listener()
		}
	}
	if p.listeners = nil; p.settled != nil {
		p.settled()
	}
	return nil
}

// await gives the promise's values, waiting for them if need be.
func (p *promise) await(t *rt.Thread) []rt.Value {
	if p.state == pending {
		task := host.TaskOf(t)
		task.Await(t, func() func() {
			p.listeners = append(p.listeners, func() { task.Wake() })
			return nil
		})
	}
	return p.values
}

func awaitPromise(t *rt.Thread) int { return promiseArg(t).awaitIfAble(t) }

func (p *promise) awaitIfAble(t *rt.Thread) int {
	if p.state == pending && t.Task().Inline != "" {
		return t.Fail(rt.Nil, errCannotAwait)
	}
	return t.Return(p.await(t)...)
}

// promiseNext starts a thread that awaits the promise and calls one of two functions.
func promiseNext(t *rt.Thread) int {
	p, onValues, onReason := promiseArg(t), t.Arg(2), t.Arg(3)
	for n, fn := range []rt.Value{onValues, onReason} {
		if !rt.IsNil(fn) {
			t.FunctionArg(n + 2)
		}
	}
	return t.Return(rt.Int(p.then(t, func(t *rt.Thread, values []rt.Value) {
		fn := onValues
		if p.state != resolved {
			fn, values = onReason, values[1:]
		}
		if !rt.IsNil(fn) {
			t.Apply(fn, values...)
		}
	}, onValues, onReason)))
}

// then starts a thread that awaits the promise and calls use, which keeps held
// alive. The thread has the caller's `source`.
func (p *promise) then(t *rt.Thread, use func(t *rt.Thread, values []rt.Value), held ...rt.Value) (id int) {
	i, caller := p.instance, host.TaskOf(t)
	i.CheckTaskQuota(t)
	i.NewTask(host.Origin{Kind: "callback", Source: caller.Source, Reply: caller.Reply}, rt.NewFunction(func(t *rt.Thread) int {
		use(t, p.await(t))
		return 0
	}, append(held, p.object)...)).Start()
	return nextTaskID(i)
}
