package stdlib

import (
	"slices"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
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
	errNotLocal       = rt.Reason("promise_not_local")
	errCannotAwait    = rt.Reason("await_requires_scheduler_coroutine")
)

func definePromises(a API) {
	a.Define(newLocalPromise, "promise.new")
	a.Define(citizenAwait, "Citizen.Await")
	a.library.SetMeta(promiseType, "__name", promiseType)
	a.library.SetMeta(promiseType, "__metatable", promiseType)
	a.library.SetMeta(promiseType, "__index.await", func(t *rt.Thread) int { return promiseArg(t).awaitIfAble(t) })
	a.library.SetMeta(promiseType, "__index.next", promiseNext)
	a.library.SetMeta(promiseType, "__index.status", func(t *rt.Thread) string { return promiseArg(t).state })
	a.library.SetMeta(promiseType, "__index.resolve", func(t *rt.Thread) int {
		return settleByHand(t, resolved, slices.Clone(argsFrom(t, 2))...)
	})
	a.library.SetMeta(promiseType, "__index.reject", func(t *rt.Thread) int {
		reason, ok := t.Arg(2).Text()
		if !ok {
			reason = "promise_rejected"
		}
		return settleByHand(t, rejected, rt.Nil, rt.String(reason))
	})
}

func newLocalPromise(i *engine.Instance) rt.Value {
	p := newPromise(i)
	p.local = true
	return p.object
}

func settleByHand(t *rt.Thread, state string, values ...rt.Value) int {
	p := promiseArg(t)
	if !p.local {
		return refuse(t, errNotLocal)
	}
	return outcome(t, p.settle(state, values...))
}

// promise is a result that one resource may wait for.
type promise struct {
	instance  *engine.Instance
	object    rt.Value
	state     string
	values    []rt.Value // what await gives
	listeners []*listener
	local     bool // A script made it, and so may settle it.
	// settled, if set, hears of its settling even when the resource has ended.
	settled func()
}

func newPromise(i *engine.Instance) *promise {
	p := &promise{instance: i, state: pending}
	p.object = i.VM.NewObject(promiseType, p)
	return p
}

// newPending is newExpiring for a query, a request or a call of an export, which a
// resource that is stopping gets time to finish.
func newPending(i *engine.Instance, timeout time.Duration, late rt.Reason, settled func()) *promise {
	endWork := i.BeginWork()
	return newExpiring(i, timeout, late, func() {
		endWork()
		settled()
	})
}

// newExpiring makes the promise of an answer from elsewhere. It is rejected after a
// time, and cancelled when the resource ends. However it settles, it calls settled.
func newExpiring(i *engine.Instance, timeout time.Duration, late rt.Reason, settled func()) *promise {
	p, deadline := newPromise(i), &engine.Timer{}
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
			listener.hear()
		}
	}
	p.listeners = nil
	if p.settled != nil {
		p.settled()
	}
	return nil
}

// listener is something that waits for a promise.
type listener struct{ hear func() }

// listen calls hear when the promise settles, unless forget is called first.
func (p *promise) listen(hear func()) (forget func()) {
	added := &listener{hear}
	p.listeners = append(p.listeners, added)
	return func() {
		if !p.instance.Closed() {
			p.listeners = slices.DeleteFunc(p.listeners, func(other *listener) bool { return other == added })
		}
	}
}

// await gives the promise's values, waiting for them if need be.
func (p *promise) await(t *rt.Thread) []rt.Value {
	if p.state == pending {
		task := engine.TaskOf(t)
		task.Await(t, func() func() {
			return p.listen(func() { task.Wake() })
		})
	}
	return p.values
}

func citizenAwait(t *rt.Thread) int {
	if p, isPromise := rt.DataOf[*promise](t.Arg(1)); isPromise {
		return p.awaitIfAble(t)
	}
	return t.Fail(rt.Nil, rt.Reason("invalid_promise"))
}

// canAwait reports that the promise has settled, or that the running task may wait for it.
func (p *promise) canAwait(t *rt.Thread) bool { return p.state != pending || t.Task().Inline == "" }

func (p *promise) awaitIfAble(t *rt.Thread) int {
	if !p.canAwait(t) {
		return t.Fail(rt.Nil, errCannotAwait)
	}
	return t.Return(p.await(t)...)
}

// promiseNext starts a thread that awaits the promise and calls one of two functions.
func promiseNext(t *rt.Thread) int {
	p, onValues, onReason := promiseArg(t), t.Arg(2), t.Arg(3)
	for _, handler := range []rt.Value{onValues, onReason} {
		if _, isFunction := handler.Function(); !isFunction && !rt.IsNil(handler) {
			return t.Fail(rt.Nil, rt.Reason("invalid_promise_handler"))
		}
	}
	if !p.instance.HasRoomForTask() {
		return t.Fail(rt.Nil, errNoTaskSlot)
	}
	id := p.then(t, func(t *rt.Thread, values []rt.Value) {
		handler := onValues
		if isFailure(values) {
			handler = onReason
			values = values[1:]
		}
		if !rt.IsNil(handler) {
			t.Apply(handler, values...)
		}
	}, onValues, onReason)
	return t.Return(rt.Int(id))
}

// isFailure reports the shape `nil, reason`. A rejected promise has it, and so has one that an export
// resolved with a refusal of its own.
func isFailure(values []rt.Value) bool {
	if len(values) < 2 {
		return false
	}
	_, hasReason := values[1].Text()
	return rt.IsNil(values[0]) && hasReason
}

// then starts a thread that awaits the promise and calls use, which keeps held
// alive. The thread has the caller's `source`.
func (p *promise) then(t *rt.Thread, use func(t *rt.Thread, values []rt.Value), held ...rt.Value) (id int) {
	i, caller := p.instance, engine.TaskOf(t)
	i.CheckTaskQuota(t)
	body := rt.NewFunction(func(t *rt.Thread) int {
		use(t, p.await(t))
		return 0
	}, append(held, p.object)...)
	return startThread(i.NewTask(engine.Origin{Kind: "callback", Source: caller.Source, Reply: caller.Reply, At: t.Site()}, body))
}
