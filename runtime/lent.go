package runtime

import goruntime "runtime"

// mark walks the VM and the values that it has lent; see VM.Lent.
//
// Which lent values are listed depends on when Go's collector last ran, and budgets must not. So
// those values count only if they take the VM over its limit, and still do after a full collection.
func (vm *VM) mark() *walk {
	w, lentBytes := vm.markWithLent()
	if lentBytes == 0 || w.bytes+lentBytes <= vm.limits.MemoryBytes {
		return w
	}
	goruntime.GC()
	w, lentBytes = vm.markWithLent()
	if w.bytes+lentBytes > vm.limits.MemoryBytes {
		w.bytes += lentBytes
	}
	return w
}

// markWithLent keeps the size of what only lent values lead to out of the walk's own count.
func (vm *VM) markWithLent() (w *walk, lentBytes int) {
	w = vm.markOwn()
	if vm.Lent == nil {
		return w, 0
	}
	own := w.tally
	w.visit(vm.Lent()...)
	w.finish()
	lentBytes = w.bytes - own.bytes
	w.tally = own
	return w, lentBytes
}
