package runtime

// Keeper is an Owner that holds memory for its VM, outside it. That counts towards Limits.MemoryBytes.
type Keeper interface {
	HeldBytes() int
}

// Weigh estimates the bytes that values take. They must have no cycles, which is true of the results of Copy.
func Weigh(values ...Value) int {
	return weighTables(values, func(*Table) bool { return true })
}

// weigh is like Weigh for values that may have cycles. It looks at a bounded number of their tables.
func weigh(values ...Value) int {
	const maxTables = 256
	tables := 0
	return weighTables(values, func(*Table) bool {
		tables++
		return tables <= maxTables
	})
}

// Adopt counts values that Go made towards the VM's memory. Tables that the VM has already counted cost
// nothing, and the values may have cycles.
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
		values = pending[last]
		pending = pending[:last]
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

// OverBudget reports whether the VM holds more than its memory limit. It is for an owner that hands the VM
// values while none of its code runs. It measures only when enough has been added since the last measurement.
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
