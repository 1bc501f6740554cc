package engine_test

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// smallBudgets are settings under which a script reaches its limits quickly.
var smallBudgets = []string{
	"limits.instructions=200000", "limits.tasks=50", "limits.timers=50", "limits.handlers=50", "limits.callDepth=500",
}

func TestARunawayIsStoppedAndTheOthersKeepAnswering(t *testing.T) {
	for body, want := range map[string]string{
		`while true do pcall(function() while true do end end) end`: "execution budget exceeded",
		`while true do SetTimeout(1000, type) end`:                  "timer quota exceeded",
		`while true do pcall(SetTimeout, 1e6, type) end`:            "execution budget exceeded",
		`while true do CreateThread(function() Wait(1e6) end) end`:  "task quota exceeded",
		`while true do AddEventHandler("x", type) end`:              "handler quota exceeded",
		`local function f() return 1 + f() end f()`:                 "stack overflow",
		`local s = "x" while true do s = s .. s end`:                "",
	} {
		h := setup.Start(t, files{"a": onGo(body), "b": onGo(`print("fine")`)}, smallBudgets...)
		h.Join("ada").Emit(`["go"]`)
		h.Expect("ERR a: error in event go (a/main.lua:1): a/main.lua:1: "+want+"...", "b: fine")
		if h.Resource("a").State != engine.Running {
			t.Errorf("%s stopped its resource", body)
		}
	}
}

func TestAResourceThatFeedsItselfCannotKeepTheLoop(t *testing.T) {
	for _, body := range []string{
		`local function f() CreateThread(f) end f()`,
		`local function f() pcall(CreateThread, f) pcall(CreateThread, f) end f()`,
		`local function f() pcall(SetTimeout, 0, f) pcall(SetTimeout, 0, f) end f()`,
		`AddEventHandler("again", function() TriggerEvent("again") end) TriggerEvent("again")`,
	} {
		h := setup.Start(t, files{"a": onGo(body), "b": onGo(`Wait(100) print("fine")`)}, smallBudgets...)
		h.Join("ada").Emit(`["go"]`)
		h.Advance(100 * time.Millisecond)
		h.Expect("b: fine")
	}
}

func TestAFunctionThatKeepsRunningAwayGetsLessForAWhile(t *testing.T) {
	h := setup.Start(t, files{"a": `RegisterNetEvent("count", function(to) for _ = 1, to do end print("counted") end)
		RegisterNetEvent("other", function() for _ = 1, 50000 do end print("other") end)`}, smallBudgets...)
	ada := h.Join("ada")
	send := func(frame, want string) {
		t.Helper()
		ada.Emit(frame)
		h.Advance(time.Second)
		h.Expect(want)
	}
	for range 3 {
		send(`["count", 1e9]`, "ERR a: ...(200000 instructions without a Wait)")
	}
	send(`["count", 1e9]`, "ERR a: ...(3125 instructions without a Wait; it is cut for a while...")
	send(`["count", 10]`, "a: counted")
	send(`["other"]`, "a: other")
	h.Advance(time.Minute)
	send(`["count", 50000]`, "a: counted")
}

func TestAQueueOfRunawaysFailsItsResource(t *testing.T) {
	script := onGo(`for _ = 1, 40 do CreateThread(function() while true do end end) end`)
	h := setup.Start(t, files{"a": script}, smallBudgets...)
	h.Join("ada").Emit(`["go"]`)
	h.Advance(time.Minute)
	r := h.Resource("a")
	if r.State != engine.Failed || !strings.Contains(r.Err.Error(), "20 queued tasks in a row ran away") {
		t.Fatal(r.State, r.Err)
	}
}

func TestAnIDIsNotReusedBeforeALaggingResourceHearsOfTheLeave(t *testing.T) {
	h := setup.Start(t, files{"a": onGo(`while true do end`) + `
		AddEventHandler("onPlayerDisconnected", function(id) print("left", id) end)
		AddEventHandler("onPlayerConnected", function(id) print("came", id) end)`}, smallBudgets...)
	ada := h.Join("ada")
	ada.Emit(`["go"]`)
	ada.Leave()
	h.Join("bob")
	h.Advance(time.Second)
	h.Join("cy")
	h.Expect("a: came 1", "ERR a: ...", "a: left 1", "a: came 2", "a: came 1")
}

func TestASlowHandlerIsNamed(t *testing.T) {
	slow := setup
	var stall func(time.Duration)
	slow.Modules = append(slow.Modules, func(l *rt.Library) {
		l.Set("stall", func() { stall(250 * time.Millisecond) })
	})
	h := slow.Start(t, files{"a": onGo(`stall()`)})
	stall = h.Clock.Jump
	h.Join("ada").Emit(`["go"]`)
	h.Expect("WRN a: hitch: event go (a/main.lua:1) held up the server for 250ms")
}

func TestAFloodOfOneErrorIsFolded(t *testing.T) {
	h := setup.Start(t, files{"a": `for _ = 1, 100 do CreateThread(function() error({}) end) end`})
	h.Advance(time.Second)
	said := h.Said()
	if len(said) != 21 || said[20] != "ERR a: 80 more times: a/main.lua:1: (error object is a table value)" {
		t.Fatal(said)
	}
}

func TestGoroutinesAndHeapStayFlat(t *testing.T) {
	h := setup.Start(t, files{"w": watcher, "a": participant + `
		CreateThread(function() coroutine.wrap(Wait)(1e6) end) SetTimeout(1e6, print)
		AddEventHandler("onPlayerConnected", function(id) Wait(1) Open77.ready.release(id) end)`})
	churn := func(reloads int) (goroutines int, heap int64) {
		for range reloads {
			_ = h.Reload("a")
			for range 10 {
				ada := h.Join("ada")
				h.Advance(time.Millisecond)
				ada.Leave()
			}
			h.Logged()
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return runtime.NumGoroutine(), int64(memory.HeapAlloc)
	}
	goroutines, heap := churn(200)
	laterGoroutines, laterHeap := churn(1000)
	const allowedGrowth = 256 << 10
	if laterGoroutines > goroutines || laterHeap > heap+allowedGrowth {
		t.Fatalf("goroutines went from %d to %d, and the heap from %d to %d bytes",
			goroutines, laterGoroutines, heap, laterHeap)
	}
}
