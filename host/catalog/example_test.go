package catalog_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/runtime"
)

func ExampleNewScanner() {
	folder := fstest.MapFS{
		"[economy]/shop/open77.lua": {Data: []byte(`server_script "main.lua"`)},
		"[economy]/shop/main.lua":   {Data: []byte(`print("open")`)},
		"draft/main.lua":            {Data: []byte(`print("not yet")`)},
	}
	found := catalog.NewScanner(folder, nil).Scan()
	fmt.Println(found.Names())
	fmt.Println(found.Problems())
	// Output:
	// [shop]
	// [draft has Lua files, but no open77.lua makes them a resource]
}

// A host reloads the resource whose file has changed. The package watch finds such files on disk.
func ExampleScanner_Rescan() {
	folder := fstest.MapFS{
		"shop/open77.lua": {Data: []byte(`server_script "main.lua"`)},
		"shop/main.lua":   {Data: []byte(`Show("apples")`)},
	}
	showing := func(library *runtime.Library) {
		library.Set("Show", func(text string) { fmt.Println(text) })
	}
	scanner := catalog.NewScanner(folder, nil)
	h := host.New(host.Options{Resources: scanner, Modules: []host.Module{showing}, Clock: &loop.VirtualClock{}})
	h.Start()
	defer h.Close()

	folder["shop/main.lua"].Data = []byte(`Show("pears")`)
	scan := scanner.Rescan([]string{"shop/main.lua"})
	if err := h.Do(context.Background(), func() { h.Sync(scan) }); err != nil {
		fmt.Println(err)
	}
	// Output:
	// apples
	// pears
}
