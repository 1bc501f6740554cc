package runtime

// Keeper is an Owner that holds memory for its VM, outside it. That counts towards Limits.MemoryBytes.
type Keeper interface {
	HeldBytes() int
}

// Weigh estimates the bytes of values that have no cycles, such as those that Copy gives.
func Weigh(values ...Value) int {
	return weighTables(values, func(*Table) bool { return true })
}

// weigh is Weigh for values that may have cycles. It looks at a bounded number of their tables.
func weigh(values ...Value) int {
	tables := 0
	return weighTables(values, func(*Table) bool {
		tables++
		return tables <= 256
	})
}

// Adopt accounts for values that Go made for the VM. It marks their tables as a measurement does, so those
// that the VM has counted already cost nothing, and cycles end.
func (vm *VM) Adopt(values ...Value) {
	vm.memory.debt += weighTables(values, func(table *Table) bool {
		isNew := table.mark != vm.memory.epoch
		table.mark = vm.memory.epoch
		return isNew
	})
}

// weighTables adds up values, and what is in each table that enter accepts.
func weighTables(values []Value, enter func(*Table) bool) (bytes int) {
	bytes = len(values) * slotBytes
	pending := append(make([][]Value, 0, 8), values)
	for len(pending) > 0 {
		last := len(pending) - 1
		values, pending = pending[last], pending[:last]
		for _, v := range values {
			if text, ok := v.Text(); ok {
				bytes += stringBytes + len(text)
			} else if table, ok := AsTable(v); ok && enter(table) {
				bytes += table.bytes()
				pending = append(pending, table.list, table.values)
				if !table.sharesKeys {
					pending = append(pending, table.keys)
				}
			}
		}
	}
	return bytes
}

// OverBudget reports a VM that holds more than its memory limit. It is for an owner that hands the VM values
// while none of its code runs, and it measures only when enough has been added since the last time.
func (vm *VM) OverBudget() bool {
	if vm.memory.debt <= vm.memory.allowance {
		return false
	}
	if vm.memory.live+vm.memory.debt <= vm.limits.MemoryBytes {
		return false
	}
	vm.memory.live = vm.Memory()
	vm.memory.plan(vm.limits.MemoryBytes)
	return vm.memory.live > vm.limits.MemoryBytes
}
