package runtime

import (
	"github.com/readyroom/readyroom/runtime/bytecode"
	"github.com/readyroom/readyroom/runtime/internal/gopher"
)

// What raising and catching an error spends, in instructions: once, and for each
// call from Go into Lua that it unwinds.
const (
	errorCost  = 100
	unwindCost = 60
)

// checkpoint is what a thread returns to when an error is caught.
type checkpoint struct {
	frame                         *gopher.Frame
	top                           int
	nesting, handling, unyielding int
}

func (t *Thread) checkpoint(top int) checkpoint {
	return checkpoint{t.state.Frame, top, t.nesting, t.handling, t.unyielding}
}

func (t *Thread) restore(c checkpoint) {
	t.state.Unwind(c.frame, c.top)
	t.nesting, t.handling, t.unyielding = c.nesting, c.handling, c.unyielding
}

// try runs work and catches any error or stop. Only Go's stack is unwound: the
// Lua frames stay as they were at the error, for a handler or traceback to see.
func (t *Thread) try(work func()) (err *Error) {
	nesting := t.nesting
	defer func() {
		if recovered := recover(); recovered != nil {
			err = t.asError(recovered)
			t.vm.instructions += errorCost + unwindCost*(t.nesting-nesting)
		}
	}()
	work()
	return nil
}

// PCall is Call for all results, catching errors. On an error the function and
// its arguments are gone from the stack, and handler, unless it is Nil, has
// turned the error's value into another. A budget stop is not caught.
func (t *Thread) PCall(nargs int, handler Value) (results int, err *Error) {
	return t.protect(t.registers.Top-nargs-1, handler, func() int { return t.Call(nargs, AllResults) })
}

func (t *Thread) protect(top int, handler Value, work func() int) (results int, err *Error) {
	start := t.checkpoint(top)
	if err = t.try(func() { results = work() }); err == nil {
		return results, nil
	}
	err = t.recoverTo(start, handler, err)
	return 0, t.closeAfter(start, &t.coroutine.deferred, handler, err)
}

func (t *Thread) recoverTo(start checkpoint, handler Value, err *Error) *Error {
	// An error in the handler goes to the handler, a bounded number of times.
	for tries := 0; err.Stop == NotStopped && !IsNil(handler) && tries < maxNesting; tries++ {
		t.handling, t.unyielding = 1, t.unyielding+1
		failed := t.try(func() { err = &Error{Value: t.Apply(handler, err.Value)} })
		if failed == nil {
			break
		}
		err = failed
	}
	if err.Stop != NotStopped {
		panic(err)
	}
	t.restore(start)
	return err
}

// deferred is a <close> variable that is in scope.
type deferred struct {
	register int
	value    Value
}

func (t *Thread) deferClose(register, operandNumber int) {
	v := t.registers.Values[register]
	if !Truthy(v) {
		return
	}
	if IsNil(t.Metamethod(v, "__close")) {
		frame := t.state.Frame
		origin, _ := bytecode.OriginOf(frame.Function.Proto, frame.PC, operandNumber)
		t.fault("variable '%s' got a non-closable value", origin.Name)
	}
	t.coroutine.deferred = append(t.coroutine.deferred, deferred{register, v})
}

// popDeferred takes the innermost <close> value from a register on, or gives Go's nil.
func popDeferred(list *[]deferred, register int) Value {
	last := len(*list) - 1
	if last < 0 || (*list)[last].register < register {
		return nil
	}
	v := (*list)[last].value
	(*list)[last], *list = deferred{}, (*list)[:last]
	return v
}

// closeFrom closes the variables from a register on, as their block ends normally.
func (t *Thread) closeFrom(register int) {
	list := &t.coroutine.deferred
	for v := popDeferred(list, register); v != nil; v = popDeferred(list, register) {
		t.Apply(t.Metamethod(v, "__close"), v, Nil)
	}
}

// closeAfter closes the variables in list above start, telling each of err, which
// may be nil. An error in one replaces err.
func (t *Thread) closeAfter(start checkpoint, list *[]deferred, handler Value, err *Error) *Error {
	floor := start.top
	if list != &t.coroutine.deferred {
		floor = 0 // they are another coroutine's
	}
	for v := popDeferred(list, floor); v != nil; v = popDeferred(list, floor) {
		cause := Nil
		if err != nil {
			cause = err.Value
		}
		if _, failed := t.protect(start.top, handler, func() int {
			t.Apply(t.Metamethod(v, "__close"), v, cause)
			return 0
		}); failed != nil {
			err = failed
		}
	}
	return err
}
