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
		Open77.net.register("gone", print)
		print(Open77.net.unregister("gone"), Open77.net.register(("x"):rep(65), print))`)
	h.Expect("a: true nil invalid_callback_name")
	for n, rest := range []string{`"a","sum",1,2`, `"a","sum"`, `"a","odd"`, `"a","gone"`, `"b","sum"`, `"a","never"`} {
		ada.Emit(fmt.Sprintf(`["callback:request",%d,%s]`, n, rest))
		h.Advance(2 * time.Minute)
	}
	hosttest.ExpectLines(t, ada.Received(""),
		`["callback:response",0,true,1,3]`,
		`["callback:response",1,false,"a/main.lua:1: attempt to...]`,
		`...2,false,"callback_results_not_serializable"]`,
		`...3,false,"callback_not_found"]`,
		`...4,false,"callback_resource_unavailable"]`,
		`...5,false,"callback_handler_abandoned"]`,
	)
	h.Expect("ERR a: error in callback sum ...", "WRN a: callback never (a/main.lua:2) has not answered ...")

	for range 33 {
		ada.Emit(`["callback:request",7,"a","never"]`)
	}
	hosttest.ExpectLines(t, ada.Received(""), `...7,false,"callback_target_busy"]`)
	_ = h.Reload("a")
	frames := ada.Received("")
	if len(frames) != 32 || frames[31] != `["callback:response",7,false,"callback_target_stopped"]` {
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
		"a": onGo(`
			local v = TriggerCancellableEvent("buy", ...)
			print(v:status())
			print(v:await(), v:canceled(), v:status(), CancelEvent())`),
	}
	h := setup.Start(t, scripts, "resources.hostWideEvents=true")
	h.Join("ada").Emit(`["go", 9]`)
	h.Expect("a: pending", "c: true", "a: true true settled false not_in_cancellable_event")
	h = setup.Start(t, scripts)
	h.Join("ada").Emit(`["go", 9]`)
	h.Expect("a: pending", "a: false false settled false not_in_cancellable_event", "WRN a: ...but b does...")
}

func TestACancellableEventThatFeedsItselfLeavesTheLoopFree(t *testing.T) {
	h, _ := play(t,
		`AddEventHandler("x", function() TriggerCancellableEvent("x") end) TriggerCancellableEvent("x")`,
		"limits.tasks=50",
	)
	if h.Join("bob").ID != 2 {
		t.Error("nobody could join")
	}
}

func TestALatentEventArrivesWholeAndAtItsPace(t *testing.T) {
	h, ada := play(t, `print(TriggerLatentClientEvent("big", 1, 100000, ('é"'):rep(50000)))
		print(TriggerLatentClientEvent("big", 1, 1, ("x"):rep(5 << 20))) print(TriggerLatentClientEvent("big", 9, 1))`)
	h.Expect("a: 1", "a: nil latent_payload_too_large", "a: nil player_not_found")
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

func TestCallbacksThatAreRefused(t *testing.T) {
	for code, want := range map[string]string{
		`register("x")`:                               "nil callback_function_required",
		`register(1, print)`:                          "nil invalid_callback_name",
		`unregister("x")`:                             "false callback_not_found",
		`unregister("")`:                              "false invalid_callback_name",
		`callClient(0, "x")`:                          "nil invalid_player_id",
		`callClient(1.5, "x")`:                        "nil invalid_player_id",
		`callClient(1, 5)`:                            "nil invalid_callback_name",
		`callClient(1, {name = "x", resource = ""})`:  "nil invalid_callback_resource",
		`callClient(1, {name = "x", timeout = {}})`:   "nil invalid_callback_timeout",
		`callClient(1, "x", print)`:                   "nil callback_arguments_not_serializable",
		`callClient(1, "x", ("x"):rep(50000))`:        "nil callback_payload_too_large",
		`callClient(1, "x", table.unpack({}, 1, 30))`: "nil callback_too_many_arguments",
		`callClient(1, "x"):resolve(true)`:            "false promise_not_local",
		`emitClient("open77:callback:res", 1)`:        "false reserved_callback_event",
	} {
		h, _ := play(t, `print(Open77.net.`+code+`)`)
		h.Expect("a: " + want)
	}
}

func TestACallbackMayNameAnotherResourceAndFailWithoutWords(t *testing.T) {
	h, ada := play(t, `Open77.net.register("many", function() return table.unpack({}, 1, 40) end)
		print(Open77.callbacks.callClientAwait("1", {resource = "bank", name = "pin"}))`)
	h.Save(files{"mute/open77.lua": `version "1.0.0"`})
	ada.Emit(`["callback:response",1,false]`)
	ada.Emit(`["callback:request",1,"a","many"]`)
	ada.Emit(`["callback:request",2,"mute","many"]`)
	h.Expect("a: nil callback_failed")
	hosttest.ExpectLines(t, ada.Received(""), `["callback:request",1,"bank","pin"]`,
		`...1,false,"callback_too_many_results"]`, `...2,false,"callback_resource_unavailable"]`)
}

func TestTheHostLimitsOpenCallbacksAndAStopFreesItsShare(t *testing.T) {
	scripts := files{"z": onGo(`print(select(2, Open77.net.callClient(1, "x")))`)}
	for n := range 16 {
		scripts[fmt.Sprint("r", n)] = onGo(`for _ = 1, 256 do Open77.net.callClient(1, "x") end`)
	}
	h := setup.Start(t, scripts)
	ada := h.Join("ada")
	ada.Emit(`["go"]`)
	h.Stop("r0")
	ada.Emit(`["go"]`)
	h.Expect("z: callback_host_limit", "z: ")
}

func TestAVerdictThatIsRefusedOrPending(t *testing.T) {
	h, _ := play(t, `print(TriggerCancellableEvent("onResourceStart"))
		print(TriggerCancellableEvent("x"):canceled())
		AddEventHandler("inline", function() print(TriggerCancellableEvent("x"):await()) end)
		TriggerCancellableEvent("inline")`)
	h.Expect("WRN ...", "a: nil reserved_event", "a: nil pending", "a: false await_requires_scheduler_coroutine")
}
