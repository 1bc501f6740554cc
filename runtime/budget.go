package runtime

import (
	"cmp"
	"fmt"
	"math"
)

// Limits are the budgets of a VM. Passing Instructions or MemoryBytes stops the task, whatever pcall it
// is in. Passing another limit raises an ordinary error. There are no defaults: a zero allows nothing.
type Limits struct {
	// Instructions is how many instructions one Resume of a task may spend.
	Instructions int
	// MemoryBytes is how much memory the VM's values may take.
	MemoryBytes int
	// Coroutines is how many coroutines may have started and not finished.
	Coroutines int
	// CallDepth is how many calls may be in progress in one coroutine.
	CallDepth int
	// ResultBytes is the length of the longest string that a script may build.
	ResultBytes int
}

// maxBudget caps a task's budget, so that VM.fuel cannot overflow when the inner loop adds to it.
const maxBudget = math.MaxInt / 2

// Work in Go is charged at an instruction for about four nanoseconds, which is what the slower
// instructions of the inner loop take. BenchmarkRunaway in package stdlib measures each charge.
const (
	// bytesPerInstruction is how much copying or scanning one instruction pays for.
	bytesPerInstruction = 24
	// allocatedPerInstruction is the same for new memory with pointers, which Go must clear, mark and sweep.
	allocatedPerInstruction = 8
	// stringCost is what making a string spends, besides its bytes.
	stringCost = 12
	// smallStringBytes is the size up to which Go's allocator takes about twice as long for a byte.
	smallStringBytes = 32 << 10
)

// An instruction that reads a large heap often waits for main memory, and then takes many times as long.
// So it counts once more for each cachedBytes that the VM held when it was last measured, up to maxWeight times.
const (
	cachedBytes = 2 << 20
	maxWeight   = 4
)

// price returns what a number of Lua instructions costs at the VM's present heap size.
func (vm *VM) price(instructions int) int { return instructions * vm.memory.weight }

// Charge takes instructions from the task's budget for work done in Go, and stops the task if the budget is
// used up. One instruction stands for about four nanoseconds. A function that loops calls Charge as it goes.
func (t *Thread) Charge(instructions int) {
	t.vm.fuel -= instructions
	if t.vm.fuel < 0 {
		t.exceedBudget()
	}
}

func (t *Thread) exceedBudget() {
	note := cmp.Or(t.Task().BudgetNote, "without a Wait")
	t.stopTask(OutOfInstructions, "execution budget exceeded (%d instructions %s)", t.vm.budget, note)
}

// ChargeBytes spends instructions for scanning or copying n bytes.
func (t *Thread) ChargeBytes(n int) { t.Charge(n / bytesPerInstruction) }

// chargeMiss charges for the first hops of an __index chain, when an instruction looks for a computed key
// that a table lacks. Those hops are free only for a constant name, which has a fast path through them.
func (t *Thread) chargeMiss(object, key Value) {
	if table, isTable := AsTable(object); isTable && table.metatable != nil && IsNil(table.Get(key)) {
		t.vm.fuel -= freeIndexHops * indexHopCost
	}
}

// Allocate charges for memory that the script is about to get, and stops the task if the VM would then pass
// its memory limit.
func (t *Thread) Allocate(bytes int) {
	t.vm.fuel -= bytes / allocatedPerInstruction
	t.addDebt(bytes)
}

// addDebt counts newly allocated bytes, and measures the VM if a measurement is due.
func (t *Thread) addDebt(bytes int) {
	t.vm.memory.debt += bytes
	if t.vm.memory.debt > t.vm.memory.allowance {
		t.checkMemory(bytes)
	}
}

// CheckResult raises an error when a string of n bytes would be too long.
func (t *Thread) CheckResult(n int) {
	if n < 0 || n > t.vm.limits.ResultBytes {
		t.Raise("resulting string too large (limit is %d bytes)", t.vm.limits.ResultBytes)
	}
}

// AllocateString checks the length of a new string of n bytes as CheckResult does, and charges for it.
func (t *Thread) AllocateString(n int) {
	t.CheckResult(n)
	t.addDebt(n + stringBytes)
	t.Charge(stringCost + (n+min(n, smallStringBytes))/bytesPerInstruction)
}

// checkMemory measures the VM, and stops the task unless the bytes that are about to be allocated fit too.
func (t *Thread) checkMemory(coming int) {
	live := t.collect()
	t.vm.memory.debt = coming
	if live+coming > t.vm.limits.MemoryBytes {
		t.stopTask(OutOfMemory, "memory budget exceeded (%d MiB)", t.vm.limits.MemoryBytes>>20)
	}
}

// stopTask ends the running task with an error that pcall cannot catch.
func (t *Thread) stopTask(cause Stop, format string, args ...any) {
	panic(&Error{Value: String(t.Site().prefix() + fmt.Sprintf(format, args...)), Stop: cause})
}

// Building returns a function to call in place of Allocate for each part of one large value. The script
// cannot reach such parts until the value is finished, so a measurement would miss them.
func (t *Thread) Building() func(bytes int) {
	built := 0
	return func(bytes int) {
		built += bytes
		t.Allocate(bytes)
		if t.vm.memory.live+built > t.vm.limits.MemoryBytes {
			t.checkMemory(built)
		}
	}
}
