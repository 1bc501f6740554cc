package runtime

import (
	"math/rand/v2"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/runtime/internal/gopher"
)

// Options set up a VM.
type Options struct {
	Library *Library
	Limits  Limits
	Seed    uint64 // of math.random
	Owner   Owner  // passed to bound functions that ask for it
	// Lines, if set, hears where each instruction stands, which is slow.
	Lines func(Site)
}

// Owner is whatever a VM works for, such as a resource. See Bind.
type Owner interface{ OwnsVM() }

// VM is one Lua state.
type VM struct {
	Globals *Table
	Owner   Owner
	Random  *rand.PCG

	limits     Limits
	library    *Library
	lines      func(Site)
	interval   int    // instructions from one poll to the next
	metatables *Table // copied from the library on first use
	stringMeta *Table
	model      *lua.LState // of its threads
	boxes      gopher.Boxes

	threads    []*Thread // all that have a goroutine
	idle       []*Thread
	coroutines int // made by scripts, started and not finished
	roots      Ref // head of the ring of values that Go holds

	instructions int // spent by the task that is running
	budget       int // what it may spend
	memory       memoryAccount
	addresses    map[Value]uint64
	lastAddress  uint64
}

var checkLayout = sync.OnceValue(gopher.Check)

// New makes a VM, which must be closed. It panics when the program was built
// with a gopher-lua release that this package cannot drive.
func New(options Options) *VM {
	if err := checkLayout(); err != nil {
		panic(err)
	}
	vm := &VM{
		Globals:    cloneTree(options.Library.globals),
		Owner:      options.Owner,
		Random:     rand.NewPCG(options.Seed, 0),
		limits:     options.Limits,
		library:    options.Library,
		lines:      options.Lines,
		interval:   pollInterval,
		metatables: NewTable(0, 0),
	}
	if vm.lines != nil {
		vm.interval = 1
	}
	vm.roots.previous, vm.roots.next = &vm.roots, &vm.roots
	vm.memory.epoch = 1 // A new table has the mark 0.
	vm.memory.plan(vm.limits.MemoryBytes)
	vm.Globals.SetField("_G", vm.Globals.Value())
	if vm.stringMeta = vm.Metatable(StringType); vm.stringMeta != nil {
		vm.stringMeta.SetField("__index", vm.Globals.Field(StringType))
	}
	for _, prepare := range vm.library.preparers {
		prepare(vm)
	}
	return vm
}

// Close ends every task and coroutine where it stands, without running any Lua.
// No task of the VM may be running.
func (vm *VM) Close() {
	for len(vm.threads) > 0 {
		vm.threads[len(vm.threads)-1].discard()
	}
	vm.idle = nil
}

// Limits gives the VM's budgets.
func (vm *VM) Limits() Limits { return vm.limits }

// Metatable gives this VM's copy of a metatable of its library, or nil.
func (vm *VM) Metatable(typeName string) *Table {
	meta, copied := AsTable(vm.metatables.Field(typeName))
	if original, ok := AsTable(vm.library.metatables.Field(typeName)); ok && !copied {
		meta = cloneTree(original)
		vm.metatables.SetField(typeName, meta.Value())
	}
	return meta
}

// MetatableOf gives the metatable of any value, or nil.
func (vm *VM) MetatableOf(v Value) (meta *Table) {
	if table, ok := AsTable(v); ok {
		return table.Metatable()
	}
	switch v := v.(type) {
	case String:
		meta = vm.stringMeta
	case *Object:
		meta, _ = AsTable(v.Metatable)
	}
	return meta
}

// Holder is the Go value of an Object that keeps Lua values alive.
type Holder interface{ Held() []Value }

// NewObject wraps a Go value, with the metatable that Library.SetMeta defined.
func (vm *VM) NewObject(typeName string, value any) *Object {
	vm.memory.debt += objectBytes
	return &Object{Value: value, Metatable: vm.Metatable(typeName).Value()}
}

// Address numbers a table, function or the like for printing. Unlike a pointer
// it is the same on every run.
func (vm *VM) Address(v Value) uint64 {
	if vm.addresses == nil {
		vm.addresses = map[Value]uint64{}
	}
	if vm.addresses[v] == 0 {
		vm.lastAddress += 0x10
		vm.addresses[v] = vm.lastAddress
		vm.memory.debt += mapEntryBytes
	}
	return vm.addresses[v]
}

// Ref is a value that Go holds on a VM's behalf, such as an event handler. While
// kept, it counts towards the VM's memory and is not collected.
type Ref struct {
	Value          Value
	previous, next *Ref
}

// Keep starts holding v in ref, which must not be moved until it is released.
func (vm *VM) Keep(ref *Ref, v Value) {
	*ref = Ref{v, &vm.roots, vm.roots.next}
	ref.previous.next, ref.next.previous = ref, ref
}

// Release undoes Keep. It may be called more than once.
func (ref *Ref) Release() {
	if ref.next != nil {
		ref.previous.next, ref.next.previous = ref.next, ref.previous
		ref.previous, ref.next = nil, nil
	}
}
