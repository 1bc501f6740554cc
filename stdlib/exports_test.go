package stdlib_test

import (
	"testing"
	"time"

	"github.com/readyroom/readyroom/internal/engine"

	"github.com/readyroom/readyroom/internal/enginetest"
)

const provider = `
	local kept = {n = 1}
	exports("echo", function(...) return GetInvokingResource(), source, ... end)
	exports("kept", function() return kept end)
	exports("generation", function() return GetCurrentResourceGeneration() end)
	exports("slow", function(ms)
		Wait(ms)
		print("woke")
		return GetInvokingResource(), GetInvokingResourceGeneration()
	end)
	exports("raise", function() error("boom") end)
	exports("closure", function() return print end)
	exports("spin", function() while true do end end)
	exports("deep", function(n) return n == 0 and "bottom" or exports.p:deep(n - 1) end)`

// call runs Lua in a handler of a, beside the provider p.
func call(t *testing.T, body string, settings ...string) (*enginetest.Host, *enginetest.Client) {
	h := setup.Start(t, files{"p": provider, "a": onGo(body)}, settings...)
	ada := h.Join("ada")
	ada.Emit(`["go"]`)
	return h, ada
}

func TestSynchronousExportsCopyTheirValues(t *testing.T) {
	h, _ := call(t, `
		print(exports.p:echo(1, nil, 2.0))
		print(exports["p"].echo("dot"))
		print(Open77.exports.callSync("p", "deep", 7))
		exports.p:kept().n = 2
		print(exports.p:kept().n, getmetatable(exports.p:kept()), source, GetInvokingResource())`)
	h.Expect("a: a nil 1 nil 2.0", "a: a nil dot", "a: bottom", "a: 1 nil 1 nil")
}

func TestSynchronousExportsRaiseTheirFailures(t *testing.T) {
	for code, want := range map[string]string{
		`exports.q:echo()`:      "export q:echo export_resource_unavailable",
		`exports.p:nothing()`:   "export p:nothing export_not_found",
		`exports.p:echo(print)`: "export p:echo export_arguments_not_serializable ...",
		`exports.p:closure()`:   "export p:closure export_results_not_serializable ...",
		`exports.p:slow(1)`:     "export p:slow export_yielded: ...(at p/main.lua:7)",
		`exports.p:raise()`:     "export p:raise export_raised: p/main.lua:11: boom",
		`exports.p:deep(8)`:     "...export_recursion_limit",
	} {
		h, _ := call(t, `print(pcall(function() `+code+` end))`)
		h.Expect("a: false a/main.lua:1: " + want)
	}
}

func TestARunawayExportCanBeCaughtOnceAndNotInALoop(t *testing.T) {
	h, _ := call(t, `while true do print(pcall(exports.p.spin)) end`, "limits.instructions=100000")
	h.Expect("ERR p: ...budget...", "a: false ...export_budget_exhausted", "ERR p: ...", "ERR a: ...budget...")
}

func TestPublishingExports(t *testing.T) {
	h, _ := call(t, `print(exports("", print)) print(exports("x", 1))
		for n = 1, 256 do assert(exports("e" .. n, print)) end print(exports("e1", print), exports("more", print))`)
	h.Expect("a: nil invalid_export_name", "a: nil export_function_required", "a: true nil export_registration_limit")

	h = setup.Start(t, files{
		"m/open77.lua": `server_script "main.lua" server_export "Twice"`,
		"m/main.lua":   `function Twice(n) return 2 * n end`,
		"n/open77.lua": `server_script "main.lua" server_export "Absent"`,
		"n/main.lua":   " ",
		"z": `
			print(Open77.exports.call("m", "Twice"))
			CreateThread(function() print(exports.m:Twice(4)) end)`,
	})
	h.Expect(
		"ERR n: failed to start: n/open77.lua:1: manifest_export_missing:Absent...",
		"z: nil resource_preparing",
		"z: 8",
	)
}

func TestACallReachesTheCurrentGeneration(t *testing.T) {
	h, ada := call(t, `kept = kept or exports.p.generation print(pcall(kept))`)
	for range 100 {
		_ = h.Restart("p")
	}
	ada.Emit(`["go"]`)
	h.Stop("p")
	ada.Emit(`["go"]`)
	h.Expect("a: true 1", "a: true 101", "a: false ...export_resource_unavailable")
}

func TestAFirstThreadFindsAProviderThatStartsLaterAndHasItsOwnPermissions(t *testing.T) {
	h := setup.Start(t, files{
		"p/open77.lua": `server_script "main.lua"`,
		"p/main.lua":   `exports("kick", function() return DropPlayer(1) end)`,
		"a":            `CreateThread(function() print(exports.p:kick()) end)`,
	})
	h.Expect("WRN p: ...", "a: false permission_denied:players.disconnect")
}

func TestAsynchronousExports(t *testing.T) {
	h, _ := call(t, `local function show(...) print(Citizen.Await(Open77.exports.call("p", ...))) end
		show("slow", 100) show("closure") show("raise") show("slow", 31000) print(Open77.exports.call("p", "nothing"))`)
	h.Advance(time.Minute)
	h.Expect(
		"p: woke",
		"a: a 1",
		"a: nil export_results_not_serializable",
		"ERR p: ...boom",
		"a: nil p/main.lua:11: boom",
		"a: nil export_timeout",
		"a: nil export_not_found",
	)
}

func TestEitherSideEndingSettlesAnExportAndFreesItsPlace(t *testing.T) {
	const fill = `local last for n = 1, 256 do last = assert(Open77.exports.call("p", "slow", 20000)) end
		print(Open77.exports.call("p", "slow", 1)) print(last:await())`
	h, ada := call(t, fill)
	for range 20 {
		_ = h.Reload("p")
		h.Expect(
			"a: nil export_request_limit",
			"a: nil export_resource_stopped",
			"WRN p: ...cut off in a Wait, 256 times (reload)",
		)
		ada.Emit(`["go"]`)
		_ = h.Reload("a")
		h.Advance(engine.StopGrace)
		h.Expect("a: nil export_request_limit", "WRN a: ...cut off after 10s (reload)")
		if tasks := h.Resource("p").Tasks(); tasks != 0 {
			t.Fatalf("the provider still has %d tasks", tasks)
		}
		ada.Emit(`["go"]`)
	}
	h.Save(files{"b": `CreateThread(function() print(Open77.exports.call("p", "slow", 1)) end)`})
	h.Expect("a: nil export_request_limit", "b: nil export_target_busy")
}

func TestAStopHandlerCanCallItsDependency(t *testing.T) {
	h := setup.Start(t, files{
		"p": provider, "a/open77.lua": `dependency "p" server_script "main.lua"`,
		"a/main.lua": `
			AddEventHandler("onResourceStop", function(name)
				if name == "a" then print(exports.p:generation()) end
			end)`,
	})
	h.Close()
	h.Expect("a: 1")
}

func TestExportsRefuseBadNamesAssignmentsAndLateOffers(t *testing.T) {
	h, _ := call(t, `print(exports("a\0b", print)) print(Open77.exports.call("p", "")) print(Open77.exports.call("p"))
		local _ = exports.p
		print(pcall(function() exports.p = print end))
		print((pcall(function() exports.p.echo = 1 end)))
		AddEventHandler("onResourceStop", function() print(exports("late", print)) print(SetTick(print)) end)`)
	h.Stop("a")
	h.Expect(
		"a: nil invalid_export_name",
		"a: nil invalid_export_name",
		"a: nil invalid_export_name",
		"a: false ...exports is not assignable...",
		"a: false",
		"a: nil resource_stopping",
		"a: nil task_limit_or_stopping",
	)
}
