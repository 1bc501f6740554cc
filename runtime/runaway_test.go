package runtime_test

import (
	"maps"
	"slices"
	"testing"

	rt "github.com/readyroom/readyroom/runtime"
)

// costlyStep is one short line of Lua that takes far longer than an instruction.
type costlyStep struct {
	setUp, step string
	charge      int // the least that it must spend
}

const recursiveIndex = `local t = setmetatable({}, {__index = function(t, k) return t[k] end}) local function f() return t.x end`

var costlySteps = map[string]costlyStep{
	"plain":         {``, `local _ = 1`, 1},
	"modulo":        {`local a = 1e300`, `local _ = a % 3.3`, 500},
	"moduloRounded": {`local a = 0.3 * 2^50`, `local _ = a % 0.1`, 1},
	"fmod":          {``, `math.fmod(1e300, 3.3)`, 500},
	"power":         {`local a = -320`, `local _ = 10 ^ a`, 1},
	"powerLarge":    {`local a = 1.0000001`, `local _ = a ^ 1e9`, 1},
	"sine":          {``, `math.sin(1e300)`, 1},
	"denormal":      {`local a = 1e-320`, `local _ = a * 0.7`, 1},
	"tonumber":      {``, `tonumber("1e-320")`, 500},
	"tonumberLong":  {`local s = "9007199254740993." .. ("0"):rep(700) .. "1"`, `tonumber(s)`, 500},
	"jsonNumber":    {``, `json.decode("1e-320")`, 500},
	"jsonWhole":     {`local s = "1" .. ("0"):rep(300)`, `json.decode(s)`, 1},
	"jsonError":     {``, `json.decode("{x")`, 1},
	"jsonFloats":    {`local t = {} for i = 1, 100 do t[i] = i / 7 end`, `json.encode(t)`, 1},
	"tostring":      {``, `tostring(1e-320)`, 1},
	"concatFloat":   {`local a = 0.1`, `local _ = a .. a .. a .. a`, 1},
	"formatLarge":   {``, `("%99.99f"):format(1e300)`, 200},
	"formatSmall":   {``, `("%.99e"):format(1e-300)`, 200},
	"formatFixed":   {``, `("%f"):format(1e-300)`, 1},
	"error":         {``, `pcall(error, "x")`, 100},
	"deepError":     {recursiveIndex, `pcall(f)`, 4000},
	"deepPcall":     {`local function f() local _, e = pcall(f) error(e, 0) end`, `pcall(f)`, 10000},
	"deepGsub":      {`local function f() ("x"):gsub("x", f) end`, `pcall(f)`, 4000},
	"deepWrap":      {`local function f() coroutine.wrap(f)() end`, `pcall(f)`, 4000},
	"abandon":       {``, `coroutine.wrap(coroutine.yield)()`, 100},
	"close":         {``, `local c = coroutine.create(coroutine.yield) coroutine.resume(c) coroutine.close(c)`, 100},
	"collect":       {``, `collectgarbage()`, 1},
	"traceback":     {``, `debug.traceback()`, 1},
}

var roomyLimits = rt.Limits{Instructions: 3_000_000, MemoryBytes: 128 << 20, Coroutines: 4096, CallDepth: 20000, ResultBytes: 16 << 20}

func TestCostlyStepsPayForTheirTime(t *testing.T) {
	for name, c := range costlySteps {
		task := prepare(t, newVM(t, library(), roomyLimits), c.setUp+" for _ = 1, 10 do "+c.step+" end")
		if _, err := task.Resume(); err != nil || task.Spent() < 10*c.charge {
			t.Errorf("%s: ten steps spent %d instructions, and gave %v", name, task.Spent(), err)
		}
	}
}

// BenchmarkRunaway repeats each step until the budget stops it. The time for an
// instruction of budget should be of one order for all of them.
func BenchmarkRunaway(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(costlySteps)) {
		b.Run(name, func(b *testing.B) {
			c := costlySteps[name]
			for b.Loop() {
				_, err := prepare(b, newVM(b, library(), roomyLimits), c.setUp+" while true do "+c.step+" end").Resume()
				if err == nil || err.Stop != rt.OutOfInstructions {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*roomyLimits.Instructions), "ns/instruction")
		})
	}
}
