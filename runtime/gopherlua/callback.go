package gopherlua

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// callBack calls a function of the script for a module. The caller is the bridge's
// state, a thread of it, or the state of another resource that uses the same module.
func (b *bridge) callBack(caller *lua.LState, fn rt.Value) int {
	var results []lua.LValue
	var failure lua.LValue
	args := stackOf(caller)
	if b.current == nil {
		results, failure = b.runAsTask(caller, fn, args)
	} else {
		results, failure = b.runInCall(b.current, fn, args)
	}
	if failure != nil {
		if b.meter.Err() != nil && caller.G == b.state.G {
			caller.SetContext(&b.meter) // A thread has a context of its own, which would not hear of the stop.
		}
		caller.Error(failure, 0)
	}
	pushAll(caller, results)
	return len(results)
}

// runAsTask runs a callback that Go calls while the script is not calling any module.
// It gets a task, and so a budget, of its own.
func (b *bridge) runAsTask(caller *lua.LState, fn rt.Value, args []lua.LValue) ([]lua.LValue, lua.LValue) {
	var results []lua.LValue
	var failure lua.LValue
	if !b.instance.Live() {
		return nil, lua.LString("the resource " + b.instance.Name() + " that gave this function is not running")
	}
	body := rt.NewFunction(func(t *rt.Thread) int {
		c := &call{thread: t}
		defer b.begin(c)()
		results, failure = b.runInCall(c, fn, args)
		if c.stop != nil {
			panic(c.stop)
		}
		return 0
	})
	task := b.instance.NewTask(engine.Origin{Kind: "module callback"}, body)
	_, err := task.RunInline(cannotWait)
	// A resource that has caused the call pays for it too, or its loop of such calls would hardly end.
	if other := ownerOf(caller); other != nil && other != b.instance {
		engine.Local[bridge](other).meter.add(task.Spent())
	}
	if err != nil {
		return nil, lua.LString(err.Error())
	}
	return results, failure
}

// runInCall runs a callback on the thread that has called the module. It lets no
// panic through, since gopher-lua would turn it into an ordinary error.
func (b *bridge) runInCall(c *call, fn rt.Value, args []lua.LValue) (results []lua.LValue, failure lua.LValue) {
	err := b.protect(c, func(t *rt.Thread) {
		t.Charge(callCost + b.meter.take())
		t.Push(fn)
		count := t.Call(t.Return(b.toScript(t, args...)...), rt.AllResults)
		returned := make([]rt.Value, count)
		for i := range returned {
			returned[count-1-i] = t.Pop()
		}
		results = b.toModule(t, returned...)
	})
	if err == nil {
		return results, nil
	}
	// If the error's value cannot be copied, or the task has been stopped, the module gets its text.
	failure = lua.LString(err.Error())
	_ = b.protect(c, func(t *rt.Thread) {
		t.Charge(errorCost)
		failure = b.toModule(t, err.Value)[0]
	})
	c.failure = err
	c.failureCopy = failure
	return nil, failure
}

// protect runs work on a call's thread, and returns its error. A stop is also
// noted in the call, and from then on nothing more is run.
func (b *bridge) protect(c *call, work func(t *rt.Thread)) (err *rt.Error) {
	if c.stop != nil {
		return c.stop
	}
	defer func() {
		recovered := recover()
		if recovered == nil {
			return
		}
		raised, isLua := recovered.(*rt.Error)
		if !isLua {
			panic(recovered)
		}
		if raised.Stop != rt.NotStopped {
			c.stop = raised
			b.meter.stop()
		}
		err = raised
	}()
	c.thread.Push(rt.NewFunction(func(t *rt.Thread) int {
		t.Unyielding(func() { work(t) })
		return 0
	}))
	_, err = c.thread.PCall(0, rt.Nil)
	return err
}
