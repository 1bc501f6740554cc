package runtime

// userdata is a Go value with a metatable. The public API calls it an object.
type userdata struct {
	data      any
	metatable *Table
	mark      uint32 // the epoch of the last walk that reached it
}

// Holder is implemented by the Go value of an object that keeps Lua values alive. Those values count
// towards the VM's memory for as long as the object can be reached.
type Holder interface{ Held() []Value }

// NewObject wraps a Go value as userdata, with the metatable that Library.SetMeta defined for typeName.
func (vm *VM) NewObject(typeName string, data any) Value {
	return vm.NewObjectWith(vm.Metatable(typeName), data)
}

// NewObjectWith wraps a Go value as userdata, with a metatable that belongs to this VM.
func (vm *VM) NewObjectWith(metatable *Table, data any) Value {
	vm.memory.debt += objectBytes
	return (&userdata{data: data, metatable: metatable}).value()
}

func (o *userdata) value() Value { return Value{ref: o} }

// DataOf returns the Go value that v wraps, if v is an object that wraps a T.
func DataOf[T any](v Value) (data T, ok bool) {
	if object, isObject := v.ref.(*userdata); isObject {
		data, ok = object.data.(T)
	}
	return data, ok
}
