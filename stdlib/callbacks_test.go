package stdlib_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/readyroom/readyroom/host/hosttest"
)

func TestCallbacksFromClients(t *testing.T) {
	h, ada := play(t, `Open77.net.register("sum", function(id, a, b) Wait(10) return id, a + b end)
		Open77.net.register("odd", function() return print end) Open77.net.register("never", function() Wait(1e6) end)
		Open77.net.register("gone", print) print(Open77.net.unregister("gone"), Open77.net.register(("x"):rep(65), print))`)
	h.Expect("a: true false invalid_callback_name")
	for n, rest := range []string{`"a","sum",1,2`, `"a","sum"`, `"a","odd"`, `"a","gone"`, `"b","sum"`, `"a","never"`} {
		ada.Emit(fmt.Sprintf(`["callback:request",%d,%s]`, n, rest))
		h.Advance(2 * time.Minute)
	}
	hosttest.ExpectLines(t, ada.Received(""), `["callback:response",0,true,1,3]`, `["callback:response",1,false,"a/main.lua:1: attempt to...]`,
		`...2,false,"event_payload_not_serializable"]`, `...3,false,"callback_not_found"]`, `...4,false,"callback_resource_unavailable"]`,
		`...5,false,"callback_timeout"]`)

	for range 33 {
		ada.Emit(`["callback:request",7,"a","never"]`)
	}
	hosttest.ExpectLines(t, ada.Received(""), `...7,false,"callback_target_busy"]`)
	_ = h.Reload("a")
	if frames := ada.Received(""); len(frames) != 32 || frames[31] != `["callback:response",7,false,"callback_target_stopped"]` {
		t.Errorf("a reload answered %q", frames)
	}
}

func TestCallbacksToClients(t *testing.T) {
	h, ada := play(t, `for _ = 1, 4 do print(Open77.net.callClientAwait(1, {name = "ask", timeout = 500}, "why")) end`)
	hosttest.ExpectLines(t, ada.Received(""), `["callback:request",1,"a","ask","why"]`)
	h.Join("eve").Emit(`["callback:response",1,true,"forged"]`)
	ada.Emit(`["callback:response",1,true,"because",2]`)
	ada.Emit(`["callback:response",2,false,"no"]`)
	h.Advance(500 * time.Millisecond)
	ada.Emit(`["callback:response",3,true,"late"]`)
	ada.Leave()
	h.Expect("a: because 2", "a: nil no", "a: nil callback_timeout", "a: nil callback_target_stopped")

	h, ada = play(t, `local call = Open77.net.callClient
		print(call(-1, "x")) print(call(2, "x")) print(call(1, "")) print(call(1, {name = "x", timeout = 99}))
		for _ = 1, 256 do assert(call(1, "x")):next(print, print) end print(call(1, "x"))`)
	h.Expect("a: nil callback_broadcast_unsupported", "a: nil player_not_found", "a: nil invalid_callback_name",
		"a: nil invalid_callback_timeout", "a: nil callback_request_limit")
	_ = h.Reload("a")
	ada.Emit(`["callback:response",1,true]`)
	h.Advance(time.Minute)
	h.Expect()
}

func TestCancellableEvents(t *testing.T) {
	scripts := files{
		"b": `AddEventHandler("buy", function(n) if n > 5 then CancelEvent() end end)`,
		"c": `AddEventHandler("buy", function() print(WasEventCanceled()) end)`,
		"a": onGo(`local v = TriggerCancellableEvent("buy", ...) print(v:status()) print(v:await(), v:canceled(), v:status(), CancelEvent())`),
	}
	h := setup.Start(t, scripts, "resources.hostWideEvents=true")
	h.Join("ada").Emit(`["go", 9]`)
	h.Expect("a: pending", "c: true", "a: true true settled false not_in_cancellable_event")
	h = setup.Start(t, scripts)
	h.Join("ada").Emit(`["go", 9]`)
	h.Expect("a: pending", "a: false false settled false not_in_cancellable_event")
}

func TestACancellableEventThatFeedsItselfLeavesTheLoopFree(t *testing.T) {
	h, _ := play(t, `AddEventHandler("x", function() TriggerCancellableEvent("x") end) TriggerCancellableEvent("x")`, "limits.tasks=50")
	if h.Join("bob").ID != 2 {
		t.Error("nobody could join")
	}
}

func TestALatentEventArrivesWholeAndAtItsPace(t *testing.T) {
	h, ada := play(t, `print(TriggerLatentClientEvent("big", 1, 100000, ('é"'):rep(50000)))
		print(TriggerLatentClientEvent("big", 1, 1, ("x"):rep(5 << 20))) print(TriggerLatentClientEvent("big", 9, 1))`)
	h.Expect("a: 1", "a: nil event_payload_too_large", "a: nil invalid_target")
	h.Advance(time.Second)
	frames := ada.Received("latent:piece")
	h.Advance(time.Second)
	half, whole := len(frames), ""
	for _, frame := range append(frames, ada.Received("latent:piece")...) {
		var parts []any
		_ = json.Unmarshal([]byte(frame), &parts)
		whole += parts[2].(string)
	}
	if want := `["big","` + strings.Repeat(`é\"`, 50000) + `"]`; whole != want || half != 9 {
		t.Errorf("%d of %d bytes came, in the first second %d pieces", len(whole), len(want), half)
	}
}
