package runtime_test

import (
	"fmt"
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

const recursiveIndex = `
	local t = setmetatable({}, {__index = function(t, k) return t[k] end})
	local function f() return t.x end`

const (
	longText     = `local text = ("a"):rep(100000)`
	emptiedTable = `local t = {} for i = 1, 1000 do t[-i] = 1 end for k in pairs(t) do t[k] = nil end`
)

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
	"rawget":        {longText, `rawget({}, text)`, 1000},
	"rawequal":      {longText, `rawequal(text, text)`, 1000},
	"nearMisses":    {longText, `text:find("aab", 1, true)`, 20000},
	"separator":     {longText, `("x"):rep(2, text)`, 1000},
	"joinFloats":    {`local t = {} for i = 1, 100 do t[i] = i / 7 end`, `table.concat(t)`, 2000},
	"jsonCleared":   {emptiedTable, `json.encode({ t })`, 1000},
	"countTables":   {`kept = {} for i = 1, 1000 do kept[i] = {} end`, `collectgarbage("count")`, 5000},
	"traceback":     {``, `debug.traceback()`, 1},
}

var roomyLimits = rt.Limits{
	Instructions: 30_000_000,
	MemoryBytes:  128 << 20,
	Coroutines:   4096,
	CallDepth:    20000,
	ResultBytes:  16 << 20,
}

// spentOn returns the instructions that a program takes in a new VM.
func spentOn(t *testing.T, source string) int {
	t.Helper()
	task := prepare(t, newVM(t, library(), roomyLimits), source)
	if _, err := task.Resume(); err != nil {
		t.Fatalf("%s\ngave %v", source, err)
	}
	return task.Spent()
}

func (c costlyStep) repeated(times int) string {
	return fmt.Sprintf("%s for _ = 1, %d do %s end", c.setUp, times, c.step)
}

func TestCostlyStepsPayForTheirTime(t *testing.T) {
	for name, c := range costlySteps {
		if spent := spentOn(t, c.repeated(10)) - spentOn(t, c.repeated(0)); spent < 10*c.charge {
			t.Errorf("%s: ten steps spent %d instructions", name, spent)
		}
	}
}

// The second run of a chunk finds its field hints set and the pools and caches filled.
// One with hooks takes the general case of every call and return.
func TestAProgramAlwaysSpendsTheSame(t *testing.T) {
	programs := maps.Clone(heldData)
	for name, c := range costlySteps {
		programs[name] = c.repeated(3)
	}
	for name, source := range programs {
		chunk, err := rt.Compile("main.lua", "kept = {} "+source+" collectgarbage()")
		if err != nil {
			t.Fatal(err)
		}
		var spent []int
		for _, hooks := range []*rt.Hooks{nil, nil, {Line: func(*rt.Thread) {}}} {
			vm := rt.New(rt.Options{Library: library(), Limits: roomyLimits})
			vm.SetHooks(hooks)
			task := &rt.Task{}
			vm.Prepare(task, chunk.Function(vm.Globals), nil)
			if _, err := task.Resume(); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			spent = append(spent, task.Spent())
			vm.Close()
		}
		if slices.Min(spent) != slices.Max(spent) {
			t.Errorf("%s spent %v", name, spent)
		}
	}
}
