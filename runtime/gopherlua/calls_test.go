package gopherlua_test

import (
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/internal/enginetest"
)

func TestErrorsKeepTheirLine(t *testing.T) {
	expectOutput(t, []scriptCase{
		{`try(function() kit.raise("100% wrong") end)`, "r/main.lua:2: 100% wrong"},
		{`print(pcall(kit.raise, "no"))`, "false r/main.lua:2: no"},
		{`print(select(2, pcall(kit.raise, { code = 7 })).code)`, "7"},
		{`try(function() kit.half("x") end)`, "r/main.lua:2: bad argument #1 to 'half' (number expected, got string)"},
		{`try(function() counter():add() end)`, "r/main.lua:2: bad argument #1 to 'add' (number expected, got nil)"},
		{`try(function() classic.fail() end)`, "r/main.lua:2: <string>:2: classic fault"},
		{`try(function() kit.yield() end)`, "r/main.lua:2: can not yield from outside of a coroutine"},
		{"try(function() kit.call(function()\nerror('inner') end) end)", "r/main.lua:3: inner"},
		{"try(function() require('mirror'):Visit(function()\nerror('inner') end) end)", "r/main.lua:3: inner"},
		{"print(kit.swallow(function()\nerror('inner') end):match('[^\\n]*'))", "r/main.lua:3: inner"},
		{`local e = {} e.e = e print(select(2, pcall(kit.call, function() error(e) end)) == e)`, "true"},
		{`print(pcall(kit.call, error))`, "false nil"},
		{`try(function() kit.call(function() return math.maxinteger end) end)`, "r/main.lua:2: the integer..."},
		{
			`local function f() kit.call(f) end print(select(2, pcall(f)):match("stack overflow"), kit.half(4))`,
			"stack overflow 2",
		},
	})
}

func TestAPanicIsLoggedAndEndsOneCall(t *testing.T) {
	h, _ := start(t, enginetest.Files{"r": prelude + `try(function() kit.panic() end) print(kit.half(4))`})
	h.Expect("...r/main.lua:2: a Go function panicked: out of order...",
		"r: r/main.lua:2: internal error: out of order", "r: 2")
}

func TestCallbacks(t *testing.T) {
	expectOutput(t, []scriptCase{
		{`print(kit.call(function(a, b) return b, kit.half(a), nil end, 8, "x"))`, "x 4 nil"},
		{`local c = counter() c:onChange(function(d) print(rawequal(c, d), #d) end) c:add(2)`, "true 2"},
		{
			`print(coroutine.wrap(kit.call)(coroutine.wrap(function() coroutine.yield(5) end)))`,
			"5",
		},
		{
			`try(coroutine.wrap(function() kit.call(coroutine.yield) end))`,
			"...attempt to yield across a C-call boundary",
		},
		// Only the module refers to this coroutine, and a collection must not end it.
		{`kit.keep(coroutine.wrap(function() for n = 1, 9 do coroutine.yield(n) end end))
		kit.fire() collectgarbage() print(kit.fire())`, "2"},
	})
}

func TestACallbackCannotWaitButItsTaskCan(t *testing.T) {
	h, _ := start(t, enginetest.Files{"r": prelude + `CreateThread(function()
		try(function() kit.call(function() Wait(10) end) end)
		kit.keep(function(n) return n + 1 end)
		Wait(1000)
		print(kit.fire(1))
	end)`})
	h.Advance(time.Millisecond * 500)
	h.Expect("r: r/main.lua:3: cannot wait inside a function that a Go module has called...")
	h.Advance(time.Second)
	h.Expect("r: 2")
}

func TestGoCallsAKeptCallbackFromTheLoop(t *testing.T) {
	h, k := start(t, enginetest.Files{"r": prelude + `kit.keep(function(n)
		print(kit.half(n))
		assert(n > 0, "zero")
	end)`})
	fire := func(n lua.LNumber) (err error) {
		h.Act(func() { err = k.states[0].CallByParam(lua.P{Fn: k.kept[0], Protect: true}, n) })
		return err
	}
	if err := fire(6); err != nil {
		t.Fatal(err)
	}
	if err := fire(0); err == nil || !strings.Contains(err.Error(), "zero") {
		t.Errorf("got the error %v", err)
	}
	h.Expect("r: 3", "r: 0")
}

func TestACallbackOfAnotherResource(t *testing.T) {
	h, _ := start(t, enginetest.Files{
		"a": prelude + `kit.keep(function(t) return GetCurrentResourceName(), t.n end)`,
		"b": prelude + `SetTimeout(10, function() print(kit.fire({ n = 1 })) Wait(1000) try(kit.fire) end)`,
	})
	h.Advance(500 * time.Millisecond)
	h.Expect("b: a 1")
	h.Stop("a")
	h.Advance(time.Second)
	h.Expect("b: b/main.lua:...: the resource a that gave this function is not running")
}

func TestAModuleCannotSwallowAStop(t *testing.T) {
	const instructions, memory = "execution budget exceeded", "memory budget exceeded"
	const spin = `function() while true do end end`
	for _, c := range []scriptCase{
		{`kit.swallow(` + spin + `)`, instructions},
		{`kit.swallow(function() kit.swallow(` + spin + `) end)`, instructions},
		{`classic.retry(` + spin + `)`, instructions},
		{`classic.retryInside(` + spin + `)`, instructions},
		{`classic.retry(error)`, instructions},
		{`classic.spin()`, instructions},
		{`while true do kit.drop() end`, instructions},
		{`while true do kit.fire() end`, instructions},
		{`local t = { ("x"):rep(10000) } while true do kit.drop(t) end`, instructions},
		{`kit.swallow(function() local t = {} for n = 1, 99 do t[n] = ("x"):rep(1 << 18) end end)`, memory},
		{`for _ = 1, 99 do local s = ("x"):rep(1 << 18) kit.keep(function() return s end) end`, memory},
	} {
		t.Run(c.script, func(t *testing.T) {
			h, _ := start(t, enginetest.Files{
				"a": prelude + `kit.keep(function() for _ = 1, 500000 do end end)`,
				"r": prelude + `CreateThread(function() pcall(function() ` + c.script + ` end) print("went on") end)`,
			}, "limits.instructions=2000000", "limits.memoryMiB=8")
			h.Advance(time.Second)
			said := strings.Join(h.Said(), "\n")
			if !strings.Contains(said, "r/main.lua:2: "+c.want) || strings.Contains(said, "went on") {
				t.Errorf("want %q, got:\n%s", c.want, said)
			}
		})
	}
}

func TestTheStateWorksAfterAStop(t *testing.T) {
	h, _ := start(t, enginetest.Files{"r": prelude + `
		CreateThread(function() classic.retry(function() while true do end end) end)
		SetTimeout(1000, function() print(classic:count(), kit.call(kit.half, 4)) end)`,
	}, "limits.instructions=100000")
	h.Advance(500 * time.Millisecond)
	h.Expect("...execution budget exceeded...")
	h.Advance(time.Second)
	h.Expect("r: 1 2")
}
