package stdlib_test

import (
	"testing"
	"time"
)

func TestTimersRunOnTimeAndInOrder(t *testing.T) {
	h, _ := play(t, `local function say(what) return function() print(what, GetGameTimer()) end end
		SetTimeout(5, say("first")) SetTimeout(5, say("second")) SetTimeout(0, say("next tick"))
		print(ClearTimeout(SetTimeout(1, say("never"))), ClearTimeout(99))
		CreateThread(say("thread"))
		Wait(1500) print(Open77.time.monotonic(), Open77.time.unix(), Open77.time.utc())`)
	h.Advance(time.Minute)
	h.Expect(
		"a: true false",
		"a: thread 0",
		"a: first 5",
		"a: second 5",
		"a: next tick 33",
		"a: 1.5 1893456001.5 2030-01-01T00:00:01.500Z",
	)
}

func TestTicks(t *testing.T) {
	h, _ := play(t, `local n, id = 0
		id = SetTick(function() n = n + 1 if n == 10 then print(GetGameTimer(), ClearTick(id), ClearTick(id)) end end)
		Wait(2000) SetTick(function() error("again", 0) end)`, "simulation.tickRate=10")
	h.Advance(time.Minute)
	const failure = "ERR a: error in tick ...again"
	h.Expect(
		"a: 1000 true false",
		failure,
		failure,
		failure,
		failure,
		failure,
		"ERR a: a/main.lua:3: tick cancelled after 5 consecutive failures",
	)
}

func TestPromises(t *testing.T) {
	h, _ := play(t, `local p, q = promise.new(), promise.new()
		SetTimeout(10, function() print(p:resolve(1, 2), p:reject("late")) q:reject({}) end)
		q:next(error, function(reason) print("failed", reason) end)
		print(p:status(), p:await())
		print(p:status(), Citizen.Await(p), q:await())`)
	h.Advance(time.Second)
	h.Expect(
		"a: true false promise_already_settled",
		"a: pending 1 2",
		"a: resolved 1 nil promise_rejected",
		"a: failed promise_rejected",
	)
}

func TestPromiseHandlersAndRefusals(t *testing.T) {
	h, _ := play(t, `local p = promise.new()
		print(Citizen.Await({})) print(p:next("x")) print(SetTick("x"))
		p:next(error, function(reason) print("failed", reason) end)
		local dropped = p:next(error, error)
		Wait(1)
		print(ClearTick(dropped), ClearTimeout(dropped), ClearTimeout(dropped), p:resolve(nil, "too_far"))
		for _ = 1, 10 do promise.new():next() end print(p:next(print))`, "limits.tasks=10")
	h.Advance(time.Second)
	h.Expect("a: nil invalid_promise", "a: nil invalid_promise_handler", "a: nil invalid_tick_function",
		"a: false true false true", "a: nil task_limit_or_stopping", "a: failed too_far")
}

func TestClearTimeoutDropsAThreadWhereverItStands(t *testing.T) {
	h := setup.Start(t, files{"a": `ClearTimeout(CreateThread(error))
		local sleeper = CreateThread(function() Wait(10) error("woke") end)
		local own
		own = CreateThread(function()
			print(ClearTimeout(sleeper), ClearTimeout(own), ClearTick(SetTimeout(1, function() print("timeout") end)))
			Wait(0) error("went on")
		end)`})
	h.Advance(time.Second)
	h.Expect("a: true true false", "a: timeout")
	if tasks := h.Resource("a").Tasks(); tasks != 0 {
		t.Errorf("%d tasks are left", tasks)
	}
}
