package gopherlua

import (
	"weak"

	lua "github.com/yuin/gopher-lua"

	rt "github.com/readyroom/readyroom/runtime"
)

// lend returns the module's side of a script's function, object or coroutine.
// A module can call a function. The others it can only keep, compare and give back.
func (b *bridge) lend(v rt.Value) lua.LValue {
	if known, isProxy := rt.DataOf[*pair](v); isProxy {
		return known.module
	}
	key := v.WeakKey()
	if known := b.pairs.find(key); known != nil {
		return known.module
	}
	p := &pair{script: v, isLent: true}
	if v.Kind() == rt.FunctionKind {
		function := b.state.NewFunction(func(caller *lua.LState) int { return b.callBack(caller, p.script) })
		p.module = function
		b.pairs.add(p, key, weak.Make(function))
		return function
	}
	handle := b.state.NewUserData()
	handle.Value = p
	p.module = handle
	b.pairs.add(p, key, weak.Make(handle))
	return handle
}

// borrowFunction returns the script's side of a module's function.
func (b *bridge) borrowFunction(function *lua.LFunction) rt.Value {
	key := weak.Make(function)
	if known := b.pairs.find(key); known != nil {
		return known.script
	}
	p := &pair{module: function}
	run := func(state *lua.LState) { callWithStack(state, p.module) }
	// A function that holds a value, even nil, is one that the VM counts and collects.
	p.script = rt.NewFunction(func(t *rt.Thread) int { return b.forward(t, run) }, rt.Nil)
	b.pairs.add(p, key, p.script.WeakKey())
	return p.script
}

// borrowObject returns the script's side of userdata, or of a table that has metamethods.
func (b *bridge) borrowObject(key any, object lua.LValue) rt.Value {
	p := &pair{module: object}
	// The VM counts a new object, so one is made even if it is not needed; see pairs.
	p.script = b.instance.VM.NewObjectWith(b.metatableFor(object), p)
	if known := b.pairs.find(key); known != nil {
		return known.script
	}
	b.pairs.add(p, key)
	return p.script
}

// events are the metamethods that a proxy passes on.
var events = [...]string{
	"__index", "__newindex", "__len", "__pairs", "__call", "__tostring", "__close", "__concat",
	"__eq", "__lt", "__le", "__unm", "__add", "__sub", "__mul", "__div", "__mod", "__pow",
}

// eventSet has a bit for each of events.
type eventSet uint32

// tableEvents are the first four events, which a table answers without a metamethod.
const tableEvents eventSet = 0b1111

// eventsOf returns the events that a value has metamethods for.
func (b *bridge) eventsOf(object lua.LValue) (set eventSet) {
	for bit, event := range events {
		if b.state.GetMetaField(object, event) != lua.LNil {
			set |= 1 << bit
		}
	}
	return set
}

// metatableFor returns the metatable of an object's proxy. It has only the events that
// the object has, so that for any other the script gets Lua's usual error.
func (b *bridge) metatableFor(object lua.LValue) *rt.Table {
	set := b.eventsOf(object)
	if object.Type() == lua.LTTable {
		set |= tableEvents
	}
	if known := b.metatables[set]; known != nil {
		return known
	}
	metatable := rt.NewTable(0, 0)
	metatable.SetField("__metatable", rt.String("gopher-lua"))
	for bit, event := range events {
		if set&(1<<bit) != 0 {
			work := b.operationFor(event)
			metatable.SetField(event, rt.NewFunction(func(t *rt.Thread) int { return b.forward(t, work) }))
		}
	}
	b.metatables[set] = metatable
	return metatable
}

// operationFor returns what an event does to the operands on a state's stack.
func (b *bridge) operationFor(event string) operation {
	switch event {
	case "__index":
		return func(state *lua.LState) { leave(state, state.GetTable(state.Get(1), state.Get(2))) }
	case "__newindex":
		return func(state *lua.LState) {
			state.SetTable(state.Get(1), state.Get(2), state.Get(3))
			leave(state)
		}
	case "__eq":
		return func(state *lua.LState) { leave(state, lua.LBool(state.Equal(state.Get(1), state.Get(2)))) }
	case "__len":
		return func(state *lua.LState) { leave(state, lua.LNumber(state.ObjLen(state.Get(1)))) }
	case "__unm":
		return func(state *lua.LState) {
			state.SetTop(1) // Lua 5.4 passes the operand twice, and gopher-lua once.
			callMetamethod(state, event)
		}
	case "__pairs":
		return b.iterate
	}
	return func(state *lua.LState) { callMetamethod(state, event) }
}

// callMetamethod calls the metamethod of the first operand that has one.
func callMetamethod(state *lua.LState, event string) {
	method := state.GetMetaField(state.Get(1), event)
	if method == lua.LNil {
		method = state.GetMetaField(state.Get(2), event)
	}
	callWithStack(state, method)
}

// iterate is `pairs` for an object. Without __pairs it goes through the keys that a table has now, in order.
func (b *bridge) iterate(state *lua.LState) {
	table, isTable := state.Get(1).(*lua.LTable)
	if !isTable || state.GetMetaField(table, "__pairs") != lua.LNil {
		callMetamethod(state, "__pairs")
		return
	}
	remaining, err := sortedEntries(table)
	if err != nil {
		state.RaiseError("%s", err)
	}
	b.meter.add(table.Len() + len(remaining)*fieldCost)
	leave(state, state.NewFunction(func(state *lua.LState) int {
		if len(remaining) == 0 {
			return 0
		}
		state.Push(remaining[0].key)
		state.Push(remaining[0].value)
		remaining = remaining[1:]
		return 2
	}))
}

// leave replaces all that is on the stack with values.
func leave(state *lua.LState, values ...lua.LValue) {
	state.SetTop(0)
	pushAll(state, values)
}
