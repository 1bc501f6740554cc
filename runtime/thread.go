package runtime

import (
	"iter"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/runtime/internal/gopher"
)

// Thread is a Lua stack with a goroutine of its own to run on, so that it can
// be parked at any depth. A Go function gets the thread that called it, reads
// its arguments there and pushes its results. Threads are pooled.
type Thread struct {
	fuel      int // instructions until the next poll
	state     *gopher.State
	registers *gopher.Registers
	vm        *VM
	lua       *lua.LState
	index     int // in vm.threads

	coroutine  *Coroutine // the one it is running, if any
	nesting    int        // calls from Go into Lua on this thread
	inherited  int        // the same for the threads that resumed it
	handling   int        // 1 inside a message handler
	unyielding int        // calls in progress that may not be yielded across
	stackBytes int        // already charged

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
	initialRegisters = 32
	maxRegisters     = 1 << 20
	maxIdleRegisters = 2048
	maxIdleThreads   = 8
	threadCost       = 800 // in instructions, to start one and end it
)

func (vm *VM) acquireThread() *Thread {
	if n := len(vm.idle); n > 0 {
		t := vm.idle[n-1]
		vm.idle = vm.idle[:n-1]
		return t
	}
	if vm.model == nil {
		vm.model = lua.NewState(lua.Options{
			SkipOpenLibs: true, MinimizeStackMemory: true, CallStackSize: frameHeadroom, RegistryMaxSize: maxRegisters,
			RegistrySize: 128, RegistryGrowStep: 128, // the least that it takes
		})
		if vm.stringMeta != nil {
			vm.model.SetMetatable(String(""), vm.stringMeta.Value())
		}
	}
	l := gopher.Clone(vm.model, initialRegisters)
	t := &Thread{vm: vm, lua: l, state: gopher.StateOf(l), index: len(vm.threads)}
	t.registers, t.state.KeepUpvalues = t.state.Registers, true
	l.Panic = t.explainFault
	l.SetContext((*hook)(t))
	t.next, t.stop = iter.Pull(t.work)
	vm.threads = append(vm.threads, t)
	vm.memory.debt += threadBytes
	vm.instructions += threadCost
	return t
}

func (t *Thread) work(yield func(signal) bool) {
	t.yield = yield
	for more := true; more; more = yield(finished) {
		t.fuel, t.stackBytes = t.vm.interval, initialRegisters*slotBytes
		t.coroutine.run(t)
	}
}

// release gives back a thread whose coroutine has finished.
func (t *Thread) release() {
	t.coroutine = nil
	t.vm.instructions += t.vm.interval - t.fuel
	if len(t.vm.idle) < maxIdleThreads && len(t.registers.Values) <= maxIdleRegisters {
		t.vm.idle = append(t.vm.idle, t)
	} else {
		t.discard()
	}
}

// discard ends the thread's goroutine, unwinding it if it is parked.
func (t *Thread) discard() {
	t.stop()
	threads := t.vm.threads
	last := len(threads) - 1
	threads[t.index], threads[last].index = threads[last], t.index
	threads[last] = nil
	t.vm.threads = threads[:last]
}

func (t *Thread) park(why signal) {
	if !t.yield(why) {
		panic(&Error{Value: Nil, Stop: abandoned})
	}
}

// hook is a thread as the context of its lua.LState, whose Done gopher-lua
// calls before each instruction. See execute.go.
type hook Thread

func (*hook) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*hook) Err() error                  { return nil }
func (*hook) Value(any) any               { return nil }

// GoFunction is a function for Lua to call. It gives how many results it pushed.
type GoFunction = func(t *Thread) int

// NewFunction makes a Lua function of fn. held are the Lua values that fn keeps
// alive; without any, VMs may share the function.
func NewFunction(fn GoFunction, held ...Value) *Function {
	function := &Function{IsG: true, GFunction: func(l *lua.LState) int {
		return fn((*Thread)(l.Context().(*hook)))
	}}
	for _, v := range held {
		upvalue := &lua.Upvalue{}
		upvalue.SetValue(v)
		function.Upvalues = append(function.Upvalues, upvalue)
	}
	return function
}

// VM gives the thread's VM.
func (t *Thread) VM() *VM { return t.vm }

// Int makes an integer value, more cheaply than a conversion does.
func (t *Thread) Int(n int64) Value { return t.vm.boxes.Int(Int(n)) }

// Float makes a float value, more cheaply than a conversion does.
func (t *Thread) Float(f float64) Value { return t.vm.boxes.Float(Float(f)) }

// Push puts a value on the stack.
func (t *Thread) Push(v Value) {
	r := t.registers
	if r.Top >= len(r.Values) {
		t.pushGrowing(v)
		return
	}
	r.Values[r.Top] = v
	r.Top++
}

func (t *Thread) pushGrowing(v Value) {
	t.registers.GrowBy = len(t.registers.Values)
	t.lua.Push(v)
}

// Pop takes the top value off the stack.
func (t *Thread) Pop() Value {
	r := t.registers
	r.Top--
	v := r.Values[r.Top]
	r.Values[r.Top] = nil
	return v
}

// Return pushes values and gives their count.
func (t *Thread) Return(values ...Value) int {
	for _, v := range values {
		t.Push(v)
	}
	return len(values)
}

// Fits reports whether n more values fit on the stack.
func (t *Thread) Fits(n uint64) bool { return n < uint64(max(maxRegisters-t.registers.Top, 0)) }

// AllResults asks Call for every result.
const AllResults = lua.MultRet

// Call calls the function that was pushed before its nargs arguments, and leaves
// `want` results in their place. It gives how many it left.
func (t *Thread) Call(nargs, want int) int {
	base := t.registers.Top - nargs - 1
	if t.nesting++; t.inherited+t.nesting > maxNesting+t.handling*20 {
		t.fault("stack overflow (more than %d nested pcalls, metamethods or coroutines)", maxNesting)
	}
	if fn := t.registers.Values[base]; !t.Callable(fn) {
		t.fault("attempt to call a %s value", t.KindOf(fn))
	}
	t.vm.instructions += 2
	t.lua.Call(nargs, want)
	t.nesting--
	return t.registers.Top - base
}

// Apply calls fn and gives its first result.
func (t *Thread) Apply(fn Value, args ...Value) Value {
	t.Push(fn)
	t.Call(t.Return(args...), 1)
	return t.Pop()
}

// Callable reports a function, or a value whose __call is one.
func (t *Thread) Callable(v Value) bool {
	if _, ok := v.(*Function); ok {
		return true
	}
	_, ok := t.Metamethod(v, "__call").(*Function)
	return ok
}

// Unyielding runs work, during which no coroutine may yield across it.
func (t *Thread) Unyielding(work func()) {
	t.unyielding++
	work()
	t.unyielding--
}
