package runtime

import (
	"iter"

	"github.com/readyroom/readyroom/internal/lua/bytecode"
)

// Thread is a Lua stack with a goroutine of its own to run on, so that it can
// be parked at any depth. A Go function gets the thread that called it, reads
// its arguments there and pushes its results. Threads are pooled.
type Thread struct {
	vm    *VM
	frame *frame // the running call
	// stack is a whole window longer than limit, except while the thread waits; see shelveStack.
	stack []Value
	// top is the first free slot. A Lua function keeps it only for an open list of values.
	top int
	// limit is the end of the slots that may be in use.
	limit int
	// shelf is the small slice that holds the live values while the thread waits.
	shelf []Value
	// open is the open upvalue that is highest in the stack.
	open *upvalue
	// root is the frame below the first call.
	root frame
	// watched is the running function's code while the VM has hooks.
	watched []bytecode.Instruction
	inHook  bool
	// hintMisses counts the fields that were not where their hints said.
	hintMisses uint8

	coroutine  *coroutine // the coroutine that it is running, if any
	nesting    int        // calls from Go into Lua on this thread
	inherited  int        // the same for the threads that resumed it
	handling   int        // 1 inside a message handler
	unyielding int        // calls in progress that may not be yielded across

	index int // its position in vm.threads

	// next and stop drive the thread's goroutine, and yield leaves it; see iter.Pull.
	next  func() (signal, bool)
	stop  func()
	yield func(signal) bool
}

// signal is why a thread handed control back.
type signal uint8

const (
	finished  signal = iota
	yielded          // to the coroutine that resumed it
	suspended        // the whole task
)

const (
	maxIdleThreads = 8
	// maxIdleSlots keeps a thread whose calls went deep out of the pool, since its goroutine's stack may be large.
	maxIdleSlots = 2048
	threadCost   = 1800 // in instructions, to start one and end it
)

// acquireThread returns an idle thread, or starts a new one.
func (vm *VM) acquireThread() *Thread {
	if n := len(vm.idle); n > 0 {
		t := vm.idle[n-1]
		vm.idle = vm.idle[:n-1]
		return t
	}
	t := &Thread{vm: vm, index: len(vm.threads)}
	t.frame = &t.root
	t.next, t.stop = iter.Pull(t.work)
	vm.threads = append(vm.threads, t)
	vm.memory.debt += threadBytes
	vm.fuel -= threadCost
	return t
}

// work is the body of the thread's goroutine. It runs one coroutine after another until the thread is
// discarded.
func (t *Thread) work(yield func(signal) bool) {
	t.yield = yield
	for more := true; more; more = yield(finished) {
		t.limit = slotsPerStep
		t.takeStack()
		t.coroutine.run(t)
	}
}

// release returns a thread whose coroutine has finished to the pool, or discards it.
func (t *Thread) release() {
	fitsPool := len(t.vm.idle) < maxIdleThreads && t.limit <= maxIdleSlots
	t.coroutine = nil
	t.shelveStack()
	if !fitsPool {
		t.discard()
		return
	}
	for f := t.root.callee; f != nil && f.function != nil; f = f.callee {
		f.function = nil
	}
	t.vm.idle = append(t.vm.idle, t)
}

// discard ends the thread's goroutine, unwinding it if it is parked.
func (t *Thread) discard() {
	t.stop()
	threads := t.vm.threads
	last := len(threads) - 1
	threads[last].index = t.index
	threads[t.index] = threads[last]
	threads[last] = nil
	t.vm.threads = threads[:last]
}

// park hands control back until the thread is resumed. No slice of its stack is valid afterwards.
func (t *Thread) park(why signal) {
	if why == suspended {
		t.shelveStack()
	}
	if !t.yield(why) {
		panic(&Error{Stop: abandoned})
	}
	if why == suspended {
		t.takeStack()
	}
}

// VM returns the thread's VM.
func (t *Thread) VM() *VM { return t.vm }

// Unyielding runs work, and makes it an error for Lua code that work calls to yield across it. The task may
// still be suspended.
func (t *Thread) Unyielding(work func()) {
	t.unyielding++
	work()
	t.unyielding--
}
