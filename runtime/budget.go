package runtime

import (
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

const (
	// maxBudget leaves the fuel room for what the inner loop adds to it.
	maxBudget = math.MaxInt / 2
	// bytesPerInstruction is how much copying or scanning one instruction pays for.
	bytesPerInstruction = 32
)

// Charge spends instructions for work done in Go. Functions that loop call it as they go.
func (t *Thread) Charge(instructions int) {
	if t.vm.fuel -= instructions; t.vm.fuel < 0 {
		t.exceedBudget()
	}
}

func (t *Thread) exceedBudget() {
	why := ""
	if t.vm.budget < t.vm.limits.Instructions {
		why = "; it is cut for a while, since this function keeps running away"
	}
	t.stopTask(OutOfInstructions, "execution budget exceeded (%d instructions without a Wait%s)", t.vm.budget, why)
}

// ChargeBytes spends instructions for scanning or copying n bytes.
func (t *Thread) ChargeBytes(n int) { t.Charge(n / bytesPerInstruction) }

// Allocate accounts for memory that the script is about to get.
func (t *Thread) Allocate(bytes int) {
	t.vm.fuel -= bytes / bytesPerInstruction
	if t.vm.memory.debt += bytes; t.vm.memory.debt > t.vm.memory.allowance {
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
	t.Allocate(n + stringBytes)
	t.Charge(1)
}

func (t *Thread) checkMemory(coming int) {
	live := t.Collect()
	if t.vm.memory.debt = coming; live+coming > t.vm.limits.MemoryBytes {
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
		if t.Allocate(bytes); t.vm.memory.live+built > t.vm.limits.MemoryBytes {
			t.checkMemory(built)
		}
	}
}
