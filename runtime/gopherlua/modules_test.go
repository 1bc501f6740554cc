package gopherlua_test

import (
	"reflect"

	lua "github.com/yuin/gopher-lua"
	gopherjson "layeh.com/gopher-json"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/runtime/gopherlua"
	"github.com/readyroom/readyroom/stdlib"
)

// start runs resources that can require the modules of this file, and gopher-json.
func start(t hosttest.T, files enginetest.Files, settings ...string) (*enginetest.Host, *kit) {
	k := &kit{}
	setup := enginetest.Setup{Modules: []engine.Module{
		stdlib.Install,
		gopherlua.Preload("json", gopherjson.Loader),
		gopherlua.Preload("kit", k.load),
		gopherlua.Preload("shop.counter", loadCounter),
		gopherlua.Preload("mirror", loadMirror),
		gopherlua.Preload("classic", loadClassic),
	}}
	return setup.Start(t, files, settings...), k
}

// kit is a module of small functions. The resources of one host share its fields.
type kit struct {
	states []*lua.LState
	kept   []lua.LValue
}

func (k *kit) load(state *lua.LState) int {
	k.states = append(k.states, state)
	state.Push(state.SetFuncs(state.NewTable(), map[string]lua.LGFunction{
		"echo":  func(state *lua.LState) int { return state.GetTop() },
		"drop":  func(*lua.LState) int { return 0 },
		"same":  func(state *lua.LState) int { return give(state, lua.LBool(state.Get(1) == state.Get(2))) },
		"half":  func(state *lua.LState) int { return give(state, state.CheckNumber(1)/2) },
		"yield": func(state *lua.LState) int { return state.Yield() },
		"panic": func(*lua.LState) int { panic("out of order") },
		"raise": func(state *lua.LState) int {
			state.Error(state.Get(1), 1)
			return 0
		},
		"call": func(state *lua.LState) int {
			state.Call(state.GetTop()-1, lua.MultRet)
			return state.GetTop()
		},
		"swallow": func(state *lua.LState) int {
			last := lua.LNil
			for range 3 {
				if err := state.CallByParam(lua.P{Fn: state.Get(1), Protect: true}); err != nil {
					last = lua.LString(err.Error())
				}
			}
			return give(state, last)
		},
		"keep": func(state *lua.LState) int {
			k.kept = append(k.kept, state.Get(1))
			return 0
		},
		"fire": func(state *lua.LState) int {
			state.Insert(k.kept[0], 1)
			state.Call(state.GetTop()-1, lua.MultRet)
			return state.GetTop()
		},
		"owner": func(state *lua.LState) int {
			return give(state, lua.LString(gopherlua.InstanceOf(state).Name()))
		},
	}))
	return 1
}

func give(state *lua.LState, v lua.LValue) int {
	state.Push(v)
	return 1
}

// counter is userdata with methods, operators and a callback, written as gopher-lua's manual teaches.
type counter struct {
	count    lua.LNumber
	listener *lua.LFunction
}

func newCounter(state *lua.LState, count lua.LNumber) int {
	object := state.NewUserData()
	object.Value = &counter{count: count}
	state.SetMetatable(object, state.GetTypeMetatable("counter"))
	return give(state, object)
}

func counterAt(state *lua.LState, position int) *counter {
	c, isCounter := state.CheckUserData(position).Value.(*counter)
	if !isCounter {
		state.ArgError(position, "counter expected")
	}
	return c
}

func loadCounter(state *lua.LState) int {
	metatable := state.SetFuncs(state.NewTypeMetatable("counter"), map[string]lua.LGFunction{
		"__len": func(s *lua.LState) int { return give(s, counterAt(s, 1).count) },
		"__unm": func(s *lua.LState) int { return newCounter(s, -counterAt(s, 1).count) },
		"__mul": func(s *lua.LState) int {
			return newCounter(s, s.CheckNumber(1)*counterAt(s, 2).count)
		},
		"__eq": func(s *lua.LState) int {
			return give(s, lua.LBool(counterAt(s, 1).count == counterAt(s, 2).count))
		},
		"__lt": func(s *lua.LState) int {
			return give(s, lua.LBool(counterAt(s, 1).count < counterAt(s, 2).count))
		},
		"__call": func(s *lua.LState) int { return give(s, counterAt(s, 1).count+s.CheckNumber(2)) },
		"__tostring": func(s *lua.LState) int {
			return give(s, lua.LString("counter "+counterAt(s, 1).count.String()))
		},
	})
	metatable.RawSetString("__index", state.SetFuncs(state.NewTable(), map[string]lua.LGFunction{
		"onChange": func(s *lua.LState) int {
			counterAt(s, 1).listener = s.CheckFunction(2)
			return 0
		},
		"add": func(s *lua.LState) int {
			c := counterAt(s, 1)
			c.count += s.CheckNumber(2)
			if c.listener != nil {
				s.Push(c.listener)
				s.Push(s.Get(1))
				s.Call(1, 0)
			}
			return give(s, s.Get(1))
		},
	}))
	return give(state, state.NewFunction(func(s *lua.LState) int { return newCounter(s, s.OptNumber(1, 0)) }))
}

type hero struct {
	Name string
}

// Visit returns the hero's name to a callback.
func (h *hero) Visit(visit func(string)) { visit(h.Name) }

// loadMirror binds a struct by reflection: its metatable is hidden, __index is a
// function that makes a new closure for each method, and callbacks run on a new thread.
func loadMirror(state *lua.LState) int {
	value := reflect.ValueOf(&hero{Name: "Ada"})
	metatable := state.SetFuncs(state.NewTable(), map[string]lua.LGFunction{
		"__index": func(s *lua.LState) int {
			method := value.MethodByName(s.CheckString(2))
			if !method.IsValid() {
				return give(s, lua.LString(value.Elem().FieldByName(s.CheckString(2)).String()))
			}
			return give(s, s.NewFunction(func(s *lua.LState) int {
				method.Call([]reflect.Value{reflect.ValueOf(func(name string) {
					thread, cancel := s.NewThread()
					defer thread.Close()
					defer cancel()
					thread.Push(s.CheckFunction(2))
					thread.Push(lua.LString(name))
					thread.Call(1, 0)
				})})
				return 0
			}))
		},
		"__newindex": func(s *lua.LState) int {
			value.Elem().FieldByName(s.CheckString(2)).SetString(s.CheckString(3))
			return 0
		},
	})
	metatable.RawSetString("__metatable", lua.LString("hidden"))
	object := state.NewUserData()
	object.Metatable = metatable
	return give(state, object)
}

// classic is a module that is written in Lua 5.1.
const classic = `local M = { calls = 0 }
function M.fail() error("classic fault") end
function M.spin() while true do pcall(function() while true do end end) end end
function M.retry(f) while true do pcall(f) end end
function M.retryInside(f) coroutine.wrap(M.retry)(f) end
function M:count() self.calls = self.calls + 1; return self.calls end
function M.ring() local t = {}; t.next = t; return t, t end
function M.deep(n) local t = {}; for _ = 1, n do t = { t } end; return t end
function M.thread() return coroutine.create(M.fail) end
function M.tableKey() return { [{}] = 1 } end
function M.reach() return io, os, dofile, loadfile, (pcall(require, "modules_test")) end
local Stack = {}
Stack.__index = Stack
function Stack:push(v) self[#self + 1] = v end
function M.stack() return setmetatable({ name = "s" }, Stack) end
return M`

func loadClassic(state *lua.LState) int {
	if err := state.DoString(classic); err != nil {
		state.RaiseError("%s", err)
	}
	return 1
}
