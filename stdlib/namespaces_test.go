package stdlib_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/readyroom/readyroom/host/hosttest"
)

// provided gives a resource called z, which starts last by its name, as the provider of Open77.vehicles.
func provided(provider, user string) files {
	return files{"z/open77.lua": `namespace "vehicles" server_script "main.lua"`, "z/main.lua": provider, "a": user}
}

const garage = `
	exports("create", function(definition) return definition.model .. " for " .. GetInvokingResource() end)
	exports("flags", { locked = 1, lights = { low = 2 } })
	exports("ai.stop", function() return "stopped" end)`

func TestANamespaceIsThereBeforeOtherScriptsLoad(t *testing.T) {
	h := setup.Start(t, provided(garage, `
		local vehicles = rawget(Open77, "vehicles")
		print(vehicles.create({ model = "van" }), vehicles.flags.lights.low, vehicles.ai.stop(), vehicles.fly)
		for name in pairs(vehicles) do print(name) end
		print(Open77.npcs)`))
	h.Expect("a: van for a 2 stopped nil", "a: flags", "a: ai", "a: create", "a: nil")
}

func TestEachVMHasItsOwnCopyOfANamespacesData(t *testing.T) {
	resources := provided(garage, `Open77.vehicles.flags.locked = 99`)
	resources["b"] = `print(Open77.vehicles.flags.locked)`
	setup.Start(t, resources).Expect("b: 1")
}

func TestANamespaceFollowsItsProviderThroughReloadsAndStops(t *testing.T) {
	h := setup.Start(t, provided(garage, `
		local vehicles, create = Open77.vehicles, Open77.vehicles.create
		`+onGo(`
			print(Open77.vehicles == vehicles, vehicles.flags and vehicles.flags.locked, create({ model = "van" }))`)))
	ada := h.Join("ada")
	expectGo := func(want string) {
		t.Helper()
		ada.Emit(`["go"]`)
		h.Expect(want)
	}

	h.Save(files{"z/main.lua": `exports("create", function() return "new" end) exports("flags", { locked = 4 })`})
	expectGo("a: true 4 new")
	h.Save(files{"z/main.lua": `exports("flags", { locked = 8 }) error("boom")`})
	h.Expect("ERR z: reload failed...")
	expectGo("a: true 4 new")
	h.Save(files{"z/main.lua": `exports("create", function() return "newer" end)`})
	expectGo("a: true nil newer")
	h.Stop("z")
	expectGo("a: false nil nil vehicles_unavailable")
	_ = h.Reload("z")
	expectGo("a: true nil newer")
	h.Save(files{"z/open77.lua": `namespace "npcs" server_script "main.lua"`})
	expectGo("a: false nil nil vehicles_unavailable")
}

func TestANewProviderStartsTheResourcesThatFailedWithoutIt(t *testing.T) {
	resources := provided(garage, `print(Open77.vehicles.flags.locked)`)
	h := setup.Start(t, files{"a": resources["a"]})
	h.Expect("ERR a: failed to start: ...field 'vehicles'...")
	h.Save(resources)
	h.Expect("a: 1")
}

func TestAProviderMayOfferMoreWhileItRuns(t *testing.T) {
	h := setup.Start(t, provided(`
		exports("weather", "sun")
		SetTimeout(5, function()
			exports("weather", "rain")
			exports("late", function() return 7 end)
		end)`, `
		print(Open77.vehicles.weather)
		SetTimeout(10, function() print(Open77.vehicles.weather, Open77.vehicles.late()) end)`))
	h.Advance(10 * time.Millisecond)
	h.Expect("a: sun", "a: rain 7")
}

func TestANamespaceMayBeMadeOfTheManifestsExports(t *testing.T) {
	resources := provided(`function count() return 3 end`, `print(Open77.vehicles.count())`)
	resources["z/open77.lua"] += ` server_export "count"`
	setup.Start(t, resources).Expect("a: 3")
}

func TestANamespaceCannotReplaceAnother(t *testing.T) {
	for manifest, want := range map[string]string{
		`namespace "ready"`:                 "zz/open77.lua:1: Open77.ready is the host's own...",
		`namespace "vehicles"`:              "zz/open77.lua:1: the resource z provides Open77.vehicles already",
		`namespace "Open77.npcs"`:           "zz/open77.lua:1: the namespace \"Open77.npcs\" must be one word...",
		`namespace "npcs" namespace "loot"`: "zz/open77.lua:1: a resource has one namespace...",
	} {
		resources := provided(garage, `print(type(Open77.ready.hold), Open77.vehicles.flags.locked)`)
		resources["zz/open77.lua"] = manifest
		h := setup.Start(t, resources)
		if said := h.Said(); !slices.Contains(said, "a: function 1") {
			t.Errorf("with %s the namespaces changed: %q", manifest, said)
		}
		hosttest.ExpectLines(t, []string{fmt.Sprint(h.Resource("zz").Err)}, want)
	}
}

func TestOnlyAProviderMayOfferDataAndOnlyPlainData(t *testing.T) {
	h := setup.Start(t,
		provided(`print(exports("tasks", { cancel = print }))`, `print(exports("flags", { locked = 1 }))`),
	)
	h.Expect("WRN z: z/main.lua:1: export_function_required: a namespace offers functions and plain data...",
		"z: nil export_function_required", "a: nil export_function_required")
}

func TestAFaultInANamespacesFunctionIsRaisedInItsCaller(t *testing.T) {
	h := setup.Start(t, provided(`
		exports("crash", function() error("boom") end)
		exports("wait", function() Wait(1) end)
		exports("again", function() return Open77.vehicles.again() end)`, `
		CreateThread(function()
			for _, name in ipairs({ "crash", "wait", "again" }) do print(select(2, pcall(Open77.vehicles[name]))) end
			print(select(2, pcall(Open77.vehicles.crash, coroutine.create(print))))
		end)`))
	h.Expect("a: Open77.vehicles.crash export_raised: z/main.lua:2: boom",
		"a: Open77.vehicles.wait export_yielded: a function of a namespace cannot wait; "+
			"return a promise (at z/main.lua:3)",
		"a: ...export_recursion_limit", "a: ...export_arguments_not_serializable (a thread cannot be copied)")
}

const dispatcher = `
	local handlers = {}
	exports("on", function(options) handlers[#handlers + 1] = options.handler return handlers[1] == options.handler end)
	exports("drop", function() end)
	RegisterCommand("fire", function() for _, handler in ipairs(handlers) do print(handler("van")) end end)`

func TestANamespaceTakesCallbacks(t *testing.T) {
	h := setup.Start(t, provided(dispatcher, `
		local function quick(model) return model .. " seen by " .. GetCurrentResourceName() end
		print(Open77.vehicles.on({ handler = quick }), Open77.vehicles.on({ handler = quick }))
		Open77.vehicles.on({ handler = function(model) Wait(5) print(model, "later") end })
		Open77.vehicles.on({ handler = function() error("boom") end })`))
	ada := h.Join("ada")
	ada.Say("/fire")
	h.Advance(5 * time.Millisecond)
	h.Expect(
		"a: true true",
		"z: van seen by a",
		"z: van seen by a",
		"z: ",
		"ERR a: error in callback...a/main.lua:5: boom",
		"z: ",
		"a: van later",
	)

	h.Stop("a")
	ada.Say("/fire")
	h.Expect("z: nil resource_stopped", "z: nil resource_stopped", "z: nil resource_stopped", "z: nil resource_stopped")
}

func TestCallbacksThatTheProviderDropsAreFreed(t *testing.T) {
	h := setup.Start(t, provided(dispatcher, `
		Open77.vehicles.on({ handler = function() return "kept" end })
		CreateThread(function()
			for n = 1, 20000 do
				local ballast = ("x"):rep(1000) .. n
				Open77.vehicles.drop(function() return ballast end)
				if n % 100 == 0 then Wait(1) end
			end
			print("done")
		end)`), "limits.memoryMiB=8")
	h.Advance(time.Second)
	h.Join("ada").Say("/fire")
	h.Expect("a: done", "z: kept")
}

func TestANamespaceGivesPromises(t *testing.T) {
	h := setup.Start(t, provided(`
		exports("after", function(ms, value)
			local later = promise.new()
			local function settle() if value then later:resolve({ value }) else later:reject("no_way") end end
			if ms == 0 then settle() else SetTimeout(ms, settle) end
			return later
		end)`, `
		CreateThread(function()
			print(Open77.vehicles.after(0, "now"):await()[1], Open77.vehicles.after(5, "soon"):await()[1])
			print(Open77.vehicles.after(5):await())
			print(Open77.vehicles.after(60000, "late"):await())
			print(Open77.vehicles.after(60000, "never"):await())
		end)`))
	h.Advance(31 * time.Second)
	h.Stop("z")
	h.Expect("a: now soon", "a: nil no_way", "a: nil export_timeout", "a: nil export_resource_stopped")
}

func TestOnlyAProviderSendsTheGamesEventsAndTheyReachEveryone(t *testing.T) {
	h := setup.Start(t, provided(`
		exports("create", function()
			return TriggerEvent("onVehicleCreated", "7"), TriggerEvent("onPlayerReady", "1")
		end)`, `
		AddEventHandler("onVehicleCreated", print)
		CreateThread(function()
			print(TriggerEvent("onVehicleCreated", "forged"))
			print(Open77.vehicles.create())
		end)`))
	h.Expect("WRN a: ...reserved_event...", "a: false reserved_event",
		"WRN z: ...reserved_event...", "a: true false reserved_event", "a: 7")
}
