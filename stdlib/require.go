package stdlib

import (
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/luamodule"
	rt "github.com/readyroom/readyroom/runtime"
)

func defineRequire(a API) {
	a.Define(requireModule, "require")
}

// requireModule loads a Lua file or a module that Go has preloaded. The file comes first if both have the
// name, so that adding a Go module changes no resource.
func requireModule(t *rt.Thread, i *engine.Instance, name string) rt.Value {
	t.Charge(len(name))
	load := i.Preloaded(name)
	if load != nil && !luamodule.Exists(name, t.Site().File, i.Bundle(), i.File) {
		return load(t)
	}
	return engine.Local[luamodule.Loaded](i).Require(t, name, i.Bundle(), i.File)
}
