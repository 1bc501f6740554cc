package main

import lua "github.com/yuin/gopher-lua"

// purse is the Go value behind a script's userdata. Nothing in this file knows of Readyroom.
type purse struct {
	coins    int
	onChange *lua.LFunction
}

const purseType = "purse"

// loadPurse is an ordinary gopher-lua loader.
func loadPurse(state *lua.LState) int {
	methods := state.SetFuncs(state.NewTable(), map[string]lua.LGFunction{"onChange": onChange, "spend": spend})
	state.SetField(state.NewTypeMetatable(purseType), "__index", methods)
	state.Push(state.SetFuncs(state.NewTable(), map[string]lua.LGFunction{"new": newPurse}))
	return 1
}

func newPurse(state *lua.LState) int {
	object := state.NewUserData()
	object.Value = &purse{coins: state.CheckInt(1)}
	state.SetMetatable(object, state.GetTypeMetatable(purseType))
	state.Push(object)
	return 1
}

func checkPurse(state *lua.LState) *purse {
	p, isPurse := state.CheckUserData(1).Value.(*purse)
	if !isPurse {
		state.ArgError(1, "purse expected")
	}
	return p
}

// onChange keeps a function of the script, for spend to call.
func onChange(state *lua.LState) int {
	checkPurse(state).onChange = state.CheckFunction(2)
	return 0
}

func spend(state *lua.LState) int {
	p := checkPurse(state)
	price := state.CheckInt(2)
	if price < 0 || price > p.coins {
		state.RaiseError("cannot spend %d of %d coins", price, p.coins)
	}
	p.coins -= price
	if p.onChange != nil {
		state.Push(p.onChange)
		state.Push(lua.LNumber(p.coins))
		state.Call(1, 0)
	}
	return 0
}
