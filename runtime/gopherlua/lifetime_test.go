package gopherlua_test

import (
	"runtime"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/runtime/gopherlua"
	"github.com/readyroom/readyroom/stdlib"
)

func TestFilesComeBeforeModules(t *testing.T) {
	h, _ := start(t, enginetest.Files{
		"lib":          "return",
		"lib/json.lua": `return "lib's"`,
		"lib/uses.lua": `return require("json") .. " " .. require("kit").half(2)`,
		"r/open77.lua": `server_script "main.lua" dependency "lib"`,
		"r/main.lua": `print(type(require("json")), require("@lib/json"), require("@lib/uses"),
			require("kit") == require("kit"))`,
	})
	h.Expect("r: table lib's lib's 1 true")
	h.Save(enginetest.Files{"r/json.lua": `return "own"`})
	h.Expect("r: string lib's lib's 1 true")
}

func TestLoaders(t *testing.T) {
	tries := 0
	setup := enginetest.Setup{Modules: []engine.Module{
		gopherlua.Preload("silent", func(*lua.LState) int { return 0 }),
		gopherlua.Preload("registered", func(state *lua.LState) int {
			state.SetField(state.RegisterModule(state.CheckString(1), nil), "version", lua.LNumber(2))
			return 0
		}),
		gopherlua.Preload("flaky", func(state *lua.LState) int {
			tries++
			if tries == 1 {
				state.RaiseError("not yet")
			}
			return give(state, lua.LString("ready"))
		}),
		stdlib.Install,
	}}
	h := setup.Start(t, enginetest.Files{"r": `print(require("silent"), require("registered").version)
		print(pcall(require, "flaky"))
		print(require("flaky"))
		print(pcall(require, "@r/flaky"))`})
	h.Expect("r: true 2", "r: false r/main.lua:2: not yet", "r: ready", "r: false module '@r/flaky' not found...")
}

func TestEachGenerationHasAStateThatEndsWithIt(t *testing.T) {
	h, k := start(t, enginetest.Files{"r": prelude + `print(classic:count())`})
	openInCleanup := false
	gopherlua.InstanceOf(k.states[0]).OnClose(func() { openInCleanup = !k.states[0].IsClosed() })
	h.Save(enginetest.Files{"r": prelude + `print(classic:count(), "again")`})
	h.Expect("r: 1", "r: 1 again")
	h.Save(enginetest.Files{"r": prelude + `error("broken")`})
	if !k.states[0].IsClosed() || k.states[1].IsClosed() || !k.states[2].IsClosed() {
		t.Error("only the state of the running generation should be open")
	}
	if !openInCleanup {
		t.Error("the state was closed before the module's own cleanup")
	}
	h.Stop("r")
	if !k.states[1].IsClosed() {
		t.Error("the state is open after the stop")
	}
}

// churn drops, once a second, many objects and callbacks that refer to each other across the bridge.
const churn = prelude + `CreateThread(function()
	while true do
		for _ = 1, 2000 do
			local c, ballast = counter(), ("x"):rep(2000)
			c:onChange(function() return c, ballast end)
		end
		Wait(1000)
	end
end)`

func heapBytes() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestDroppedProxiesDoNotPileUp(t *testing.T) {
	h, _ := start(t, enginetest.Files{"r": churn}, "limits.memoryMiB=4", "limits.hitchMilliseconds=10000")
	h.Advance(5 * time.Second)
	before := heapBytes()
	h.Advance(50 * time.Second)
	if grown := heapBytes() - before; grown > 4<<20 {
		t.Errorf("100,000 dropped objects still take %d KiB", grown>>10)
	}
	h.Expect()
}

func TestBudgetsDoNotDependOnGosCollector(t *testing.T) {
	spent := func(between func()) int64 {
		h, k := start(t, enginetest.Files{"r": churn}, "limits.memoryMiB=16")
		for range 8 {
			h.Advance(time.Second)
			between()
		}
		return engine.Behind(gopherlua.InstanceOf(k.states[0]).Host).Resource("r").Instructions
	}
	if seldom, often := spent(func() {}), spent(runtime.GC); seldom != often {
		t.Errorf("the same work took %d and %d instructions", seldom, often)
	}
}
