package runtime

import "cmp"

// Task is one call into a VM from outside: a handler, a timer, a file being
// loaded. A Go function that it calls may suspend it, also inside pcall, a
// metamethod or a coroutine. Embed a Task to save an allocation.
type Task struct {
	// Data is the owner's.
	Data any
	// Inline, unless empty, forbids Suspend and is the error that it raises.
	Inline string
	// Budget, unless 0, stands for Limits.Instructions.
	Budget int
	// BudgetNote, unless empty, follows the number of instructions in the error of a task that has used them up.
	BudgetNote string

	vm        *VM
	coroutine coroutine
	root      Ref
	reply     []Value
	spent     int
}

// Prepare makes task a call of fn, to be started by Resume. The task takes over
// args, which must be the VM's own values or nobody's; see Copy.
func (vm *VM) Prepare(task *Task, fn Value, args []Value) {
	task.vm = vm
	task.coroutine = coroutine{body: fn, status: statusNormal, task: task, transfer: args}
	vm.Keep(&task.root, task.coroutine.value())
	vm.memory.debt += coroutineBytes
	vm.Adopt(args...)
}

// Resume runs the task, with a fresh instruction budget, until it ends or is
// suspended. reply is what Suspend then returns.
func (task *Task) Resume(reply ...Value) (done bool, err *Error) {
	vm, co := task.vm, &task.coroutine
	task.reply = reply
	vm.Adopt(reply...)
	outerFuel, outerBudget := vm.fuel, vm.budget // A task may run inside another of the same VM.
	vm.budget = min(cmp.Or(task.Budget, vm.limits.Instructions), maxBudget)
	vm.fuel = vm.budget
	if co.inner == nil {
		co.status = statusRunning
	}
	done = co.enter(vm, 0) == finished
	task.spent = vm.budget - vm.fuel
	vm.fuel, vm.budget = outerFuel, outerBudget
	if !done {
		co.status = statusNormal
		return false, nil
	}
	task.root.Release()
	return true, co.failure
}

// Spent gives the instructions that the last Resume took.
func (task *Task) Spent() int { return task.spent }

// Site gives the line at which a suspended task stands. It is unknown for one that has not started.
func (task *Task) Site() Site {
	co := &task.coroutine
	for co.inner != nil {
		co = co.inner
	}
	if co.thread == nil {
		return Site{}
	}
	return co.thread.Site()
}

// Results gives what a finished task returned.
func (task *Task) Results() []Value { return task.coroutine.transfer }

// Cancel ends a task that is not running, without running any Lua.
func (task *Task) Cancel() {
	task.coroutine.abandon()
	task.root.Release()
}

// Task gives the task that the thread is running for.
func (t *Thread) Task() *Task { return t.coroutine.task }

// CheckSuspend raises an error if the running task may not be suspended.
func (t *Thread) CheckSuspend() {
	if why := t.Task().Inline; why != "" {
		t.Raise("%s", why)
	}
}

// Suspend parks the running task until its next Resume, and gives that one's reply.
func (t *Thread) Suspend() []Value {
	t.CheckSuspend()
	t.park(suspended)
	task := t.Task()
	reply := task.reply
	task.reply = nil
	return reply
}

// wrapUp closes a failed task's <close> variables and puts its error in words.
func (task *Task) wrapUp(t *Thread) {
	co, start := &task.coroutine, t.checkpoint(0)
	original := co.failure
	if stopped := t.try(func() {
		co.failure = t.closeAfter(start, Nil, original)
		if v := co.failure.Value; !IsNil(t.metamethod(v, toStringEvent)) {
			co.failure.Value = String(t.ToString(v))
		}
	}); stopped != nil {
		co.failure = stopped
	}
	co.failure.Traceback, co.failure.Site = original.Traceback, original.Site
	t.restore(start)
}
