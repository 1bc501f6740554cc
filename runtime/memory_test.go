package runtime_test

import (
	"fmt"
	"runtime"
	"testing"

	rt "github.com/readyroom/readyroom/runtime"
)

// heldData are ways to fill the global `kept`: first with what scripts usually hold, and then
// with what an estimate easily misses.
var heldData = map[string]string{
	"records":       `for i = 1, 30000 do kept[i] = { id = i, x = i / 2, y = 1, name = "player " .. i } end`,
	"grownRecords":  `for i = 1, 20000 do local r = {} r.a, r.b, r.c, r.d, r.e = 1, 2, 3, 4, 5 kept[i] = r end`,
	"numbers":       `for i = 1, 200000 do kept[i] = i / 2 end`,
	"shortLists":    `for i = 1, 30000 do kept[i] = { i, i, i } end`,
	"textKeys":      `for i = 1, 60000 do kept["key " .. i] = true end`,
	"shortStrings":  `for i = 1, 100000 do kept[i] = "s" .. i end`,
	"longStrings":   `for i = 1, 200 do kept[i] = ("x"):rep(33000) .. i end`,
	"oneString":     `local s = ("x"):rep(30) for i = 1, 200000 do kept[i] = s end`,
	"closures":      `for i = 1, 30000 do local a = i kept[i] = function() return a, i end end`,
	"sharedUpvalue": `local a, b, c, d for i = 1, 50000 do kept[i] = function() return a, b, c, d end end`,
	"coroutines":    `for i = 1, 1000 do kept[i] = coroutine.wrap(coroutine.yield) kept[i]() end`,
	"decoded":       `kept = json.decode("[" .. ('{"id":1,"kind":"car","at":[1,2,3]},'):rep(20000) .. "1]")`,

	"drainedLists": `for i = 1, 20 do
		local t = {} for n = 1, 20000 do t[n] = n end for _ = 2, #t do table.remove(t, 1) end kept[i] = t end`,
	"halvedStrings": `for i = 1, 50 do
		local s = ("x"):rep(100000) .. i while #s > 200 do s = s:sub(1, #s * 2 // 3) end kept[i] = s end`,
	"separators": `for i = 1, 50 do kept[i] = ("xx"):rep(1, ("y"):rep(100000)) end`,
	"emptiedLists": `for i = 1, 20 do
		local t = {} for n = 1, 16384 do t[n] = n end for n = #t, 1, -1 do t[n] = nil end kept[i] = t end`,
	"clearedKeys": `for i = 1, 200 do local t, key = {}, ("x"):rep(30000) .. i t[key] = 1 t[key] = nil kept[i] = t end`,
	"clearedTableKeys": `for i = 1, 200 do
		local t, key = {}, { ("x"):rep(30000) .. i } t[key] = 1 t[key] = nil kept[i] = t end`,
	"nullKeys": `for i = 1, 200 do kept[i] = json.decode('{"' .. ("x"):rep(30000) .. i .. '":null}') end`,
	"decodedKeys": `for i = 1, 200 do
		local key = ("x"):rep(30000) .. i kept[i] = json.decode(('[{"%s":1},{"%s":2}]'):format(key, key)) end`,
	"addresses": `for i = 1, 30000 do kept[i] = {} tostring(kept[i]) end`,
	"deepCalls": `local function deep(n) if n > 0 then deep(n - 1) end end
		for i = 1, 10 do kept[i] = coroutine.wrap(function() deep(10000) coroutine.yield() end) kept[i]() end`,
	"deadRegisters": `
		local function make(i) local a, b, c, d, e, f, g, s = 1, 1, 1, 1, 1, 1, 1, ("x"):rep(100000) .. i end
		for i = 1, 100 do kept[i] = coroutine.wrap(function() make(i) coroutine.yield() end) kept[i]() end`,
	"deadFrames": `local function call(n, f) if n > 0 then call(n - 1, f) else f() end end
		local function make(i) local s = ("x"):rep(100000) .. i call(3, function() return s end) end
		for i = 1, 100 do kept[i] = coroutine.wrap(function() make(i) coroutine.yield() end) kept[i]() end`,
	"manyYielded": `local function pass() coroutine.yield(table.unpack({}, 1, 20000)) end
		for i = 1, 10 do kept[i] = coroutine.wrap(pass) kept[i]() end`,
}

func heapBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // The second empties the pools.
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc + stats.StackInuse)
}

// expectEstimate compares the growth of a VM's estimate with that of Go's heap and stacks.
func expectEstimate(t *testing.T, vm *rt.VM, fill func()) {
	t.Helper()
	const slack = 512 << 10
	estimateBefore, heapBefore := vm.Memory(), heapBytes()
	fill()
	estimate := vm.Memory() - estimateBefore
	heap := heapBytes() - heapBefore
	t.Logf("the estimate is %d KiB, and the heap grew by %d KiB", estimate>>10, heap>>10)
	if heap > estimate*3/2+slack || estimate > heap*3+slack {
		t.Fail()
	}
}

func TestTheMemoryEstimateFollowsTheHeap(t *testing.T) {
	limits := roomyLimits
	limits.Instructions = 1 << 30
	for name, source := range heldData {
		t.Run(name, func(t *testing.T) {
			vm := newVM(t, library(), limits)
			expectEstimate(t, vm, func() {
				if failure := evaluate(t, vm, "kept = {} "+source+" collectgarbage()"); failure != "" {
					t.Fatal(failure)
				}
			})
		})
	}
	t.Run("waitingTasks", func(t *testing.T) {
		withWait := library()
		withWait.Set("wait", func(t *rt.Thread) int { return len(t.Suspend()) })
		vm := newVM(t, withWait, limits)
		evaluate(t, vm, `function handler() local a, b = 1, 2 wait() end`)
		expectEstimate(t, vm, func() {
			for range 2000 {
				task := &rt.Task{}
				vm.Prepare(task, vm.Globals.Field("handler"), nil)
				if done, err := task.Resume(); done {
					t.Fatal(err)
				}
			}
		})
	})
}

func TestACollectionFreesALongKeyThatWasCleared(t *testing.T) {
	got := evaluate(t, newVM(t, library(), testLimits), `
		local name = ("k"):rep(200)
		local rows = json.decode(('[{"%s":1},{"%s":2},{"%s":3}]'):format(name, name, name))
		local cache, before = {}, collectgarbage("count")
		cache[("x"):rep(500000)] = 1
		rows[2][name] = nil
		for key in pairs(cache) do
			cache[key] = nil
			collectgarbage()
		end
		collectgarbage()
		return collectgarbage("count") - before < 10, rows[1][name], rows[2][name], rows[3][name]`)
	if got != "true, 1, nil, 3" {
		t.Error(got)
	}
}

func TestInstructionsCountMoreOnALargeHeap(t *testing.T) {
	limits := testLimits
	limits.Instructions, limits.MemoryBytes = 100_000_000, 64<<20
	for items, want := range map[int]int{0: 1, 100_000: 2, 400_000: 4} {
		vm := newVM(t, library(), limits)
		evaluate(t, vm, fmt.Sprintf(`kept = {} for i = 1, %d do kept[i] = i end collectgarbage()`, items))
		task := prepare(t, vm, `for _ = 1, 100000 do end`)
		if _, err := task.Resume(); err != nil || task.Spent()/100_000 != want {
			t.Errorf("beside %d items a loop spent %d: %v", items, task.Spent(), err)
		}
	}
}
