package gopherlua_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/readyroom/readyroom/internal/enginetest"
)

// prelude is one line, so that a case starts on line 2.
const prelude = `local json, kit, counter = require("json"), require("kit"), require("shop.counter") ` +
	`local classic = require("classic") local function try(f) print((select(2, pcall(f)))) end` + "\n"

// scriptCase is a script, and what should come of it.
type scriptCase struct{ script, want string }

// expectOutput runs each script as a resource, and compares the line that it prints.
func expectOutput(t *testing.T, cases []scriptCase) {
	for _, c := range cases {
		t.Run(c.script, func(t *testing.T) {
			h, _ := start(t, enginetest.Files{"r": prelude + c.script})
			h.Expect("r: " + c.want)
		})
	}
}

func TestValuesAreCopied(t *testing.T) {
	expectOutput(t, []scriptCase{
		{`print(json.decode('{"n":1}').n, json.decode('[1.5]')[1])`, "1 1.5"},
		{`print(json.encode({ a = { 1, "x", true } }))`, `{"a":[1,"x",true]}`},
		{`print(json.decode("{"))`, "nil unexpected end of JSON input"},
		{
			`print(kit.echo(nil, false, 2.0, -0.0, 1/0, 2^53, (1 << 53) - 1))`,
			"nil false 2 -0.0 inf 9.007199254741e+15 9007199254740991",
		},
		{`print(select("#", kit.echo(nil, nil)), select("#", kit.drop(1)))`, "2 0"},
		{`print(kit.echo("a\0\xff") == "a\0\xff", kit.echo(1 << 60) == 1<<60)`, "true true"},
		{`local t = {} local a, b = kit.echo(t, { t }) print(a == b[1], a == t)`, "true false"},
		{`local a, b = classic.ring() print(a.next == a, a == b)`, "true true"},
		{`local t = kit.echo({ 1, nil, 3, [900] = 4 }) print(t[2], t[3], t[900])`, "nil 3 4"},
		{`print(getmetatable(kit.echo(setmetatable({}, {}))))`, "nil"},
		{`print(classic:count(), classic:count())`, "1 2"},
		{`print(classic.reach())`, "nil nil nil nil false"},
		{`print(kit.owner())`, "r"},
	})
}

func TestKeysComeInOrder(t *testing.T) {
	const list = `local keys = {} for k in pairs(t) do keys[#keys + 1] = tostring(k) end print(table.concat(keys, " "))`
	expectOutput(t, []scriptCase{
		{`local t = json.decode('{"e":1,"b":1,"f":1,"a":1,"d":1,"c":1}') ` + list, "a b c d e f"},
		{`local t = kit.echo({ 1, z = 1, [0] = 1, [2.5] = 1, [true] = 1, a = 1 }) ` + list, "1 true 0 2.5 a z"},
		{`local t = json ` + list, "decode encode"},
	})
}

func TestWhatCannotCrossIsRefused(t *testing.T) {
	const at = "r/main.lua:2: "
	expectOutput(t, []scriptCase{
		{`try(function() kit.echo({ id = (1 << 53) + 1 }) end)`, at + "the integer 9007199254740993 does not fit..."},
		{
			`try(function() kit.echo({ [math.maxinteger] = 1 }) end)`,
			at + "the integer 9223372036854775807 does not fit...",
		},
		{`try(function() local t = {} t.t = { t } kit.echo(t) end)`, at + "a table that refers to itself..."},
		{`try(function() local t for _ = 1, 201 do t = { t } end kit.echo(t) end)`, at + "...nested over 200 deep"},
		{`try(function() classic.deep(100000) end)`, at + "...nested over 200 deep"},
		{`try(function() local t for _ = 1, 60 do t = { t, t } end kit.echo(t) end)`, at + "too large to copy..."},
		{`try(function() kit.echo({ [60000000] = 1 }) end)`, at + "too large to copy...(limit is 65536 KiB)"},
		{`try(function() kit.echo({ [{}] = 1 }) end)`, at + "only strings, numbers and booleans can be keys..."},
		{`try(function() classic.tableKey() end)`, at + "only strings, numbers and booleans can be keys..."},
		{`try(function() classic.thread() end)`, at + "a thread of a Go module cannot go to a script"},
	})
}

func TestObjectsKeepTheirMethodsAndIdentity(t *testing.T) {
	expectOutput(t, []scriptCase{
		{`local c = counter(1) print(c:add(2):add(3), #c, c(1), -c, 2 * c)`, "counter 6 6 7 counter -6 counter 12"},
		{`local a, b = counter(1), counter(1) print(a == b, rawequal(a, b), a < b)`, "true false false"},
		{`local c = counter() print(rawequal(c, kit.echo({ c })[1]), c.add == c.add)`, "true true"},
		{`print(type(counter()), getmetatable(counter()), counter().missing)`, "userdata gopher-lua nil"},
		{`try(function() return counter() + 1 end)`, "r/main.lua:2: attempt to perform arithmetic on a userdata value"},
		{
			`local f = function() end print(kit.echo(f) == f, kit.same(f, f), kit.echo(kit.echo) == kit.echo)`,
			"true true true",
		},
		{
			`local co, null = coroutine.create(print), _G.json.null print(kit.echo(co) == co, kit.echo(null) == null)`,
			"true true",
		},
		{`local s = classic.stack() s:push("a") s:push("b") s.name = "t" print(#s, s[2], s.name)`, "2 b t"},
		{
			`local s, all = classic.stack(), "" s:push("a") for k, v in pairs(s) do all = all .. k .. v end print(all)`,
			"1anames",
		},
		{`local hero = require("mirror") hero.Name = hero.Name .. "!" hero:Visit(print)`, "Ada!"},
	})
}

// literal draws the source of a value that crosses unchanged.
func literal(t *rapid.T, depth int) string {
	switch rapid.IntRange(0, 2+min(depth, 1)).Draw(t, "kind") {
	case 0:
		return fmt.Sprint(rapid.Int64Range(-1<<52, 1<<52).Draw(t, "integer"))
	case 1:
		return fmt.Sprintf("%d.5", rapid.Int32().Draw(t, "float"))
	case 2:
		return fmt.Sprintf("%q", rapid.StringMatching(`[a-c]{0,3}`).Draw(t, "text"))
	}
	source := "{"
	for range rapid.IntRange(0, 6).Draw(t, "size") {
		key := rapid.SampledFrom([]string{"", "", "a=", "b=", "[0]=", "[3]=", "[9]=", "[-1]=", "[0.5]=", "[false]="})
		source += key.Draw(t, "key") + literal(t, depth-1) + ","
	}
	return source + "}"
}

func TestAnyValueComesBackEqual(t *testing.T) {
	const compare = `local function within(a, b)
		if type(a) ~= "table" then return a == b and tostring(a) == tostring(b) end
		for k, v in pairs(a) do if not within(v, b[k]) then return false end end
		return true
	end
	local back = kit.echo(value)
	print(within(value, back), within(back, value))`
	rapid.Check(t, func(t *rapid.T) {
		h, _ := start(t, enginetest.Files{"r": prelude + "local value = " + literal(t, 3) + "\n" + compare})
		h.Expect("r: true true")
	})
}
