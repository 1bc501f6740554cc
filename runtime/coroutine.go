package runtime

import "cmp"

// Status is the state of a coroutine, as coroutine.status names it.
type Status string

// The states of a coroutine.
const (
	Suspended Status = "suspended"
	Running   Status = "running"
	Normal    Status = "normal"
	Dead      Status = "dead"
)

// switchCost is what going into a coroutine and back spends, in instructions.
const switchCost = 40

// Coroutine is a Lua coroutine. It has a Thread from its first resume to its end.
type Coroutine struct {
	body     Value
	status   Status
	thread   *Thread
	task     *Task      // the one it is running in
	outer    *Coroutine // the one that resumed it, while it runs
	inner    *Coroutine // the one it resumed
	transfer []Value    // going in or out
	deferred []deferred
	failure  *Error
	mark     uint32
}

// Value gives the coroutine as a Lua value.
func (co *Coroutine) Value() Value { return Value{ref: co} }

// Status gives the coroutine's state.
func (co *Coroutine) Status() Status { return co.status }

// IsTask reports the outermost coroutine of a task, which scripts see as the main one.
func (co *Coroutine) IsTask() bool { return co.task != nil && co == &co.task.coroutine }

// Yieldable reports whether the coroutine may yield where it is.
func (co *Coroutine) Yieldable() bool {
	return !co.IsTask() && (co.thread == nil || co.thread.unyielding == 0)
}

// Traceback lists the calls of a coroutine that is not running, or of one that failed.
func (co *Coroutine) Traceback(level int) string {
	switch {
	case co.thread != nil:
		return tracebackHeader + co.thread.describeFrames(level)
	case co.failure != nil:
		return co.failure.Traceback
	}
	return tracebackHeader
}

// NewCoroutine makes a suspended coroutine.
func (t *Thread) NewCoroutine(body Value) *Coroutine {
	t.Charge(switchCost)
	t.Allocate(coroutineBytes)
	return &Coroutine{body: body, status: Suspended}
}

// Coroutine gives the running coroutine.
func (t *Thread) Coroutine() *Coroutine { return t.coroutine }

// run is the whole life of the coroutine, on its thread's goroutine.
func (co *Coroutine) run(t *Thread) {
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
	if co.IsTask() && co.failure != nil && co.failure.Stop == NotStopped {
		co.task.wrapUp(t)
	}
}

// receive pushes the values in transfer.
func (co *Coroutine) receive(t *Thread) int {
	count := t.Return(co.transfer...)
	clear(co.transfer)
	co.transfer = co.transfer[:0]
	return count
}

// enter runs the coroutine until it hands control back.
func (co *Coroutine) enter(vm *VM, nesting int) signal {
	if co.thread == nil {
		co.thread = vm.acquireThread()
		co.thread.coroutine = co
	}
	co.thread.inherited = nesting
	why, _ := co.thread.next()
	if why == finished {
		co.thread.release()
		co.thread, co.body, co.status = nil, Nil, Dead
	}
	return why
}

// Resume runs co with args, and pushes what it yields or returns.
func (t *Thread) Resume(co *Coroutine, args []Value) (results int, err *Error) {
	if refusal := t.refuseResume(co); refusal != "" {
		return 0, &Error{Value: String(refusal)}
	}
	self := t.coroutine
	co.transfer = append(co.transfer, args...)
	co.task, co.outer, self.inner = self.task, self, co
	co.status, self.status = Running, Normal
	why := co.enter(t.vm, t.inherited+t.nesting)
	for why == suspended {
		t.park(suspended)
		why = co.enter(t.vm, t.inherited+t.nesting)
	}
	co.task, co.outer, self.inner, self.status = nil, nil, nil, Running
	if why == yielded {
		co.status = Suspended
	} else {
		t.vm.coroutines--
	}
	if co.failure != nil && co.failure.Stop != NotStopped {
		panic(co.failure)
	}
	if !t.Fits(uint64(len(co.transfer))) {
		t.Charge(len(co.transfer))
		co.transfer = nil
		return 0, &Error{Value: String("too many results to resume")}
	}
	results = co.receive(t)
	t.Charge(switchCost + len(args) + results)
	return results, co.failure
}

func (t *Thread) refuseResume(co *Coroutine) string {
	switch vm := t.vm; {
	case co.status == Dead:
		return "cannot resume dead coroutine"
	case co.status != Suspended || co.IsTask():
		return "cannot resume non-suspended coroutine"
	case co.thread == nil:
		if vm.coroutines >= vm.limits.Coroutines {
			t.Collect()
		}
		if vm.coroutines >= vm.limits.Coroutines {
			t.Raise("too many coroutines (limit is %d)", vm.limits.Coroutines)
		}
		vm.coroutines++
	}
	return ""
}

// Yield hands values to whoever resumed the running coroutine, and pushes what
// the next resume brings.
func (t *Thread) Yield(values []Value) int {
	co := t.coroutine
	if co.IsTask() {
		t.fault("attempt to yield from outside a coroutine")
	} else if !co.Yieldable() {
		t.fault("attempt to yield across a C-call boundary")
	}
	co.transfer = append(co.transfer, values...)
	t.park(yielded)
	return co.receive(t)
}

// CloseCoroutine ends a suspended or dead coroutine and closes its <close>
// variables. It gives the error that the coroutine or one of those ended with.
func (t *Thread) CloseCoroutine(co *Coroutine) *Error {
	err, pending := co.failure, co.deferred
	co.abandon()
	if len(pending) == 0 {
		return err
	}
	// The coroutine comes to life once more, so that they are closed inside it.
	co.status, co.deferred = Suspended, pending
	co.body = NewFunction(func(inside *Thread) int {
		inside.Unyielding(func() { err = inside.closeAll(err) })
		return 0
	})
	_, refused := t.Resume(co, nil)
	co.abandon()
	return cmp.Or(refused, err)
}

// abandon ends a coroutine that is not running, without running any Lua.
func (co *Coroutine) abandon() {
	if co.inner != nil {
		co.inner.abandon()
	}
	if t := co.thread; t != nil {
		if !co.IsTask() {
			t.vm.coroutines--
		}
		t.discard()
	}
	*co = Coroutine{status: Dead, mark: co.mark}
}
