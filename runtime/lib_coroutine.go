package runtime

func openCoroutine(library *Library) {
	define(library, "coroutine.", functions{
		"close":       coroutineClose,
		"create":      func(t *Thread) int { return t.Return(t.newCoroutine(t.FunctionArg(1)).value()) },
		"isyieldable": coroutineIsYieldable,
		"resume":      coroutineResume,
		"running":     coroutineRunning,
		"status":      func(t *Thread) int { return t.Return(String(coroutineArg(t).status.String())) },
		"wrap":        coroutineWrap,
		"yield":       func(t *Thread) int { return t.yieldValues(t.Args()) },
	})
}

func coroutineArg(t *Thread) *coroutine {
	co, ok := t.Arg(1).ref.(*coroutine)
	if !ok {
		t.TypeError(1, "thread")
	}
	return co
}

func coroutineClose(t *Thread) int {
	co := coroutineArg(t)
	if status := co.status; status != statusSuspended && status != statusDead {
		t.Raise("cannot close a %s coroutine", status)
	}
	if err := t.closeCoroutine(co); err != nil {
		return t.Return(Bool(false), err.Value)
	}
	return t.Return(Bool(true))
}

func coroutineRunning(t *Thread) int {
	return t.Return(t.coroutine.value(), Bool(t.coroutine.isTask()))
}

func coroutineIsYieldable(t *Thread) int {
	co := t.coroutine
	if t.ArgCount() > 0 {
		co = coroutineArg(t)
	}
	return t.Return(Bool(co.yieldable()))
}

func coroutineResume(t *Thread) int {
	co := coroutineArg(t)
	args := t.Args()[1:]
	t.Push(Bool(true))
	results, err := t.resume(co, args)
	if err != nil {
		return t.Return(Bool(false), err.Value)
	}
	return results + 1
}

func coroutineWrap(t *Thread) int {
	co := t.newCoroutine(t.FunctionArg(1))
	return t.Return(NewFunction(func(t *Thread) int {
		results, err := t.resume(co, t.Args())
		if err == nil {
			return results
		}
		if co.status == statusDead {
			if closing := t.closeCoroutine(co); closing != nil {
				err = closing
			}
		}
		if message, ok := err.Value.Text(); ok {
			t.AllocateString(len(message))
			err.Value = String(t.where(1) + message)
		}
		panic(err) // Raising the same error makes its traceback continue from the coroutine's.
	}, co.value()))
}
