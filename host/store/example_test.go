package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/store"
	"github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib"
)

// resources has one resource, as a folder on disk would.
var resources = fstest.MapFS{
	"counter/open77.lua": {Data: []byte(`server_script "main.lua"`)},
	"counter/main.lua": {Data: []byte(`
		show("start " .. Open77.kvp.increment("starts"))`)},
}

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)

	// The second host sees what the first has stored.
	for range 2 {
		data, err := store.Open(filepath.Join(dir, "data.db"), nil)
		if err != nil {
			panic(err)
		}
		h := host.New(host.Options{
			Store:     data,
			Resources: catalog.NewScanner(resources, nil),
			Modules:   []host.Module{stdlib.Install, show},
		})
		h.Start()
		h.Close()
		if err := data.Close(); err != nil {
			panic(err)
		}
	}
	// Output:
	// start 1
	// start 2
}

// show is a module with a function by which the script prints the example's output.
func show(library *runtime.Library) {
	library.Set("show", func(line string) { fmt.Println(line) })
}
