package stdlib_test

import (
	"fmt"
	"testing/fstest"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib"
)

// signDescription declares the functions for editors and for the command check. A real program would keep it
// in a Lua file, and embed that.
const signDescription = `---@meta
Sign = {}

---Shows a line on the sign in the town square.
---@param line string
---@return boolean ok
---@return string? reason
function Sign.show(line) end

---Takes the sign down.
---@return boolean ok
---@return string? reason
function Sign.remove() end
`

func showOnSign(caller *host.Instance, line string) error {
	fmt.Printf("%s shows: %s\n", caller.Name(), line)
	return nil
}

func removeSign(caller *host.Instance) error {
	fmt.Printf("%s takes the sign down\n", caller.Name())
	return nil
}

// A module adds a namespace in which one function needs a permission. The resource has not declared that
// permission, so the function does not run.
func ExampleNewAPI() {
	sign := func(library *runtime.Library) {
		api := stdlib.NewAPI(library, signDescription)
		api.Define(showOnSign, "Sign.show")
		api.Needing("sign.remove").Define(removeSign, "Sign.remove")
	}

	resources := fstest.MapFS{
		"mayor/open77.lua": {Data: []byte(`server_script "main.lua"`)},
		"mayor/main.lua": {Data: []byte(`
			Sign.show("Welcome!")
			local ok, reason = Sign.remove()
			Sign.show(tostring(ok) .. ", " .. reason)`)},
	}
	h := host.New(host.Options{
		Modules:   []host.Module{stdlib.Install, sign},
		Resources: catalog.NewScanner(resources, nil),
		Clock:     &loop.VirtualClock{},
	})
	defer h.Close()
	h.Start()

	// Output:
	// mayor shows: Welcome!
	// mayor shows: false, permission_denied:sign.remove
}
