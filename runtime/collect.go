package runtime

import (
	"slices"
	"strings"
)

// What values take, in bytes.
const (
	slotBytes        = 24
	tableBytes       = 128
	mapEntryBytes    = 64
	stringBytes      = 16
	objectBytes      = 128
	closureBytes     = 80
	upvalueBytes     = 56
	coroutineBytes   = 192
	threadBytes      = 8 << 10 // with its goroutine
	frameBytes       = 80
	nestedFrameBytes = 640 // of Go's stack, for a call from Go into Lua

	// Strings from this length on are counted once however often they are used.
	sharedStringBytes = 128
)

// memoryAccount decides when a VM is measured. Go frees the memory; measuring
// is a walk over what the VM can reach, and is due once enough has been
// allocated that the limit could be near. All of it is deterministic.
type memoryAccount struct {
	live      int // at the last walk
	debt      int // allocated since
	allowance int // the debt at which the next walk is due
	epoch     uint32
}

func (m *memoryAccount) plan(limit int) {
	m.debt, m.allowance = 0, min(max(limit-m.live, limit/8), max(4*m.live, 8<<20))
}

// walk marks what a VM can reach.
type walk struct {
	epoch   uint32
	bytes   int
	pending []Value
	texts   map[*string]struct{} // the long strings
	weak    []weakTable
	// awaiting holds the values of weak-keyed tables whose key is not reached yet.
	awaiting map[any][]Value
}

type weakTable struct {
	*Table
	values bool
}

// Memory measures the VM, in bytes, and changes nothing that Lua can see.
func (vm *VM) Memory() int { return vm.mark().bytes }

// Reachable walks the VM, and gives a test of whether it refers to a value. The test
// is valid until the VM next runs.
func (vm *VM) Reachable() func(Value) bool { return vm.mark().reached }

// Collect measures the VM, clears the dead entries of its weak tables and ends
// the suspended coroutines that nothing refers to.
func (t *Thread) Collect() int {
	vm := t.vm
	w := vm.mark()
	for _, table := range w.weak {
		for key, v := range table.All() {
			if !w.reached(key) || table.values && !w.reached(v) {
				table.Set(key, Nil)
			}
		}
	}
	for identity := range vm.addresses {
		if !w.reached(Value{ref: identity}) {
			delete(vm.addresses, identity)
		}
	}
	for _, thread := range slices.Clone(vm.threads) {
		if co := thread.coroutine; co != nil && co.status == Suspended && !w.reached(co.Value()) {
			co.abandon()
		}
	}
	vm.memory.live = w.bytes
	vm.memory.plan(vm.limits.MemoryBytes)
	vm.fuel -= w.bytes / (2 * bytesPerInstruction)
	return w.bytes
}

// markOwn marks what the VM itself refers to.
func (vm *VM) markOwn() *walk {
	vm.memory.epoch++
	w := &walk{epoch: vm.memory.epoch, texts: map[*string]struct{}{}}
	if keeper, holds := vm.Owner.(Keeper); holds {
		w.bytes = keeper.HeldBytes()
	}
	w.visit(vm.Globals.Value(), vm.metatables.Value())
	for ref := vm.roots.next; ref != &vm.roots; ref = ref.next {
		w.visit(ref.Value)
	}
	w.finish()
	return w
}

// finish expands the queued values, and all that they lead to.
func (w *walk) finish() {
	for len(w.pending) > 0 {
		v := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		w.expand(v)
		if len(w.awaiting) > 0 {
			w.visit(w.awaiting[v.ref]...)
		}
	}
}

// markOf gives where a value keeps its mark. It gives nil for one that is never collected,
// which includes all that VMs share.
func markOf(v Value) *uint32 {
	switch ref := v.ref.(type) {
	case *Table:
		return &ref.mark
	case *Coroutine:
		return &ref.mark
	case *Function:
		if ref.code != nil || ref.upvalues != nil {
			return &ref.mark
		}
	case *Object:
		if ref.Data != nil {
			return &ref.mark
		}
	}
	return nil
}

func (w *walk) reached(v Value) bool {
	mark := markOf(v)
	return mark == nil || *mark == w.epoch
}

// visit counts strings, and queues the values that refer to others.
func (w *walk) visit(values ...Value) {
	for _, v := range values {
		if text, isText := v.ref.(*string); isText {
			w.countText(text)
		} else if mark := markOf(v); mark != nil && *mark != w.epoch {
			*mark = w.epoch
			w.pending = append(w.pending, v)
		}
	}
}

func (w *walk) countText(text *string) {
	if len(*text) >= sharedStringBytes {
		if _, counted := w.texts[text]; counted {
			return
		}
		w.texts[text] = struct{}{}
	}
	w.bytes += stringBytes + len(*text)
}

func (w *walk) visitTable(t *Table) {
	if t != nil {
		w.visit(t.Value())
	}
}

func (w *walk) expand(v Value) {
	switch ref := v.ref.(type) {
	case *Table:
		w.table(ref)
	case *Function:
		w.bytes += closureBytes + len(ref.upvalues)*upvalueBytes
		w.visitTable(ref.globals)
		for _, upvalue := range ref.upvalues {
			w.visit(*upvalue.value)
		}
	case *Object:
		w.bytes += objectBytes
		w.visitTable(ref.metatable)
		if holder, ok := ref.Data.(Holder); ok {
			w.visit(holder.Held()...)
		}
	case *Coroutine:
		w.coroutine(ref)
	}
}

func (w *walk) table(t *Table) {
	w.bytes += t.bytes()
	w.visitTable(t.metatable)
	if mode, _ := t.metatable.method(modeEvent).Text(); strings.ContainsAny(mode, "kv") {
		w.weakTable(t, strings.Contains(mode, "k"), strings.Contains(mode, "v"))
		return
	}
	w.visit(t.list...)
	if t.sharesKeys {
		w.visit(t.values...)
		return
	}
	for key, v := range t.Keyed() {
		w.visit(key, v)
	}
}

func (w *walk) weakTable(t *Table, weakKeys, weakValues bool) {
	w.weak = append(w.weak, weakTable{t, weakValues})
	for key, v := range t.All() {
		if !weakKeys || w.reached(key) {
			w.visit(key)
		}
		switch {
		case weakValues && !w.reached(v):
		case w.reached(key):
			w.visit(v)
		default:
			if w.awaiting == nil {
				w.awaiting = map[any][]Value{}
			}
			w.awaiting[key.ref] = append(w.awaiting[key.ref], v)
		}
	}
}

func (w *walk) coroutine(co *Coroutine) {
	w.bytes += coroutineBytes
	w.visit(co.body)
	w.visit(co.transfer...)
	for _, deferred := range co.deferred {
		w.visit(deferred.value)
	}
	if co.failure != nil {
		w.visit(co.failure.Value)
	}
	if co.inner != nil {
		w.visit(co.inner.Value())
	}
	t := co.thread
	if t == nil {
		return
	}
	w.bytes += threadBytes + len(t.stack)*slotBytes + t.nesting*nestedFrameBytes
	w.visit(t.stack[:t.top]...)
	for f := t.frame; f.function != nil; f = f.caller {
		w.bytes += frameBytes
		w.visit(f.function.Value())
	}
}
