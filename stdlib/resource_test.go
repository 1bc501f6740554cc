package stdlib_test

import "testing"

func TestRequire(t *testing.T) {
	h := setup.Start(t, files{
		"b": " ", "a/lib/init.lua": `print("once") return {}`, "a/lib/none.lua": " ", "a/loop.lua": `require("loop")`,
		"a": `print(require("lib") == require("lib/init.lua"), require("lib.none"))
		for _, name in ipairs({"lib.non", "../b/main", "loop", "loop"}) do print(select(2, pcall(require, name))) end`,
	})
	h.Expect(
		"a: once",
		"a: true true",
		`a: module 'lib.non' not found: no file a/lib/non.lua; did you mean "lib/none.lua"?`,
		"a: ...only the resource's own folder...",
		"a: a/loop.lua:1: module 'loop' is still loading...",
		"a: a/loop.lua:1: ...",
	)
}

func TestTheSandboxHasNoWayOut(t *testing.T) {
	h, _ := play(t, `print(os.getenv, io, package, load, loadfile, dofile, string.dump, debug.getlocal,
		Open77.vehicles, type(debug.traceback))`)
	h.Expect("a: nil nil nil nil nil nil nil nil nil function")
}

func TestAResourceKnowsItselfAndOthers(t *testing.T) {
	const manifest = `version "2.1.0" author "Example" auto_start false`
	h := setup.Start(t, files{"b/open77.lua": manifest, "a": `CreateThread(function()
		local r = Open77.resource
		print(r.name(), r.generation(), r.generation("b"), r.state("a"),
			r.state("b"), r.state("c"), GetNumResources(), GetResourceByFindIndex(1))
		print(r.list()[2].version, r.list()[1].memoryBytes > 0, r.metadata("b", "author"),
			GetResourceMetadata("b", "version", 0), r.metadata("b", "x"))
		print(GetHashKey("a"), IsDuplicityVersion(), r.metadata("c"))
	end)`})
	h.Expect("a: a 1 0 running discovered missing 2 b",
		"a: 2.1.0 true Example 2.1.0 nil unknown_metadata_key", "a: 8199323203 true nil unknown_resource")
}

func TestStateThatCannotBeSavedIsRefused(t *testing.T) {
	h, _ := play(t, `local state = Open77.state state.save({1})
		print(state.save({print}))
		print(state.save(("x"):rep(70000)))
		print(state.load()[1], state.clear(), state.load())`)
	h.Expect("WRN ...", "a: false unserialisable_state", "WRN ...", "a: false state_too_large", "a: 1 true nil")
}

func TestLogLevelsAndColourCodes(t *testing.T) {
	h, _ := play(t, `print("^1red^0 \27[31mred\27[0m", nil, 1.0) Open77.log.warn("w") Open77.log.error("e")`)
	h.Expect("a: red red nil 1.0", "WRN a: w", "ERR a: e")
}
