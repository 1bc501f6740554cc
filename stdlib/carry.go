package stdlib

import (
	"fmt"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// The game's own functions take callbacks and give promises, so those of a namespace must too.
// Such a value stays in its VM, and the other side gets one that stands for it.

// crossingCost is what a call into another resource's VM spends, in instructions.
const crossingCost = 32

// carry copies the arguments or results of a namespace's function from one resource to another. Unlike
// copyPayload it takes functions and promises. If it fails, its error has the given reason.
func carry(t *rt.Thread, from, to *engine.Instance, values []rt.Value, failure rt.Reason) ([]rt.Value, error) {
	if lent := (*engine.Local[loans](from))[to]; lent != nil {
		lent.prune(to)
	}

	limits := payloadLimits(from.Host)
	limits.Substitute = func(v rt.Value) (rt.Value, bool) { return proxyFor(v, from, to) }
	carried, err := t.Copy(values, limits)
	if err != nil {
		return nil, fmt.Errorf("%w (%s)", failure, err.Error())
	}
	return carried, nil
}

// proxyFor returns what stands for one resource's function or promise in another. It reports false for any other
// kind of value.
func proxyFor(v rt.Value, from, to *engine.Instance) (rt.Value, bool) {
	if function, isFunction := v.Function(); isFunction {
		return lend(from, to, function), true
	}
	if original, isPromise := rt.DataOf[*promise](v); isPromise {
		return original.mirrorIn(to), true
	}
	return rt.Nil, false
}

// crossingTask prepares a call, with the running function's arguments, of a function in another resource.
func crossingTask(t *rt.Thread, callee *engine.Instance, origin engine.Origin, fn rt.Value) (*engine.Task, error) {
	t.Charge(crossingCost)
	call := nextInvocation(t)
	if call.depth > maxExportDepth {
		return nil, errExportRecursion
	}
	args, err := carry(t, call.caller, callee, argsFrom(t, 1), errExportArguments)
	if err != nil {
		return nil, err
	}
	return call.task(callee, origin, fn, args), nil
}

// mirrorIn returns a promise in another resource that settles as p does.
func (p *promise) mirrorIn(to *engine.Instance) rt.Value {
	var forget func()
	mirror := newPending(to, exportTimeout, "export_timeout", func() { forget() })
	forget = p.instance.OnClose(func() { mirror.finish(nil, errExportStopped) })

	follow := func() {
		values, err := rt.Copy(p.values, payloadLimits(to.Host))
		if err != nil {
			mirror.finish(nil, errExportResults)
			return
		}
		_ = mirror.settle(p.state, values...) // It may have timed out.
	}
	if p.state == pending {
		p.listen(follow)
	} else {
		follow()
	}
	return mirror.object
}

// loans are the functions that a resource has handed to others, by who holds them.
type loans map[*engine.Instance]*lentFunctions

// lentFunctions are the functions that one resource has handed to one other resource.
type lentFunctions struct {
	// lender is nil once either side has ended, so that the holder keeps no dead VM in memory.
	lender     *engine.Instance
	byFunction map[*rt.Function]*loan
	// pruneAt is the count of loans at which the holder is next searched for those that it has dropped.
	pruneAt int
}

// loan is one function that a resource has handed to another.
type loan struct {
	// function keeps the lender's function alive.
	function rt.Ref
	// proxy is the function that the holder calls.
	proxy rt.Value
}

// fewestLoansToPrune keeps the search, which walks the holder's whole VM, rare.
const fewestLoansToPrune = 1024

// lend returns the proxy by which a holder calls a lender's function. It returns the same proxy each time.
func lend(lender, holder *engine.Instance, fn *rt.Function) rt.Value {
	lent := lentTo(lender, holder)
	if lent.byFunction[fn] == nil {
		l := &loan{}
		lender.VM.Keep(&l.function, fn.Value())
		// A function that holds a value is one that the holder's VM keeps track of.
		l.proxy = rt.NewFunction(func(t *rt.Thread) int { return lent.call(t, l) }, rt.Bool(true))
		lent.byFunction[fn] = l
	}
	return lent.byFunction[fn].proxy
}

// lentTo returns a lender's loans to a holder. They end when either of the two does.
func lentTo(lender, holder *engine.Instance) *lentFunctions {
	all := engine.Local[loans](lender)
	if existing := (*all)[holder]; existing != nil {
		return existing
	}
	lent := &lentFunctions{lender: lender, byFunction: map[*rt.Function]*loan{}, pruneAt: fewestLoansToPrune}
	put(all, holder, lent)

	var forgetLender, forgetHolder func()
	end := func() {
		forgetLender()
		forgetHolder()
		lent.end(holder)
	}
	forgetLender = lender.OnClose(end)
	forgetHolder = holder.OnClose(end)
	return lent
}

// end lets go of all the functions and of the lender. From then on, a call of a proxy fails.
func (lent *lentFunctions) end(holder *engine.Instance) {
	delete(*engine.Local[loans](lent.lender), holder)
	for _, l := range lent.byFunction {
		l.function.Release()
		l.function.Value = rt.Nil
	}
	*lent = lentFunctions{}
}

// prune ends the loans that the holder no longer refers to, so that a script may
// pass a new closure on every tick without running out of memory.
func (lent *lentFunctions) prune(holder *engine.Instance) {
	if len(lent.byFunction) < lent.pruneAt {
		return
	}
	reaches := holder.VM.Reachable()
	for fn, l := range lent.byFunction {
		if !reaches(l.proxy) {
			l.function.Release()
			delete(lent.byFunction, fn)
		}
	}
	lent.pruneAt = max(fewestLoansToPrune, 2*len(lent.byFunction))
}

// call runs a lent function at once, as a task of its lender. The holder gets the results, unless the function
// waits or fails. A failure is logged against the lender.
func (lent *lentFunctions) call(t *rt.Thread, l *loan) int {
	lender := lent.lender
	if lender == nil {
		return t.Fail(rt.Nil, engine.ErrStopped)
	}
	task, err := crossingTask(t, lender, engine.Origin{Kind: "callback"}, l.function.Value)
	var results []rt.Value
	if err == nil {
		results = task.RunUntilWait()
		chargeForOthers(t, task.Spent())
		results, err = carry(t, lender, engine.InstanceOf(t), results, errExportResults)
	}
	if err != nil {
		t.Raise("callback of %s %s", lender.Name(), err)
	}
	t.VM().Adopt(results...)
	return t.Return(results...)
}
