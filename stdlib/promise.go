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

	a.defineObjectType(promiseType)
	a.library.SetMeta(promiseType, "__index.await", promiseAwait)
	a.library.SetMeta(promiseType, "__index.next", promiseNext)
	a.library.SetMeta(promiseType, "__index.status", promiseStatus)
	a.library.SetMeta(promiseType, "__index.resolve", promiseResolve)
	a.library.SetMeta(promiseType, "__index.reject", promiseReject)
}

func newLocalPromise(i *engine.Instance) rt.Value {
	p := newPromise(i)
	p.local = true
	return p.object
}

func promiseAwait(t *rt.Thread) int { return promiseArg(t).awaitIfAble(t) }

func promiseStatus(t *rt.Thread) string { return promiseArg(t).state }

func promiseResolve(t *rt.Thread) int {
	return settleByHand(t, resolved, slices.Clone(argsFrom(t, 2))...)
}

func promiseReject(t *rt.Thread) int {
	reason, isString := t.Arg(2).Text()
	if !isString {
		reason = "promise_rejected"
	}
	return settleByHand(t, rejected, rt.Nil, rt.String(reason))
}

// settleByHand settles the promise that is the first argument, and refuses one that the host has made.
func settleByHand(t *rt.Thread, state string, values ...rt.Value) int {
	p := promiseArg(t)
	if !p.local {
		return refuse(t, errNotLocal)
	}
	return outcome(t, p.settle(state, values...))
}

// promise is a result that one resource may wait for.
type promise struct {
	instance *engine.Instance
	// object is the promise as the script holds it.
	object rt.Value
	state  string
	// values are what await returns once the promise has settled. After a failure they are `nil, reason`.
	values    []rt.Value
	listeners []*listener
	// local says that a script made the promise, and so may settle it.
	local bool
	// settled, if set, is called when the promise settles. Unlike a listener, it is called even if the resource
	// has ended.
	settled func()
}

func newPromise(i *engine.Instance) *promise {
	p := &promise{instance: i, state: pending}
	p.object = i.VM.NewObject(promiseType, p)
	return p
}

// newPending is newExpiring for a query, a request or a call of an export, which a
// resource that is stopping gets time to finish.
func newPending(i *engine.Instance, timeout time.Duration, timeoutReason rt.Reason, settled func()) *promise {
	endWork := i.BeginWork()
	return newExpiring(i, timeout, timeoutReason, func() {
		endWork()
		settled()
	})
}

// newExpiring makes the promise of an answer from elsewhere. The promise is rejected with timeoutReason if it is
// still pending after the timeout, and cancelled when the resource ends. However it settles, it calls settled.
func newExpiring(i *engine.Instance, timeout time.Duration, timeoutReason rt.Reason, settled func()) *promise {
	p := newPromise(i)
	deadline := &engine.Timer{}
	i.SetTimer(deadline, timeout, func() { p.finish(nil, timeoutReason) })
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

// settle sets the final state and values of a pending promise, and tells whatever waits for it.
func (p *promise) settle(state string, values ...rt.Value) error {
	if p.state != pending {
		return errAlreadySettled
	}
	p.state = state
	p.values = values
	p.instance.VM.Adopt(values...)

	if !p.instance.Closed() {
		for _, listener := range p.listeners {
			listener.notify()
		}
	}
	p.listeners = nil
	if p.settled != nil {
		p.settled()
	}
	return nil
}

// listener is something that waits for a promise.
type listener struct{ notify func() }

// listen calls notify when the promise settles, unless forget is called first.
func (p *promise) listen(notify func()) (forget func()) {
	added := &listener{notify: notify}
	p.listeners = append(p.listeners, added)
	return func() {
		if !p.instance.Closed() {
			p.listeners = slices.DeleteFunc(p.listeners, func(other *listener) bool { return other == added })
		}
	}
}

// await returns the promise's values, and first suspends the task if the promise is pending.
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

// canAwait reports whether the promise has settled, or the running task may wait for it.
func (p *promise) canAwait(t *rt.Thread) bool { return p.state != pending || t.Task().Inline == "" }

// awaitIfAble returns the promise's values to the script, or `nil, reason` where the task may not wait.
func (p *promise) awaitIfAble(t *rt.Thread) int {
	if !p.canAwait(t) {
		return t.Fail(rt.Nil, errCannotAwait)
	}
	return t.Return(p.await(t)...)
}

// promiseNext starts a thread that awaits the promise and calls one of two functions.
func promiseNext(t *rt.Thread) int {
	p := promiseArg(t)
	onValues, onReason := t.Arg(2), t.Arg(3)
	for _, handler := range []rt.Value{onValues, onReason} {
		if !isFunction(handler) && !rt.IsNil(handler) {
			return t.Fail(rt.Nil, rt.Reason("invalid_promise_handler"))
		}
	}
	if !p.instance.HasRoomForTask() {
		return t.Fail(rt.Nil, errNoTaskSlot)
	}

	callHandler := func(t *rt.Thread, values []rt.Value) {
		handler := onValues
		if isFailure(values) {
			handler = onReason
			values = values[1:]
		}
		if !rt.IsNil(handler) {
			t.Apply(handler, values...)
		}
	}
	id := p.then(t, callHandler, onValues, onReason)
	return t.Return(rt.Int(id))
}

// isFailure reports whether values have the shape `nil, reason`. A rejected promise has that shape, and so has a
// promise that an export has resolved with a refusal of its own.
func isFailure(values []rt.Value) bool {
	if len(values) < 2 {
		return false
	}
	_, hasReason := values[1].Text()
	return rt.IsNil(values[0]) && hasReason
}

// then starts a thread that awaits the promise and calls use, and returns the thread's id. The thread has the
// caller's `source`. held are the Lua values that use refers to, which must stay alive until then.
func (p *promise) then(t *rt.Thread, use func(t *rt.Thread, values []rt.Value), held ...rt.Value) (id int) {
	p.instance.CheckTaskQuota(t)
	awaitAndUse := func(t *rt.Thread) int {
		use(t, p.await(t))
		return 0
	}
	body := rt.NewFunction(awaitAndUse, append(held, p.object)...)

	caller := engine.TaskOf(t)
	origin := engine.Origin{Kind: "callback", Source: caller.Source, Reply: caller.Reply, At: t.Site()}
	return startThread(p.instance.NewTask(origin, body))
}
