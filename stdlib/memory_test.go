package stdlib_test

import (
	"strings"
	"testing"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
)

const rowsFunction = `local function rows(n) local list = {} for i = 1, n do list[i] = { i } end return list end `

func expectOutOfMemory(t *testing.T, h *enginetest.Host, name string) {
	t.Helper()
	logged := strings.Join(h.Logged(), "\n")
	if h.Resource(name).State != engine.Failed || !strings.Contains(logged, "memory budget exceeded") {
		t.Fatalf("%s is %s, after:\n%.2000s", name, h.Resource(name).State, logged)
	}
}

func TestWhatTheHostHoldsCountsTowardsMemory(t *testing.T) {
	for name, script := range map[string]string{
		"events that multiply": `AddEventHandler("e", function(t) TriggerEvent("e", t) TriggerEvent("e", t) end)
			TriggerEvent("e", rows(2000))`,
		"one event for many handlers": `for i = 1, 300 do AddEventHandler("e", print) end
			CreateThread(function() TriggerEvent("e", rows(2000)) end)`,
		"changes for many handlers": `for i = 1, 2000 do AddStateBagChangeHandler(nil, nil, print) end
			GlobalState.x = rows(400)`,
		"state bags": `CreateThread(function() local t = rows(400)
			for id = 1, 2000 do Entity(id).state.x = t if id % 50 == 0 then Wait(0) end end end)`,
		"latent streams": `CreateThread(function() local text = ("x"):rep(3 << 20)
			for i = 1, 16 do TriggerLatentClientEvent("x", -1, 1, text) Wait(0) end end)`,
		"convars":                  `local text = ("x"):rep(8000) for i = 1, 4000 do SetConvar("c" .. i, text) end`,
		"staged events":            `local t = rows(2000) for i = 1, 200 do TriggerEvent("e", t) end`,
		"staged events of its own": `for i = 1, 200 do TriggerLocalEvent("e", ("x"):rep(1 << 18) .. i) end`,
		"notifications": `CreateThread(function() kept = ("x"):rep(6 << 20)
			for i = 1, 32000 do Open77.notifications.broadcast({ message = "x", durationMs = 0 }) end end)`,
	} {
		t.Run(name, func(t *testing.T) {
			h := setup.Start(t, files{"a": rowsFunction + script, "b": `-- a bystander`}, "limits.memoryMiB=8")
			h.Advance(5 * time.Second)
			expectOutOfMemory(t, h, "a")
			if h.Resource("b").State != engine.Running {
				t.Error("the other resource has stopped too")
			}
		})
	}
}

func TestWhatTheHostLetsGoOfCountsNoMore(t *testing.T) {
	h := setup.Start(t, files{"a": rowsFunction + `
		TriggerEvent("staged", rows(2000))
		RegisterNetEvent("go", function()
			Entity(1).state.x = rows(400)
			Entity(1).state.x = rows(300)
			Entity(1).state.x = nil
			Player(source).state.x = rows(400)
			Open77.net.cancelLatent(TriggerLatentClientEvent("x", -1, 1, ("x"):rep(1 << 20)))
			TriggerLatentClientEvent("x", -1, 1, "short")
			Open77.notifications.dismiss(Open77.notifications.broadcast({ message = "x" }))
			PerformHttpRequest("http://localhost/", nil, "POST", "refused, since no host is allowed")
		end)`})
	ada := h.Join("ada")
	ada.Emit(`["go"]`)
	a := h.Resource("a").Instance
	if a.HeldBytes() == 0 {
		t.Error("the player's bag is not counted")
	}
	ada.Leave()
	h.Advance(time.Second)
	if a.HeldBytes() != 0 || h.Resource("a").Errors > 0 {
		t.Errorf("%d bytes are still counted, after %q", a.HeldBytes(), h.Said())
	}
}

func TestAResourceThatFilledItsMemoryWithBagsCanStartAgain(t *testing.T) {
	h := setup.Start(t, files{
		"a": rowsFunction + onGo(`local t = rows(400) for id = 1, 500 do Entity(id).state.x = t end`),
		"b": `Entity(1).state.y = 7
			RegisterNetEvent("look", function() print(Entity(1).state.x, Entity(1).state.y) end)`,
	}, "limits.memoryMiB=8")
	ada := h.Join("ada")
	ada.Emit(`["go"]`)
	expectOutOfMemory(t, h, "a")
	h.Save(files{"a": `print(#("x"):rep(4 << 20))`})
	ada.Emit(`["look"]`)
	h.Expect("a: 4194304", "b: nil 7")
}

func TestAFloodOfEventsIsRefusedAndSparesItsReceiver(t *testing.T) {
	h := setup.Start(t, files{
		"a": rowsFunction + onGo(`local t, ok, why = rows(2000), true
			while ok do ok, why = TriggerEvent("e", t) end
			print(why)
			Wait(100)
			print(TriggerEvent("e", t))`),
		"b": `AddEventHandler("e", function() end)`,
	}, "limits.memoryMiB=8", "resources.hostWideEvents=true")
	h.Join("ada").Emit(`["go"]`)
	h.Advance(time.Second)
	h.Expect("WRN a: ...too much data is waiting for b", "a: event_queue_limit", "a: true")
}
