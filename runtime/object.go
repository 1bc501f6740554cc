package runtime

// Object is userdata: a Go value with a metatable.
type Object struct {
	Data      any
	metatable *Table
	mark      uint32
}

// Holder is the Data of an Object that keeps Lua values alive.
type Holder interface{ Held() []Value }

// NewObject wraps a Go value, with the metatable that Library.SetMeta defined.
func (vm *VM) NewObject(typeName string, data any) Value {
	return vm.NewObjectWith(vm.Metatable(typeName), data)
}

// NewObjectWith wraps a Go value, with any metatable of the VM.
func (vm *VM) NewObjectWith(metatable *Table, data any) Value {
	vm.memory.debt += objectBytes
	return (&Object{Data: data, metatable: metatable}).Value()
}

// Value gives the object as a Lua value.
func (o *Object) Value() Value { return Value{ref: o} }

// DataOf gives the Data of v, if v is an Object that holds a T.
func DataOf[T any](v Value) (data T, ok bool) {
	if object, isObject := v.Object(); isObject {
		data, ok = object.Data.(T)
	}
	return data, ok
}
