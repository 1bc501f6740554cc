package runtime

import (
	"cmp"
	"fmt"
	"math"
)

// Limits are the budgets of a VM. Passing Instructions or MemoryBytes stops the
// task, whatever pcall it is in; the others raise an ordinary error.
type Limits struct {
	Instructions int // per resume of a task
	MemoryBytes  int
	Coroutines   int // suspended at once
	CallDepth    int
	ResultBytes  int // of one string
}

// maxBudget leaves the fuel room for what the inner loop adds to it.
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

// price gives what so many instructions of Lua spend.
func (vm *VM) price(instructions int) int { return instructions * vm.memory.weight }

// Charge spends instructions for work done in Go. Functions that loop call it as they go.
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

// chargeMiss pays for the first hops of an __index chain, when an instruction looks for a computed key that a
// table lacks. They are free only for a name, which has a quick way through them.
func (t *Thread) chargeMiss(object, key Value) {
	if table, isTable := AsTable(object); isTable && table.metatable != nil && IsNil(table.Get(key)) {
		t.vm.fuel -= freeIndexHops * indexHopCost
	}
}

// Allocate accounts for memory that the script is about to get.
func (t *Thread) Allocate(bytes int) {
	t.vm.fuel -= bytes / allocatedPerInstruction
	t.addDebt(bytes)
}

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

// AllocateString is CheckResult and Allocate for a new string of n bytes.
func (t *Thread) AllocateString(n int) {
	t.CheckResult(n)
	t.addDebt(n + stringBytes)
	t.Charge(stringCost + (n+min(n, smallStringBytes))/bytesPerInstruction)
}

func (t *Thread) checkMemory(coming int) {
	live := t.collect()
	t.vm.memory.debt = coming
	if live+coming > t.vm.limits.MemoryBytes {
		t.stopTask(OutOfMemory, "memory budget exceeded (%d MiB)", t.vm.limits.MemoryBytes>>20)
	}
}

func (t *Thread) stopTask(cause Stop, format string, args ...any) {
	panic(&Error{Value: String(t.Site().prefix() + fmt.Sprintf(format, args...)), Stop: cause})
}

// Building gives an Allocate for the parts of one large value that the script
// cannot reach yet, and that a measurement would therefore miss.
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
