// Package gopherlua lets resources require Go modules that were written for
// github.com/yuin/gopher-lua. It uses only that library's public API.
//
// Pass the module's loader to [Preload], and add the result to the host's modules:
//
//	module := gopherlua.Preload("json", gopherjson.Loader)
//
// A resource then calls require("json"), and uses the module as it would under gopher-lua. A module
// that needs to know which resource has called it asks [InstanceOf]. For new code, a plain Go function
// passed to runtime.Library.Set is simpler and faster.
//
// # What differs from gopher-lua
//
// A table without metamethods is copied when it crosses, so a module's changes to an argument do not
// reach the script. gopher-lua has only floats, so an integer that no float holds exactly is refused.
// A callback that a module calls cannot wait. Copies and calls are charged to the script's budgets.
//
// # How it works
//
// Scripts run on Readyroom's own interpreter. Beside it, each generation of a resource gets an
// LState for such modules. Plain values and tables are copied between the two (copy.go). Functions
// and objects stay where they are, and the other side gets a proxy (proxy.go and pairs.go), whose
// use is a call across the bridge (call.go and callback.go).
package gopherlua

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/internal/apidoc"
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// Preload makes a host module of a gopher-lua loader, so that resources can require(name) it.
//
// The loader runs at a generation's first require, in an LState that is closed with that
// generation. The state belongs to the host's loop: another goroutine reaches it through Host.Do.
func Preload(name string, loader lua.LGFunction) host.Module {
	preload := engine.Preload(name, func(t *rt.Thread) rt.Value { return bridgeOf(t).require(t, name, loader) })
	return func(library *rt.Library) {
		preload(library)
		library.AddNote(apidoc.GoModule(name))
	}
}

// InstanceOf returns the resource that a state works for, or nil for a state that Preload did not make.
// A module uses it to check a permission, or to drop the callbacks that it keeps in OnClose.
func InstanceOf(state *lua.LState) *host.Instance {
	instance := ownerOf(state)
	if instance == nil {
		return nil
	}
	return new(host.Instance).OwnerOf(instance.VM).(*host.Instance)
}

func ownerOf(state *lua.LState) *engine.Instance {
	holder, found := state.G.Registry.RawGetString(instanceKey).(*lua.LUserData)
	if !found {
		return nil
	}
	instance, _ := holder.Value.(*engine.Instance)
	return instance
}

const (
	// instanceKey is where a state's registry has its resource.
	instanceKey = "readyroom.instance"
	// stateBytes is about what a new state takes, with its libraries.
	stateBytes = 128 << 10
	// A state's stack of values starts with stackStep slots, and grows by as many up to maxStack.
	stackStep = 512
	maxStack  = 64 << 10
)

// bridge joins the VM of one generation to the LState of its modules.
type bridge struct {
	instance *engine.Instance
	state    *lua.LState
	meter    meter
	pairs    pairs
	// current is the innermost call from the script into the state, or nil.
	current *call
	// modules has what each loader gave. The value is nil while the loader runs.
	modules map[string]*rt.Ref
	// originals takes the script's copy of a module's own table back, as for `module:method()`.
	originals map[*rt.Table]lua.LValue
	// metatables has the metatable for the proxies of objects that have the same events.
	metatables map[eventSet]*rt.Table
}

// bridgeOf returns the calling resource's bridge, which it opens at the first use.
func bridgeOf(t *rt.Thread) *bridge {
	instance := engine.InstanceOf(t)
	b := engine.Local[bridge](instance)
	if b.state != nil {
		return b
	}
	release := engine.Hold(t, stateBytes)
	b.instance = instance
	b.modules = map[string]*rt.Ref{}
	b.originals = map[*rt.Table]lua.LValue{}
	b.metatables = map[eventSet]*rt.Table{}
	b.state = newState(instance)
	b.state.SetContext(&b.meter)
	instance.VM.Lent = b.pairs.lent
	instance.OnClose(release)
	b.closeLast()
	return b
}

// closeLast has the state closed with the generation, after what modules have passed to OnClose.
func (b *bridge) closeLast() {
	b.instance.OnClose(func() { b.instance.OnClose(b.state.Close) })
}

// newState makes a state with those of gopher-lua's libraries that reach no file or process.
func newState(instance *engine.Instance) *lua.LState {
	state := lua.NewState(lua.Options{
		SkipOpenLibs:        true,
		IncludeGoStackTrace: true,
		RegistrySize:        stackStep,
		RegistryGrowStep:    stackStep,
		RegistryMaxSize:     maxStack,
	})
	libraries := []lua.LGFunction{
		lua.OpenPackage, lua.OpenBase, lua.OpenTable, lua.OpenString, lua.OpenMath, lua.OpenCoroutine,
	}
	for _, open := range libraries {
		state.Push(state.NewFunction(open))
		state.Call(0, 0)
	}
	state.SetGlobal("dofile", lua.LNil)
	state.SetGlobal("loadfile", lua.LNil)
	// Of the places where require looks, only the first stays, which is package.preload.
	searchers := state.GetField(state.GetGlobal("package"), "loaders").(*lua.LTable)
	for searchers.Len() > 1 {
		searchers.Remove(searchers.Len())
	}
	holder := state.NewUserData()
	holder.Value = instance
	state.G.Registry.RawSetString(instanceKey, holder)
	return state
}

// require returns a module's value, and runs its loader if that has not succeeded yet.
func (b *bridge) require(t *rt.Thread, name string, loader lua.LGFunction) rt.Value {
	if known, started := b.modules[name]; started {
		if known == nil {
			t.Raise("module '%s' is still loading", name)
		}
		return known.Value
	}
	b.modules[name] = nil
	defer func() {
		if b.modules[name] == nil {
			delete(b.modules, name) // It has raised an error, and may be tried again.
		}
	}()
	original := b.enter(t, func(state *lua.LState) { state.Push(load(state, name, loader)) })[0]
	loaded := &rt.Ref{}
	t.VM().Keep(loaded, b.toScript(t, original)[0])
	if table, isCopy := rt.AsTable(loaded.Value); isCopy {
		b.originals[table] = original
	}
	b.modules[name] = loaded
	return loaded.Value
}

// load runs a loader as gopher-lua's require does. The module is what the loader
// returns, or else what it has put in package.loaded, or else true.
func load(state *lua.LState, name string, loader lua.LGFunction) lua.LValue {
	state.Push(state.NewFunction(loader))
	state.Push(lua.LString(name))
	state.Call(1, 1)
	value := state.Get(-1)
	state.Pop(1)
	loaded := state.G.Registry.RawGetString("_LOADED")
	if value == lua.LNil {
		value = state.GetField(loaded, name)
	}
	if value == lua.LNil {
		value = lua.LTrue
	}
	state.SetField(loaded, name, value)
	return value
}
