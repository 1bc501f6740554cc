package gopherlua_test

import (
	"fmt"
	"strings"
	"testing/fstest"

	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/runtime/gopherlua"
	"github.com/readyroom/readyroom/stdlib"
)

func ExamplePreload() {
	// This module is written as for gopher-lua, and also asks which resource has called it.
	shout := func(state *lua.LState) int {
		fmt.Printf("%s says %s\n", gopherlua.InstanceOf(state).Name(), strings.ToUpper(state.CheckString(1)))
		return 0
	}
	loader := func(state *lua.LState) int {
		state.Push(state.SetFuncs(state.NewTable(), map[string]lua.LGFunction{"shout": shout}))
		return 1
	}

	resources := fstest.MapFS{
		"greeter/open77.lua": {Data: []byte(`server_script "main.lua"`)},
		"greeter/main.lua":   {Data: []byte(`require("voice").shout("hello")`)},
	}
	h := host.New(host.Options{
		Resources: catalog.NewScanner(resources, nil),
		Modules:   []host.Module{stdlib.Install, gopherlua.Preload("voice", loader)},
	})
	defer h.Close()
	h.Start()
	// Output: greeter says HELLO
}
