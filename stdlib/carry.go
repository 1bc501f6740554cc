package stdlib

import (
	"fmt"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// The game's own functions take callbacks and give promises, so those of a namespace must too.
// Such a value stays in its VM, and the other side gets one that stands for it.

// carry is copyPayload for the arguments and results of a namespace's function.
// A failure has the given reason.
func carry(t *rt.Thread, from, to *engine.Instance, values []rt.Value, failure rt.Reason) ([]rt.Value, error) {
	if lent := (*engine.Local[loans](from))[to]; lent != nil {
		lent.prune(to)
	}
	limits := payloadLimits(from.Host)
	limits.Substitute = func(v rt.Value) (rt.Value, bool) {
		if function, isFunction := v.Function(); isFunction {
			return lend(from, to, function), true
		}
		if original, isPromise := rt.DataOf[*promise](v); isPromise {
			return original.mirrorIn(to), true
		}
		return rt.Nil, false
	}
	carried, err := t.Copy(values, limits)
	if err != nil {
		return nil, fmt.Errorf("%w (%s)", failure, err.Error())
	}
	return carried, nil
}

// crossingTask prepares a call, with the running function's arguments, of a function in another resource.
func crossingTask(t *rt.Thread, callee *engine.Instance, origin engine.Origin, fn rt.Value) (*engine.Task, error) {
	t.Charge(32)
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

// mirrorIn gives another resource a promise that settles as p does.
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

// lentFunctions are those that one resource holds of another's.
type lentFunctions struct {
	// lender is nil once either side has ended, so that the holder keeps no dead VM in memory.
	lender     *engine.Instance
	byFunction map[*rt.Function]*loan
	// pruneAt is the count of loans at which the holder is next searched for those that it has dropped.
	pruneAt int
}

type loan struct {
	function rt.Ref
	proxy    rt.Value
}

// fewestLoansToPrune keeps the search, which walks the holder's whole VM, rare.
const fewestLoansToPrune = 1024

// lend gives the function by which a holder calls one of a lender's. It is the same each time.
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

func lentTo(lender, holder *engine.Instance) *lentFunctions {
	all := engine.Local[loans](lender)
	if (*all)[holder] != nil {
		return (*all)[holder]
	}
	lent := &lentFunctions{lender: lender, byFunction: map[*rt.Function]*loan{}, pruneAt: fewestLoansToPrune}
	put(all, holder, lent)
	var forgetLender, forgetHolder func()
	end := func() {
		forgetLender()
		forgetHolder()
		delete(*engine.Local[loans](lent.lender), holder)
		for _, l := range lent.byFunction {
			l.function.Release()
			l.function.Value = rt.Nil
		}
		*lent = lentFunctions{}
	}
	forgetLender = lender.OnClose(end)
	forgetHolder = holder.OnClose(end)
	return lent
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

// call runs a lent function as a task of its own resource, at once. The holder gets its
// results unless it waits, or fails, which is logged against the lender.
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
