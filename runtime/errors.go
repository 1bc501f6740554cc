package runtime

import (
	"fmt"
	"runtime/debug"

	"github.com/readyroom/readyroom/internal/lua/bytecode"
)

// Stop is why a task was ended in a way that pcall cannot catch.
type Stop uint8

// The causes of a stop.
const (
	NotStopped        Stop = iota // an ordinary error
	OutOfInstructions             // the task passed Limits.Instructions
	OutOfMemory                   // the VM passed Limits.MemoryBytes
	abandoned                     // the thread was discarded while it was parked
)

// Error is a Lua error. Inside a VM it travels as a panic.
type Error struct {
	// Value is what was raised, usually a string.
	Value Value
	// Stop is NotStopped unless the error is one that pcall cannot catch.
	Stop Stop
	// Traceback lists the calls that were in progress. It is empty until the error has ended a coroutine or task.
	Traceback string
	// Site is where the error was raised. It is set together with Traceback.
	Site Site
}

func (e *Error) Error() string {
	if s, ok := AsString(e.Value); ok {
		return s
	}
	return fmt.Sprintf("(error object is a %s value)", TypeName(e.Value))
}

// Throw raises v as a Lua error, with no position added. It does not return.
func (t *Thread) Throw(v Value) { panic(&Error{Value: v}) }

// Raise raises a formatted message as a Lua error, with the file and line that called the running Go
// function. It does not return.
func (t *Thread) Raise(format string, args ...any) {
	level := 0
	if !t.frame.isLua() {
		level = 1
	}
	t.Throw(String(t.where(level) + fmt.Sprintf(format, args...)))
}

// fault raises a message about the running instruction.
func (t *Thread) fault(format string, args ...any) {
	t.Throw(String(t.where(0) + fmt.Sprintf(format, args...)))
}

// typeFault raises "attempt to <action> a <type> value", with the operand's name if it has one.
func (t *Thread) typeFault(action string, x operand) {
	t.fault("attempt to %s a %s value%s", action, t.typeNameOf(x.Value), t.origin(x))
}

// overflowFault raises a stack overflow. In a message handler it says that the handler's own reserve ran out.
func (t *Thread) overflowFault(format string, args ...any) {
	if t.handling > 0 {
		format = "error in error handling: " + format
	}
	t.fault(format, args...)
}

// callFault reports a value that cannot be called, which may have been found as a metamethod.
func (t *Thread) callFault(x operand) {
	if origin, isMetamethod := t.frame.runningMetamethod(); isMetamethod {
		t.fault("attempt to call a %s value (metamethod '%s')", t.typeNameOf(x.Value), origin.Name)
	}
	t.typeFault("call", x)
}

// operand is a value with its register in the running function, by which an error can name the variable that held it.
type operand struct {
	Value
	register int
}

// unnamed makes an operand of a value that is in no register.
func unnamed(v Value) operand { return operand{v, -1} }

// origin returns " (global 'name')" or the like for an operand, if it has a name.
func (t *Thread) origin(x operand) string {
	if origin, ok := t.frame.originOf(x.register); ok {
		return fmt.Sprintf(" (%s '%s')", origin.Kind, origin.Name)
	}
	return ""
}

// originOf names a register that a frame's last instruction reads.
func (f *frame) originOf(register int) (bytecode.Origin, bool) {
	if !f.isLua() {
		return bytecode.Origin{}, false
	}
	return f.function.code.OriginOf(f.pc, register)
}

// panicCost is what a panic in a Go function spends, in instructions. Most of it is for taking the stack.
const panicCost = 10_000

// asError turns what a panic carried into a Lua error, so that a fault in a Go
// function ends one task and not the host.
func (t *Thread) asError(recovered any) *Error {
	if err, ok := recovered.(*Error); ok {
		return err
	}
	if adviser, listens := t.vm.Owner.(Adviser); listens {
		t.vm.fuel -= panicCost
		adviser.Panicked(t.Site(), recovered, string(debug.Stack()))
	}
	return &Error{Value: String(fmt.Sprintf("%sinternal error: %v", t.Site().prefix(), recovered))}
}
