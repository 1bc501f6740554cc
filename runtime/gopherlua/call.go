package gopherlua

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	rt "github.com/readyroom/readyroom/runtime"
)

// What crossing the bridge spends, in instructions: for a call in either direction, for
// an error with the traceback that gopher-lua makes, and for a panic with Go's stack.
const (
	callCost  = 64
	errorCost = 500
	panicCost = 10_000
)

// cannotWait is the error of a callback that tries to wait. A state has one stack of
// calls, which another task would find half used.
const cannotWait = "cannot wait inside a function that a Go module has called; move this into CreateThread"

// call is one call from a script into the state.
type call struct {
	thread *rt.Thread
	// stop is what has ended the task inside a callback. The module may catch the
	// error that it gets for this, so the stop is raised again when the module returns.
	stop *rt.Error
	// failure is the last error of a callback, and failureCopy what the module got for it.
	failure     *rt.Error
	failureCopy lua.LValue
}

// operation is work on a state. Its arguments are on the stack, and it leaves its results there instead.
type operation func(state *lua.LState)

// forward runs an operation on the arguments of the running Go function, and returns its results to the script.
func (b *bridge) forward(t *rt.Thread, work operation) int {
	results := b.enter(t, work, b.toModule(t, t.Args()...)...)
	return t.Return(b.toScript(t, results...)...)
}

// enter runs an operation for a script, and raises its error there.
func (b *bridge) enter(t *rt.Thread, work operation, args ...lua.LValue) (results []lua.LValue) {
	t.Charge(callCost)
	c := &call{thread: t}
	defer b.begin(c)()
	b.state.Push(b.state.NewFunction(func(state *lua.LState) int {
		pushAll(state, args)
		work(state)
		results = stackOf(state)
		return 0
	}))
	err := b.state.PCall(0, 0, nil)
	if c.stop != nil {
		panic(c.stop)
	}
	t.Charge(b.meter.take())
	if failure, failed := errors.AsType[*lua.ApiError](err); failed {
		b.raise(c, failure)
	}
	return results
}

// begin makes c the current call, until end is called.
func (b *bridge) begin(c *call) (end func()) {
	task := c.thread.Task()
	outer := b.current
	outerInline := task.Inline
	outerAllowed := b.meter.allowed.Load()
	b.current = c
	task.Inline = cmp.Or(outerInline, cannotWait)
	b.meter.take()
	b.meter.allowed.Store(int64(cmp.Or(task.Budget, c.thread.VM().Limits().Instructions)))
	return func() {
		b.current = outer
		task.Inline = outerInline
		b.meter.take()
		b.meter.allowed.Store(outerAllowed)
	}
}

// badArgument matches the error of LState.CheckInt and the like. gopher-lua has no name for a function that Go called.
var badArgument = regexp.MustCompile(`(?s)^ bad argument #(\d+) to \(anonymous\) \((.*)\)$`)

// raise passes a module's error on to the script.
func (b *bridge) raise(c *call, err *lua.ApiError) {
	t := c.thread
	t.Charge(errorCost)
	if c.failure != nil && err.Object == c.failureCopy {
		t.Throw(c.failure.Value)
	}
	if err.Type == lua.ApiErrorPanic {
		b.instance.Panicked(t.Site(), err.Object, err.StackTrace)
		t.Charge(panicCost)
		fail(t, "internal error: %s", err.Object)
	}
	message, isText := err.Object.(lua.LString)
	if !isText {
		t.Throw(b.toScript(t, err.Object)[0])
	}
	t.AllocateString(len(message))
	if parts := badArgument.FindStringSubmatch(string(message)); parts != nil {
		position, _ := strconv.Atoi(parts[1])
		t.ArgError(position, "%s", parts[2])
	}
	// gopher-lua puts a space after the line of an error, also when it knows of no line.
	fail(t, "%s", strings.TrimPrefix(string(message), " "))
}

// fail raises a message at the innermost line of the script, however many Go functions lie between.
func fail(t *rt.Thread, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if site := t.Site(); site.File != "" {
		message = site.String() + ": " + message
	}
	t.Throw(rt.String(message))
}

// callWithStack calls fn with all that is on the stack, and leaves its results there instead.
func callWithStack(state *lua.LState, fn lua.LValue) {
	state.Insert(fn, 1)
	state.Call(state.GetTop()-1, lua.MultRet)
}

func pushAll(state *lua.LState, values []lua.LValue) {
	for _, v := range values {
		state.Push(v)
	}
}

func stackOf(state *lua.LState) []lua.LValue {
	values := make([]lua.LValue, state.GetTop())
	for i := range values {
		values[i] = state.Get(i + 1)
	}
	return values
}
