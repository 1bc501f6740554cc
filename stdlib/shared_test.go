package stdlib_test

import (
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/engine"
)

func sharedCode() files {
	return files{
		"lib/open77.lua":     `dependency "base"`,
		"lib/util.lua":       `function greet() return "hello" end`,
		"lib/money.lua":      `return { unit = require("units").name }`,
		"lib/units/init.lua": `return require("@base/units")`,
		"lib/unused.lua":     `return 1`,
		"base/open77.lua":    `version "1.0.0"`,
		"base/units.lua":     `return { name = "coins" }`,
		"a/open77.lua":       `dependency "lib" shared_script "@lib/util.lua" server_script "main.lua"`,
		"a/main.lua":         `print(greet())`,
		"b/open77.lua":       `dependency "lib" server_script "main.lua"`,
		"b/main.lua":         `print(require("@lib/money").unit, require("@lib/money.lua") == require("@lib/money"))`,
		"b/units.lua":        `error("a dependency's require must not reach its user's files")`,
	}
}

func TestSavingSharedCodeReloadsExactlyItsUsers(t *testing.T) {
	h := setup.Start(t, sharedCode())
	h.Expect("a: hello", "b: coins true")

	h.Save(files{"lib/util.lua": `function greet() return "howdy" end`})
	h.Expect("a: howdy")
	h.Save(files{"base/units.lua": `return { name = "gems" }`})
	h.Expect("b: gems true")
	h.Save(files{"lib/unused.lua": `return 2`})
	h.Expect()
}

func TestBrokenSharedCodeLeavesItsUserRunningUntilItIsMended(t *testing.T) {
	h := setup.Start(t, sharedCode())
	h.Said()
	h.Save(files{"lib/util.lua": "\nerror('boom')"})
	h.Expect("ERR a: reload failed, so the old version keeps running: lib/util.lua:2: boom")
	h.Save(files{"lib/util.lua": ""})
	h.Expect("ERR a: reload failed...a/open77.lua:1...script_pattern_empty:@lib/util.lua...")
	h.Save(files{"lib/util.lua": `function greet() return "back" end`})
	h.Expect("a: back")
}

func TestAUserThatFailedToStartIsStartedByAGoodSaveOfTheSharedCode(t *testing.T) {
	broken := sharedCode()
	broken["lib/util.lua"] = `function greet(`
	h := setup.Start(t, broken)
	h.Expect("ERR a: failed to start: lib/util.lua:1...", "b: coins true")
	h.Save(files{"lib/util.lua": `function greet() return "mended" end`})
	h.Expect("a: mended")
}

func TestAGlobTakesADependencysFilesInOrder(t *testing.T) {
	h := setup.Start(t, files{
		"lib/open77.lua":      `version "1.0.0"`,
		"lib/parts/2.lua":     `print(2, GetCurrentResourceName())`,
		"lib/parts/1.lua":     `print(1, GetCurrentResourceName())`,
		"lib/tests/never.lua": `print("a test")`,
		"a/open77.lua":        `server_script "@lib/**/*.lua" dependency "lib"`,
	})
	h.Expect("a: 1 a", "a: 2 a")
	h.Save(files{"lib/parts/3.lua": `print(3)`})
	h.Expect("a: 1 a", "a: 2 a", "a: 3")
}

func TestOnlyADeclaredDependencysFilesCanBeRequired(t *testing.T) {
	for module, want := range map[string]string{
		"@base/units":        `add this line to b/open77.lua: dependency "base"`,
		"@nobody/x":          `add this line to b/open77.lua: dependency "nobody"`,
		"@lib/../base/units": "require reaches only",
		"@lib//util":         "require reaches only",
		"@lib/open77":        "no file lib/open77.lua",
		"@lib/mony":          `no file lib/mony.lua; did you mean "money.lua"?`,
	} {
		code := sharedCode()
		code["b/main.lua"] = `require("` + module + `")`
		setup.Start(t, code).Expect(
			"a: hello",
			"ERR b: failed to start: b/main.lua:1: module '"+module+"' not found: "+want+"...",
		)
	}
}

func TestSharedCodeOfAMissingDependencyBlocksItsUserUntilItComes(t *testing.T) {
	code := sharedCode()
	h := setup.Start(t, files{"a/open77.lua": code["a/open77.lua"], "a/main.lua": code["a/main.lua"]})
	h.Expect("ERR a: cannot start: ...missing dependency...")
	h.Save(code)
	h.Expect("a: hello", "b: coins true")
}

func TestResourcesThatShareEachOthersCodeAreRefusedAsACycle(t *testing.T) {
	h := setup.Start(t, files{
		"a/open77.lua": `dependency "b" server_script "@b/x.lua"`, "a/x.lua": `print("a")`,
		"b/open77.lua": `dependency "a" server_script "@a/x.lua"`, "b/x.lua": `print("b")`,
	})
	h.Expect("ERR a: ...dependency cycle...", "ERR b: ...dependency cycle...")
}

func TestAFiveMResourceIsNamedAsOne(t *testing.T) {
	h := setup.Start(t, files{
		"[jobs]/taxi/FxManifest.lua": `fx_version "cerulean"`, "[jobs]/taxi/server/main.lua": `print("no")`,
		"both/fxmanifest.lua": `fx_version "cerulean"`, "both/open77.lua": `version "1.0.0"`,
	})
	said := h.Said()
	hosttest.ExpectLines(t, said, "WRN : [jobs]/taxi is a FiveM resource (it has fxmanifest.lua)...open77.lua...")
	if state := h.Resource("both").State; state != engine.Running {
		t.Errorf("a folder with both manifests is %s:\n%s", state, strings.Join(said, "\n"))
	}
}
