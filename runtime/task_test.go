package runtime_test

import (
	"fmt"
	"strings"
	"testing"

	rt "github.com/readyroom/readyroom/runtime"
)

func waitingVM(t *testing.T) *rt.VM {
	library := library()
	library.Set("wait", func(t *rt.Thread) int { return t.Return(t.Suspend()...) })
	return newVM(t, library, testLimits)
}

func TestATaskSuspendsAtAnyDepth(t *testing.T) {
	for _, source := range []string{
		`return select(2, pcall(wait))`,
		`return setmetatable({}, {__index = function() return wait() end}).x`,
		`return coroutine.wrap(function() return coroutine.wrap(wait)() end)()`,
		`local v table.sort({1, 2}, function() v = wait() end) return v`,
	} {
		task := prepare(t, waitingVM(t), source)
		if done, err := task.Resume(); done || err != nil {
			t.Fatalf("%s: done %v, %v", source, done, err)
		}
		done, err := task.Resume(rt.Int(7))
		if !done || err != nil || !sameValues(task.Results(), []rt.Value{rt.Int(7)}) {
			t.Errorf("%s: gave %v, %v", source, task.Results(), err)
		}
	}
}

func TestAWaitingTaskKeepsItsLocalsAndSharesThemWithClosures(t *testing.T) {
	for _, depth := range []int{0, 5, 900} {
		vm := waitingVM(t)
		task := prepare(t, vm, fmt.Sprintf(`local count = 0
			function raise() count = count + 1 end
			local function descend(depth, ...)
				local own = depth
				function raiseDeepest() own = own + 100 end
				if depth > 0 then return (descend(depth - 1, ...)) + own - depth end
				for _ = 1, 3 do wait() end
				return own + select(2, ...)
			end
			return descend(%d, 10, 20), count`, depth))
		for done, _ := task.Resume(); !done; done, _ = task.Resume() {
			evaluate(t, vm, `local a, b, c, d = {}, {}, {}, {} raise() raiseDeepest()`)
		}
		if got := fmt.Sprint(task.Results()); got != "[320 3]" {
			t.Errorf("at depth %d it gave %s", depth, got)
		}
	}
}

func TestEachResumeHasItsOwnBudget(t *testing.T) {
	task := prepare(t, waitingVM(t), `for _ = 1, 5 do for _ = 1, 700000 do end wait() end`)
	for range 6 {
		if _, err := task.Resume(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestACancelledTaskRunsNoFurtherAndItsClosuresLiveOn(t *testing.T) {
	vm := waitingVM(t)
	task := prepare(t, vm, `local n = 1 function get() return n end pcall(coroutine.wrap(wait)) n = 2`)
	_, _ = task.Resume()
	task.Cancel()
	if got := evaluate(t, vm, `return get()`); got != "1" {
		t.Error(got)
	}
}

func TestATracebackCrossesPcallAndCoroutines(t *testing.T) {
	_, err := prepare(t, waitingVM(t), `local function inner() missing() end
		local function outer() coroutine.wrap(function() inner() end)() end
		outer()`).Resume()
	wantedLines := []string{
		"main.lua:1: in upvalue 'inner'",
		"main.lua:2: in local 'outer'",
		"main.lua:3: in main chunk",
	}
	for _, want := range wantedLines {
		if !strings.Contains(err.Traceback, want) {
			t.Errorf("no %q in %s", want, err.Traceback)
		}
	}
	got := evaluate(t, waitingVM(t), `local trace
		pcall(coroutine.wrap(function() trace = debug.traceback() end))
		return trace`)
	if !strings.Contains(got, "in function 'pcall'\n\tmain.lua:2: in main chunk") {
		t.Error(got)
	}
}

func TestVMsShareNothingAndRepeatThemselves(t *testing.T) {
	shared := library()
	evaluate(t, newVM(t, shared, testLimits), `string.rep, math.pi, leak = nil, 3, 1 getmetatable("").__index = {}`)
	const probe = `local t, order = {}, "" for i = 1, 40 do t["k" .. i * 7], t[{}] = i, i end
		for _, v in pairs(t) do order = order .. v end
		return ("a"):rep(2), math.pi > 3, leak, os, io, load, order, math.random(1 << 40), tostring(t)`
	first, second := evaluate(t, newVM(t, shared, testLimits), probe), evaluate(t, newVM(t, shared, testLimits), probe)
	if first != second || !strings.HasPrefix(first, "aa, true, nil, nil, nil, nil, 1122") {
		t.Errorf("%s\n%s", first, second)
	}
}
