package runtime_test

import (
	"fmt"
	"strings"
	"testing"

	rt "github.com/readyroom/readyroom/runtime"
)

func TestRunawaysAreStoppedWhateverCatchesErrors(t *testing.T) {
	const spin = `function() while true do end end`
	const big = `local s = ("a"):rep(500000) `
	runaways := map[string]rt.Stop{
		`while true do end`:                                                         rt.OutOfInstructions,
		`::again:: goto again`:                                                      rt.OutOfInstructions,
		`for _ = 1, math.huge do end`:                                               rt.OutOfInstructions,
		`local function f() return f() end f()`:                                     rt.OutOfInstructions,
		`while true do pcall(` + spin + `) end`:                                     rt.OutOfInstructions,
		`xpcall(error, ` + spin + `)`:                                               rt.OutOfInstructions,
		`coroutine.resume(coroutine.create(` + spin + `))`:                          rt.OutOfInstructions,
		`return setmetatable({}, {__index = ` + spin + `}).x`:                       rt.OutOfInstructions,
		`table.sort({1, 2}, ` + spin + `)`:                                          rt.OutOfInstructions,
		`local x <close> = setmetatable({}, {__close = ` + spin + `}) f()`:          rt.OutOfInstructions,
		`error(setmetatable({}, {__tostring = ` + spin + `}))`:                      rt.OutOfInstructions,
		`pcall(string.match, ("a"):rep(200), "a*a*a*a*a*b")`:                        rt.OutOfInstructions,
		`table.move({}, 1, 1 << 62, 2)`:                                             rt.OutOfInstructions,
		`for _ in rawequal do end`:                                                  rt.OutOfInstructions,
		big + `for _ = 1, 5000 do s:find("b", 1, true) end`:                         rt.OutOfInstructions,
		big + `local u = s:upper():lower() for _ = 1, 5000 do u = u == s and u end`: rt.OutOfInstructions,
		`while true do local t = {} t[5e7] = 1 end`:                                 rt.OutOfInstructions,
		`pcall(function() local t = {} while true do t[#t + 1] = {} end end)`:       rt.OutOfMemory,
		big + `local t = {} for i = 1, 100 do t[i] = s .. i end`:                    rt.OutOfMemory,
		`local f while true do local g = f f = function() return g end end`:         rt.OutOfMemory,
		`json.decode("[" .. ('{"a":1},'):rep(100000) .. "1]")`:                      rt.OutOfMemory,
	}
	for source, want := range runaways {
		limits := testLimits
		if want == rt.OutOfMemory {
			limits.Instructions *= 10
		}
		vm := newVM(t, library(), limits)
		_, err := prepare(t, vm, "\n"+source).Resume()
		if err == nil || err.Stop != want || !strings.HasPrefix(err.Error(), "main.lua:2: ") {
			t.Errorf("%s\ngave %v", source, err)
		}
		if got := evaluate(t, vm, `return 1 + 1`); got != "2" {
			t.Errorf("%s\nleft the VM answering %s", source, got)
		}
	}
}

func TestOtherLimitsRaiseOrdinaryErrors(t *testing.T) {
	cases := []luaCase{
		{`local s = "x" while true do s = s .. s end`, "resulting string too large"},
		{`string.rep("x", 1 << 36)`, "resulting string too large"},
		{`string.rep("xy", math.maxinteger, "z")`, "resulting string too large"},
		{`local s = ("x"):rep(2000) s:gsub(".", s)`, "resulting string too large"},
		{`local s = ("x"):rep(600000) table.concat({s, s})`, "resulting string too large"},
		{`local s = ("x"):rep(600000) string.format("%s%s", s, s)`, "resulting string too large"},
		{`string.pack("c2000000", "")`, "resulting string too large"},
		{`local function f() return 1 + f() end f()`, "stack overflow"},
		{`local t = {} for i = 1, 99 do t[i] = coroutine.wrap(coroutine.yield) t[i]() end`, "too many coroutines"},
	}
	for _, c := range cases {
		got := evaluate(t, newVM(t, library(), testLimits), "return pcall(function() "+c.source+" end)")
		if !strings.HasPrefix(got, "false, main.lua:1: ") || !strings.Contains(got, c.want) {
			t.Errorf("%s\ngave %s", c.source, got)
		}
	}
}

func TestWhatIsNoLongerReachableDoesNotCount(t *testing.T) {
	limits := testLimits
	limits.Instructions = 100_000_000
	for _, source := range []string{
		`for i = 1, 200 do local s = ("x"):rep(500000) .. i end`,
		`for _ = 1, 1000 do coroutine.wrap(coroutine.yield)() end`,
		`cache = setmetatable({}, {__mode = "k"}) for _ = 1, 200 do cache[{}] = ("x"):rep(500000) end`,
		`t = {} for i = 1, 200 do t[i] = ("x"):rep(500000):sub(1, 200) end`,
		`t, s = {}, ("x"):rep(500000) for i = 1, 200 do t[i] = s end`,
		`t = {} for i = 1, 300000 do t["k" .. i] = 1 t["k" .. i] = nil end`,
		`t = {1, 2} for i = 3, 600000 do t[i] = i t[i - 2] = nil end`,
	} {
		vm := newVM(t, library(), limits)
		got := evaluate(t, vm, source+` collectgarbage() return collectgarbage("count") < 1024`)
		if got != "true" {
			t.Errorf("%s\ngave %s", source, got)
		}
	}
}

func TestWorkGrowsInStepWithSize(t *testing.T) {
	limits := rt.Limits{Instructions: 1 << 30, MemoryBytes: 1 << 30, CallDepth: 100, ResultBytes: 1 << 30}
	for name, source := range linearWork {
		spent := func(n int) int {
			task := prepare(t, newVM(t, library(), limits), fmt.Sprintf("local N = %d %s", n, source))
			if _, err := task.Resume(); err != nil {
				t.Fatal(err)
			}
			return task.Spent()
		}
		if small, large := spent(3000), spent(30000); large > 13*small {
			t.Errorf("%s: %d instructions, and %d at ten times the size", name, small, large)
		}
	}
}
