package runtime

import "github.com/readyroom/readyroom/internal/lua/bytecode"

// frame is one call in progress. A thread's frames form a list, which is kept for its later calls.
type frame struct {
	function       *Function // nil for the thread's root
	caller, callee *frame
	// pc is the next instruction of a Lua function.
	pc int
	// slot is where the function stood in the stack, and where its results go.
	slot int
	// base is the first register of a Lua function, or the first argument of a Go function.
	base int
	// count is how many arguments a Go function has, or how many values `...` has. Those lie below base.
	count int
	// want is how many results the caller takes, or AllResults.
	want int
	// depth is how many frames lie between this frame and the root, counting itself.
	depth int32
	// fromGo says that Go called this function, so that its return ends Thread.execute.
	fromGo bool
	// afterTailCall says that the function took this frame over from another, by a tail call.
	afterTailCall bool
}

// AllResults can be passed to Thread.Call as want, to keep every result.
const AllResults = -1

const (
	// maxNesting limits calls from Go back into Lua (pcall, metamethods,
	// coroutines inside one another), as Lua 5.4 limits its C stack.
	maxNesting = 200
	// handlerDepth is how far a message handler may go beyond the limits on nesting and depth.
	handlerDepth = 20
	// callCost is what a call spends besides its instruction.
	callCost = 2
)

// Call calls the function that was pushed before its nargs arguments, and leaves `want` results on the stack
// in their place. It returns how many results it left.
func (t *Thread) Call(nargs, want int) int {
	slot := t.top - nargs - 1
	t.nesting++
	if t.inherited+t.nesting > maxNesting+t.handling*handlerDepth {
		t.overflowFault("C stack overflow (more than %d nested pcalls, metamethods or coroutines)", maxNesting)
	}
	t.need(slot + want)
	if t.startCall(slot, want) {
		t.frame.fromGo = true
		t.execute()
	}
	t.nesting--
	return t.top - slot
}

// Apply calls fn and returns its first result.
func (t *Thread) Apply(fn Value, args ...Value) Value {
	t.Push(fn)
	t.Call(t.Return(args...), 1)
	return t.Pop()
}

// startCall calls the value at a slot, with the arguments from there to the top. A Go function
// is run to its end. For a Lua function it only pushes a frame, and reports true.
func (t *Thread) startCall(slot, want int) (isLua bool) {
	function := t.functionAt(slot)
	t.Charge(callCost)
	f := t.nextFrame()
	if function.code != nil {
		t.enterLua(f, function, slot, want)
		return true
	}
	f.begin(function, slot, want)
	f.count = t.top - f.base
	t.pushFrame(f)
	results := function.native(t)
	t.finishCall(t.top-results, results)
	return false
}

// functionAt returns the function that a call of the value at a slot runs.
func (t *Thread) functionAt(slot int) *Function {
	if function, isFunction := t.stack[slot].ref.(*Function); isFunction {
		return function
	}
	return t.insertCallMetamethod(slot)
}

// insertCallMetamethod makes the value at a slot the first argument of its __call, until a function stands there.
func (t *Thread) insertCallMetamethod(slot int) *Function {
	for {
		called := t.stack[slot]
		if function, isFunction := called.Function(); isFunction {
			return function
		}
		method := t.metamethod(called, callEvent)
		if IsNil(method) {
			t.callFault(operand{called, slot - t.frame.base})
		}
		const movesPerInstruction = 4
		t.Charge(1 + (t.top-slot)/movesPerInstruction)
		t.Push(Nil)
		copy(t.stack[slot+1:t.top], t.stack[slot:])
		t.stack[slot] = method
	}
}

// nextFrame returns the frame for a call from the running function, and reuses an earlier frame if it can.
func (t *Thread) nextFrame() *frame {
	if t.frame.callee == nil {
		t.addFrame()
	}
	return t.frame.callee
}

func (t *Thread) addFrame() {
	if deepest := t.vm.limits.CallDepth; int(t.frame.depth) >= deepest+t.handling*handlerDepth {
		t.overflowFault("stack overflow (more than %d calls deep)", deepest)
	}
	t.Allocate(frameBytes)
	t.frame.callee = &frame{caller: t.frame, depth: t.frame.depth + 1}
}

// begin resets the frame for a new call.
func (f *frame) begin(function *Function, slot, want int) {
	f.function = function
	f.pc = 0
	f.slot = slot
	f.base = slot + 1
	f.want = want
	f.fromGo = false
	f.afterTailCall = false
}

// pushFrame makes f the running frame.
func (t *Thread) pushFrame(f *frame) {
	t.frame = f
	if t.vm.hooks != nil {
		t.tellCall()
	}
}

// enterLua makes f the frame of a Lua function whose arguments reach from its slot to the top.
func (t *Thread) enterLua(f *frame, function *Function, slot, want int) {
	code := function.code
	firstArgument := slot + 1
	afterParameters := firstArgument + code.Parameters
	base := firstArgument
	if code.Variadic {
		base = max(t.top, afterParameters)
	}
	t.need(base + code.Registers)
	for missing := t.top; missing < afterParameters; missing++ {
		t.stack[missing] = Nil
	}
	f.begin(function, slot, want)
	if code.Variadic {
		// The parameters move above the extra arguments, which then lie just below the registers.
		copy(t.stack[base:], t.stack[firstArgument:afterParameters])
		clear(t.stack[firstArgument:afterParameters])
		f.base = base
		f.count = base - afterParameters
	}
	t.pushFrame(f)
}

// tailCall is like startCall for `return f(...)`. A Lua function takes over the running frame.
func (t *Thread) tailCall(slot int) (isLua bool) {
	function := t.functionAt(slot)
	if function.code == nil {
		return t.startCall(slot, AllResults)
	}
	t.Charge(callCost)
	if t.vm.hooks != nil {
		t.tell(t.vm.hooks.Return)
	}
	f := t.frame
	fromGo := t.frame.fromGo
	t.top = f.slot + copy(t.stack[f.slot:], t.stack[slot:t.top])
	t.enterLua(f, function, f.slot, f.want)
	f.fromGo = fromGo
	f.afterTailCall = true
	return true
}

// finishCall pops the running frame, and passes the count values that start at slot first to its caller.
func (t *Thread) finishCall(first, count int) {
	if t.vm.hooks != nil {
		t.tell(t.vm.hooks.Return)
	}
	f := t.frame
	t.frame = f.caller
	if count == 1 && f.want == 1 {
		t.stack[f.slot] = t.stack[first]
		t.top = f.slot + 1
		return
	}
	t.moveValues(f.slot, first, count, f.want)
}

// moveValues copies count values to another slot, cut or padded to `want`, and leaves the top after them.
func (t *Thread) moveValues(to, from, count, want int) {
	if want == AllResults {
		want = count
		t.vm.fuel -= count / 2
	}
	stack := t.stack
	for i := range want {
		if i < count {
			stack[to+i] = stack[from+i]
		} else {
			stack[to+i] = Nil
		}
	}
	t.top = to + want
}

// lastInstruction returns the instruction that a Lua function is executing, or nil for any other frame.
func (f *frame) lastInstruction() *bytecode.Instruction {
	if !f.isLua() {
		return nil
	}
	return &f.function.code.Code[max(f.pc, 1)-1]
}

func (f *frame) isLua() bool { return f.function != nil && f.function.code != nil }
