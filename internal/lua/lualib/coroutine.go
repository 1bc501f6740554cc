package lualib

import rt "github.com/readyroom/readyroom/runtime"

func openCoroutine(library *rt.Library) {
	define(library, "coroutine.", functions{
		"close":       closeCoroutine,
		"create":      func(t *rt.Thread) int { return t.Return(t.NewCoroutine(t.FunctionArg(1)).Value()) },
		"isyieldable": isYieldable,
		"resume":      resume,
		"running":     func(t *rt.Thread) int { return t.Return(t.Coroutine().Value(), rt.Bool(t.Coroutine().IsTask())) },
		"status":      func(t *rt.Thread) int { return t.Return(rt.String(coroutineArg(t).Status())) },
		"wrap":        wrap,
		"yield":       func(t *rt.Thread) int { return t.Yield(t.Args()) },
	})
}

func coroutineArg(t *rt.Thread) *rt.Coroutine {
	co, ok := t.Arg(1).Coroutine()
	if !ok {
		t.TypeError(1, "thread")
	}
	return co
}

func closeCoroutine(t *rt.Thread) int {
	co := coroutineArg(t)
	if status := co.Status(); status != rt.Suspended && status != rt.Dead {
		t.Raise("cannot close a %s coroutine", status)
	}
	if err := t.CloseCoroutine(co); err != nil {
		return t.Return(rt.Bool(false), err.Value)
	}
	return t.Return(rt.Bool(true))
}

func isYieldable(t *rt.Thread) int {
	co := t.Coroutine()
	if t.ArgCount() > 0 {
		co = coroutineArg(t)
	}
	return t.Return(rt.Bool(co.Yieldable()))
}

func resume(t *rt.Thread) int {
	co, args := coroutineArg(t), t.Args()[1:]
	t.Push(rt.Bool(true))
	results, err := t.Resume(co, args)
	if err != nil {
		return t.Return(rt.Bool(false), err.Value)
	}
	return results + 1
}

func wrap(t *rt.Thread) int {
	co := t.NewCoroutine(t.FunctionArg(1))
	return t.Return(rt.NewFunction(func(t *rt.Thread) int {
		results, err := t.Resume(co, t.Args())
		if err == nil {
			return results
		}
		if co.Status() == rt.Dead {
			if closing := t.CloseCoroutine(co); closing != nil {
				err = closing
			}
		}
		if message, ok := err.Value.Text(); ok {
			t.AllocateString(len(message))
			err.Value = rt.String(t.Where(1) + message)
		}
		panic(err) // the same error, so that its traceback goes on from the coroutine's
	}, co.Value()))
}
