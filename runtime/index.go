package runtime

import "math"

const (
	// maxIndexChain limits the __index or __newindex tables followed for one key.
	maxIndexChain = 2000
	// freeIndexHops is how many tables the quick case looks in. They cost nothing here either, since
	// what a script spends must not depend on which case served it.
	freeIndexHops = 4
	indexHopCost  = 4
)

// Index returns object[key], with metamethods.
func (t *Thread) Index(object, key Value) Value { return t.get(unnamed(object), key) }

func (t *Thread) get(object operand, key Value) Value {
	t.chargeKey(key)
	for hops := range maxIndexChain {
		table, isTable := AsTable(object.Value)
		if isTable {
			if v := table.Get(key); !IsNil(v) || table.metatable == nil {
				return v
			}
		}
		handler := t.metamethod(object.Value, indexEvent)
		switch handler.Kind() {
		case NilKind:
			if !isTable {
				t.typeFault("index", object)
			}
			return Nil
		case FunctionKind:
			t.Charge(indexHopCost)
			return t.Apply(handler, object.Value, key)
		}
		if hops >= freeIndexHops {
			t.Charge(indexHopCost)
		}
		object = unnamed(handler)
	}
	t.fault("'__index' chain too long; possible loop")
	return Nil
}

// SetIndex assigns v to object[key], with metamethods.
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

// RawSet is like Table.Set, but raises an error for a nil or NaN key and charges for the table's growth.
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
		t.vm.fuel -= len(*text) / (2 * bytesPerInstruction)
	}
}
