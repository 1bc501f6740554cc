package runtime

import "strings"

// What a walk spends, in instructions. That also pays for the work that Go's collector has with the same data.
const (
	valuesPerInstruction = 2
	markCost             = 6
	// Beyond cachedMarks, most of what is marked has to come from main memory, for uncachedMarkCost more.
	cachedMarks      = 1 << 15
	uncachedMarkCost = 40
	// awaitingMarks is how many marks an entry in walk.awaiting costs as much as.
	awaitingMarks = 4
)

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
	values bool // whether its values are weak
}

// cost returns what the walk has spent, in instructions.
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
	for ref := range vm.roots.All() {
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

// markOf returns where a value keeps its mark. It returns nil for a value that is never collected, which
// includes all values that VMs share.
func markOf(v Value) *uint32 {
	switch ref := v.ref.(type) {
	case *Table:
		return &ref.mark
	case *coroutine:
		return &ref.mark
	case *Function:
		if ref.code != nil || ref.upvalues != nil {
			return &ref.mark
		}
	case *userdata:
		if ref.data != nil {
			return &ref.mark
		}
	}
	return nil
}

// reached reports whether the walk has marked v, or v needs no mark.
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

// expand counts a marked value, and visits the values that it refers to.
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
	case *userdata:
		w.bytes += objectBytes
		w.visitTable(ref.metatable)
		if holder, ok := ref.data.(Holder); ok {
			w.visit(holder.Held()...)
		}
	case *coroutine:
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

// clearedKeys counts the keys that a table still holds although Lua cannot see them, and notes the table if a
// collection could drop some.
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

// weakTable visits the strong references of a table that has a __mode. A value under a weak key is put off
// until that key is reached.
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
			w.marks += awaitingMarks
			w.awaiting[key.ref] = append(w.awaiting[key.ref], v)
		}
	}
}

func (w *walk) coroutine(co *coroutine) {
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
		w.visit(co.inner.value())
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
