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
	threadBytes      = 6 << 10 // with its goroutine
	frameBytes       = 80
	nestedFrameBytes = 640 // of Go's stack, for a call from Go into Lua

	// Strings from this length on are counted once however often they are used.
	sharedStringBytes = 128
)

// What a walk spends, in instructions. That also pays for the work that Go's collector has with the same data.
const (
	valuesPerInstruction = 2
	markCost             = 6
	// Beyond cachedMarks, most of what is marked has to come from main memory, for uncachedMarkCost more.
	cachedMarks      = 1 << 15
	uncachedMarkCost = 40
)

// memoryAccount decides when a VM is measured. Go frees the memory; measuring
// is a walk over what the VM can reach, and is due once enough has been
// allocated that the limit could be near. All of it is deterministic.
type memoryAccount struct {
	live      int // at the last walk
	debt      int // allocated since
	allowance int // the debt at which the next walk is due
	weight    int // of an instruction; see VM.price
	epoch     uint32
}

func (m *memoryAccount) plan(limit int) {
	m.weight = min(1+m.live/cachedBytes, maxWeight)
	m.debt, m.allowance = 0, min(max(limit-m.live, limit/8), max(4*m.live, 8<<20))
}

// tally is what a walk has counted.
type tally struct {
	bytes  int
	values int // how many it has looked at
	marks  int // how many of those it has marked
}

// walk marks what a VM can reach.
type walk struct {
	tally
	epoch   uint32
	pending []Value
	texts   map[*string]struct{} // the long strings
	weak    []weakTable
	// cleared has the tables in which a cleared key may be all that keeps a value from Go's collector.
	cleared []*Table
	// awaiting holds the values of weak-keyed tables whose key is not reached yet.
	awaiting map[any][]Value
}

type weakTable struct {
	*Table
	values bool
}

// Memory measures the VM, in bytes, and changes nothing that Lua can see.
func (vm *VM) Memory() int { return vm.mark().bytes }

// Memory is VM.Memory for running code, which pays for the walk.
func (t *Thread) Memory() int {
	w := t.vm.mark()
	t.Charge(w.cost())
	return w.bytes
}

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
		w.dropDeadKeys(table.Table)
	}
	for _, table := range w.cleared {
		w.dropDeadKeys(table)
	}
	for identity := range vm.addresses {
		if !w.reached(Value{ref: identity}) {
			delete(vm.addresses, identity)
		}
	}
	for _, thread := range slices.Clone(vm.threads) {
		switch co := thread.coroutine; {
		case co == nil || co.status != Suspended:
		case w.reached(co.Value()):
			thread.dropFinishedCalls()
		default:
			co.abandon()
		}
	}
	vm.memory.live = w.bytes
	vm.memory.plan(vm.limits.MemoryBytes)
	vm.fuel -= w.cost()
	return w.bytes
}

// dropDeadKeys lets go of the cleared keys that nothing refers to, and that no traversal can therefore stand at.
func (w *walk) dropDeadKeys(t *Table) {
	isOwn := len(t.keys) < cap(t.keys) // Full keys may be a Shape's.
	for at, key := range t.keys {
		if !IsNil(t.values[at]) || w.refersTo(key) {
			continue
		}
		if !isOwn {
			t.keys, isOwn = slices.Clip(slices.Clone(t.keys)), true
		}
		t.keys[at] = Value{ref: goneKey{}}
	}
}

// refersTo is reached, but it also knows whether the walk has met a long string.
func (w *walk) refersTo(v Value) bool {
	if text, isText := v.ref.(*string); isText && len(*text) >= sharedStringBytes {
		_, met := w.texts[text]
		return met
	}
	return w.reached(v)
}

// dropFinishedCalls lets go of what calls that have returned left on a thread that has yielded.
func (t *Thread) dropFinishedCalls() {
	clear(t.stack[t.top:t.limit])
	t.frame.callee = nil
}

func (w *walk) cost() int {
	return w.values/valuesPerInstruction + w.marks*markCost + max(w.marks-cachedMarks, 0)*uncachedMarkCost
}

// markOwn marks what the VM itself refers to.
func (vm *VM) markOwn() *walk {
	vm.memory.epoch++
	w := &walk{epoch: vm.memory.epoch, texts: map[*string]struct{}{}}
	if keeper, holds := vm.Owner.(Keeper); holds {
		w.bytes = keeper.HeldBytes()
	}
	for identity := range vm.addresses {
		text, _ := identity.(string)
		w.bytes += mapEntryBytes + len(text)
		w.marks++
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
	w.values += len(values)
	for _, v := range values {
		if text, isText := v.ref.(*string); isText {
			w.countText(text)
		} else if mark := markOf(v); mark != nil && *mark != w.epoch {
			*mark = w.epoch
			w.marks++
			w.pending = append(w.pending, v)
		}
	}
}

func (w *walk) countText(text *string) {
	w.values += valuesPerInstruction // Its length is behind a pointer.
	if len(*text) >= sharedStringBytes {
		w.marks++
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
	if !t.sharesKeys {
		w.clearedKeys(t)
	}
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

// clearedKeys deals with the keys that a table still holds although Lua cannot see them.
func (w *walk) clearedKeys(t *Table) {
	w.values += len(t.keys)
	mayBeDead := false
	for at, key := range t.keys {
		if !IsNil(t.values[at]) {
			continue
		}
		switch ref := key.ref.(type) {
		case *string:
			if len(*ref) < sharedStringBytes {
				w.countText(ref)
			} else {
				mayBeDead = true
			}
		case *nullKey:
			w.visit(ref.key)
		default:
			mayBeDead = mayBeDead || markOf(key) != nil
		}
	}
	if mayBeDead {
		w.cleared = append(w.cleared, t)
	}
}

func (w *walk) weakTable(t *Table, weakKeys, weakValues bool) {
	w.values += t.Slots() * markCost * valuesPerInstruction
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
			w.marks += 4 // for the map
			w.awaiting[key.ref] = append(w.awaiting[key.ref], v)
		}
	}
}

func (w *walk) coroutine(co *Coroutine) {
	w.bytes += coroutineBytes + cap(co.transfer)*slotBytes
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
	for spare := t.frame.callee; spare != nil; spare = spare.callee {
		w.bytes += frameBytes
		w.values++
	}
}
