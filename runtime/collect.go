package runtime

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/runtime/bytecode"
	"github.com/readyroom/readyroom/runtime/internal/gopher"
)

// What values take, in bytes.
const (
	numberBytes      = 8
	stringBytes      = 16
	objectBytes      = 128
	closureBytes     = 64
	upvalueBytes     = 56
	coroutineBytes   = 192
	threadBytes      = 10 << 10 // with its goroutine
	frameBytes       = 80
	nestedFrameBytes = 640 // a frame that also has Go's stack under it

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
	seen    map[any]struct{} // all but tables and coroutines, which carry a mark
	weak    []weakTable
	// awaiting holds the values of weak-keyed tables whose key is not reached yet.
	awaiting map[Value][]Value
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
	for v := range vm.addresses {
		if !w.reached(v) {
			delete(vm.addresses, v)
		}
	}
	for _, thread := range slices.Clone(vm.threads) {
		if co := thread.coroutine; co != nil && co.status == Suspended && !w.reached(co) {
			co.abandon()
		}
	}
	vm.memory.live = w.bytes
	vm.memory.plan(vm.limits.MemoryBytes)
	vm.instructions += w.bytes / (2 * bytesPerInstruction)
	return w.bytes
}

func (vm *VM) mark() *walk {
	vm.memory.epoch++
	w := &walk{epoch: vm.memory.epoch, seen: map[any]struct{}{}}
	if keeper, holds := vm.Owner.(Keeper); holds {
		w.bytes = keeper.HeldBytes()
	}
	w.visit(vm.Globals.Value(), vm.metatables.Value())
	for ref := vm.roots.next; ref != &vm.roots; ref = ref.next {
		w.visit(ref.Value)
	}
	for len(w.pending) > 0 {
		v := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		w.expand(v)
		if len(w.awaiting) > 0 {
			w.visit(w.awaiting[v]...)
		}
	}
	return w
}

func (w *walk) reached(v Value) bool {
	switch v := v.(type) {
	case *lua.LTable:
		return gopher.TableOf[Table](v).raw.Mark == w.epoch
	case *Coroutine:
		return v.mark == w.epoch
	case *Function:
		return v.IsG && v.Upvalues == nil || w.has(v)
	case *Object:
		return w.has(v)
	}
	return true
}

func (w *walk) has(key any) bool {
	_, ok := w.seen[key]
	return ok
}

func (w *walk) first(key any) bool {
	before := len(w.seen)
	w.seen[key] = struct{}{}
	return len(w.seen) > before
}

// visit counts plain values and queues the others. Go's nil is passed over.
func (w *walk) visit(values ...Value) {
	for _, value := range values {
		switch v := value.(type) {
		case Int, Float:
			w.bytes += numberBytes
		case String:
			if w.bytes += stringBytes; len(v) < sharedStringBytes || w.first(gopher.StringID(string(v))) {
				w.bytes += len(v)
			}
		default:
			if !w.reached(v) {
				w.setMark(v)
				w.pending = append(w.pending, v)
			}
		}
	}
}

func (w *walk) setMark(v Value) {
	if table, ok := AsTable(v); ok {
		table.raw.Mark = w.epoch
	} else if co, ok := v.(*Coroutine); ok {
		co.mark = w.epoch
	} else {
		w.first(v)
	}
}

func (w *walk) expand(v Value) {
	switch v := v.(type) {
	case *lua.LTable:
		w.table(gopher.TableOf[Table](v))
	case *Function:
		w.bytes += closureBytes + len(v.Upvalues)*upvalueBytes
		if v.Env != nil {
			w.visit(v.Env)
		}
		for _, upvalue := range v.Upvalues {
			if upvalue != nil {
				w.visit(upvalue.Value())
			}
		}
	case *Object:
		w.bytes += objectBytes
		w.visit(v.Metatable)
		if holder, ok := v.Value.(Holder); ok {
			w.visit(holder.Held()...)
		}
	case *Coroutine:
		w.coroutine(v)
	}
}

func (w *walk) table(t *Table) {
	w.bytes += t.bytes()
	w.visit(t.raw.Metatable)
	if mode, _ := t.Metatable().Field("__mode").(String); strings.ContainsAny(string(mode), "kv") {
		w.weakTable(t, strings.Contains(string(mode), "k"), strings.Contains(string(mode), "v"))
		return
	}
	w.visit(t.raw.List...)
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
				w.awaiting = map[Value][]Value{}
			}
			w.awaiting[key] = append(w.awaiting[key], v)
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
		w.visit(co.inner)
	}
	t := co.thread
	if t == nil {
		return
	}
	w.bytes += threadBytes + len(t.registers.Values)*slotBytes
	w.visit(t.registers.Values[:t.registers.Top]...)
	for frame := t.state.Frame; frame != nil; frame = frame.Caller {
		w.visit(frame.Function)
		if w.bytes += frameBytes; !frame.Function.IsG && bytecode.Opcode(lastWord(frame)) != lua.OP_CALL {
			w.bytes += nestedFrameBytes
		}
	}
}
