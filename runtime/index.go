package runtime

import (
	"math"
	"sync/atomic"
)

const (
	// maxIndexChain limits the __index or __newindex tables followed for one key.
	maxIndexChain = 2000
	// freeIndexHops is how many tables the quick case looks in. They cost nothing here either, since
	// what a script spends must not depend on which case served it.
	freeIndexHops = 4
	indexHopCost  = 2
)

// Index gives object[key].
func (t *Thread) Index(object, key Value) Value { return t.get(unnamed(object), key) }

func (t *Thread) get(object operand, key Value) Value {
	t.chargeKey(key)
	for hops := range maxIndexChain {
		if table, isTable := AsTable(object.Value); isTable {
			if v := table.Get(key); !IsNil(v) || table.metatable == nil {
				return v
			}
		}
		v, done := t.askIndexHandler(&object, key, hops)
		if done {
			return v
		}
	}
	t.fault("'__index' chain too long; possible loop")
	return Nil
}

// getField is get for a name. It leaves a hint of where that was found, for the quick case.
func (t *Thread) getField(object operand, name Value, hint *uint32) Value {
	t.chargeKey(name)
	for hops := range freeIndexHops + 1 {
		if table, isTable := AsTable(object.Value); isTable {
			if v := table.valueAt(table.findAndHint(name, hint)); !IsNil(v) || table.metatable == nil {
				return v
			}
		}
		v, done := t.askIndexHandler(&object, name, hops)
		if done {
			return v
		}
	}
	return t.get(object, name)
}

func (t *Table) findAndHint(name Value, hint *uint32) int {
	at := t.find(name)
	if at >= 0 && atomic.LoadUint32(hint) != uint32(at) {
		atomic.StoreUint32(hint, uint32(at))
	}
	return at
}

// askIndexHandler deals with a key that an object lacks. It either gives the result, or
// replaces the object by the one to look in next.
func (t *Thread) askIndexHandler(object *operand, key Value, hops int) (v Value, done bool) {
	handler := t.metamethod(object.Value, indexEvent)
	switch handler.Kind() {
	case NilKind:
		if object.Kind() != TableKind {
			t.typeFault("index", *object)
		}
		return Nil, true
	case FunctionKind:
		return t.Apply(handler, object.Value, key), true
	}
	if hops >= freeIndexHops {
		t.Charge(indexHopCost)
	}
	*object = unnamed(handler)
	return Nil, false
}

// SetIndex stores object[key].
func (t *Thread) SetIndex(object, key, v Value) { t.assign(unnamed(object), key, v) }

func (t *Thread) assign(object operand, key, v Value) {
	for range maxIndexChain {
		handler := t.metamethod(object.Value, newIndexEvent)
		if table, ok := AsTable(object.Value); ok && (IsNil(handler) || !IsNil(table.Get(key))) {
			t.RawSet(table, key, v)
			return
		}
		switch handler.Kind() {
		case NilKind:
			t.typeFault("index", object)
		case FunctionKind:
			t.Apply(handler, object.Value, key, v)
			return
		}
		object = unnamed(handler)
		t.Charge(indexHopCost)
	}
	t.fault("'__newindex' chain too long; possible loop")
}

// setField is assign for a name, and leaves a hint as getField does.
func (t *Thread) setField(object operand, name, v Value, hint *uint32) {
	table, isTable := AsTable(object.Value)
	if !isTable {
		t.assign(object, name, v)
		return
	}
	t.chargeKey(name)
	at := table.findAndHint(name, hint)
	switch {
	case IsNil(table.valueAt(at)) && !IsNil(table.metatable.method(newIndexEvent)):
		t.assign(object, name, v)
	case at >= 0:
		table.setAt(at, v)
	case !IsNil(v):
		t.Allocate(table.add(name, v))
	}
}

// RawSet is Table.Set for running code: it checks the key and pays for growth.
func (t *Thread) RawSet(table *Table, key, v Value) {
	if IsNil(key) {
		t.fault("table index is nil")
	}
	if f, _ := key.Float(); math.IsNaN(f) {
		t.fault("table index is NaN")
	}
	t.chargeKey(key)
	if grown := table.Set(key, v); grown > 0 {
		t.Allocate(grown)
	}
}

// chargeKey pays for hashing or comparing a long string.
func (t *Thread) chargeKey(key Value) {
	if text, ok := key.ref.(*string); ok {
		t.vm.fuel -= len(*text) / (4 * bytesPerInstruction)
	}
}
