package runtime

import "cmp"

// coroutineStatus is the state of a coroutine, as coroutine.status names it.
type coroutineStatus string

// The states of a coroutine.
const (
	statusSuspended coroutineStatus = "suspended"
	statusRunning   coroutineStatus = "running"
	statusNormal    coroutineStatus = "normal"
	statusDead      coroutineStatus = "dead"
)

// switchCost is what going into a coroutine and back spends, in instructions.
const switchCost = 40

// coroutine is a Lua coroutine. It has a Thread from its first resume to its end.
type coroutine struct {
	body     Value
	status   coroutineStatus
	thread   *Thread
	task     *Task      // the one it is running in
	outer    *coroutine // the one that resumed it, while it runs
	inner    *coroutine // the one it resumed
	transfer []Value    // going in or out
	deferred []deferred
	failure  *Error
	mark     uint32
}

// value gives the coroutine as a Lua value.
func (co *coroutine) value() Value { return Value{ref: co} }

// isTask reports the outermost coroutine of a task, which scripts see as the main one.
func (co *coroutine) isTask() bool { return co.task != nil && co == &co.task.coroutine }

// yieldable reports whether the coroutine may yield where it is.
func (co *coroutine) yieldable() bool {
	return !co.isTask() && (co.thread == nil || co.thread.unyielding == 0)
}

// traceback lists the calls of a coroutine that is not running, or of one that failed.
func (co *coroutine) traceback(level int) string {
	switch {
	case co.thread != nil:
		return tracebackHeader + co.thread.describeFrames(level)
	case co.failure != nil:
		return co.failure.Traceback
	}
	return tracebackHeader
}

// newCoroutine makes a suspended coroutine.
func (t *Thread) newCoroutine(body Value) *coroutine {
	t.Charge(switchCost)
	t.Allocate(coroutineBytes)
	return &coroutine{body: body, status: statusSuspended}
}

// run is the whole life of the coroutine, on its thread's goroutine.
func (co *coroutine) run(t *Thread) {
	start := t.checkpoint(0)
	co.failure = t.try(func() {
		t.Push(co.body)
		args := co.receive(t)
		t.Allocate(0) // What the task was handed must be checked, even if it allocates nothing itself.
		results := t.Call(args, AllResults)
		co.transfer = append(co.transfer, t.stack[:results]...)
	})
	if err := co.failure; err != nil && err.Stop != abandoned {
		if err.Traceback == "" {
			err.Traceback, err.Site = tracebackHeader, t.Site()
		}
		err.Traceback += t.describeFrames(0)
	}
	t.restore(start)
	if co.isTask() && co.failure != nil && co.failure.Stop == NotStopped {
		co.task.wrapUp(t)
	}
}

// receive pushes the values in transfer.
func (co *coroutine) receive(t *Thread) int {
	count := t.Return(co.transfer...)
	clear(co.transfer)
	co.transfer = co.transfer[:0]
	return count
}

// enter runs the coroutine until it hands control back.
func (co *coroutine) enter(vm *VM, nesting int) signal {
	if co.thread == nil {
		co.thread = vm.acquireThread()
		co.thread.coroutine = co
	}
	co.thread.inherited = nesting
	why, _ := co.thread.next()
	if why == finished {
		co.thread.release()
		co.thread, co.body, co.status = nil, Nil, statusDead
	}
	return why
}

// resume runs co with args, and pushes what it yields or returns.
func (t *Thread) resume(co *coroutine, args []Value) (results int, err *Error) {
	if refusal := t.refuseResume(co); refusal != "" {
		return 0, &Error{Value: String(refusal)}
	}
	self := t.coroutine
	co.transfer = append(co.transfer, args...)
	co.task, co.outer, self.inner = self.task, self, co
	co.status, self.status = statusRunning, statusNormal
	why := co.enter(t.vm, t.inherited+t.nesting)
	for why == suspended {
		t.park(suspended)
		why = co.enter(t.vm, t.inherited+t.nesting)
	}
	co.task, co.outer, self.inner, self.status = nil, nil, nil, statusRunning
	if why == yielded {
		co.status = statusSuspended
	} else {
		t.vm.coroutines--
	}
	if co.failure != nil && co.failure.Stop != NotStopped {
		panic(co.failure)
	}
	if !t.fits(uint64(len(co.transfer))) {
		t.Charge(len(co.transfer))
		co.transfer = nil
		return 0, &Error{Value: String("too many results to resume")}
	}
	results = co.receive(t)
	t.Charge(switchCost + len(args) + results)
	return results, co.failure
}

func (t *Thread) refuseResume(co *coroutine) string {
	switch vm := t.vm; {
	case co.status == statusDead:
		return "cannot resume dead coroutine"
	case co.status != statusSuspended || co.isTask():
		return "cannot resume non-suspended coroutine"
	case co.thread == nil:
		if vm.coroutines >= vm.limits.Coroutines {
			t.collect()
		}
		if vm.coroutines >= vm.limits.Coroutines {
			t.Raise("too many coroutines (limit is %d)", vm.limits.Coroutines)
		}
		vm.coroutines++
	}
	return ""
}

// yieldValues hands values to whoever resumed the running coroutine, and pushes what
// the next resume brings.
func (t *Thread) yieldValues(values []Value) int {
	co := t.coroutine
	if co.isTask() {
		t.fault("attempt to yield from outside a coroutine")
	} else if !co.yieldable() {
		t.fault("attempt to yield across a C-call boundary")
	}
	co.transfer = append(co.transfer, values...)
	t.park(yielded)
	return co.receive(t)
}

// closeCoroutine ends a suspended or dead coroutine and closes its <close>
// variables. It gives the error that the coroutine or one of those ended with.
func (t *Thread) closeCoroutine(co *coroutine) *Error {
	err, pending := co.failure, co.deferred
	co.abandon()
	if len(pending) == 0 {
		return err
	}
	// The coroutine comes to life once more, so that they are closed inside it.
	co.status, co.deferred = statusSuspended, pending
	co.body = NewFunction(func(inside *Thread) int {
		inside.Unyielding(func() { err = inside.closeAll(err) })
		return 0
	})
	_, refused := t.resume(co, nil)
	co.abandon()
	return cmp.Or(refused, err)
}

// abandon ends a coroutine that is not running, without running any Lua.
func (co *coroutine) abandon() {
	if co.inner != nil {
		co.inner.abandon()
	}
	if t := co.thread; t != nil {
		if !co.isTask() {
			t.vm.coroutines--
		}
		t.discard()
	}
	*co = coroutine{status: statusDead, mark: co.mark}
}
