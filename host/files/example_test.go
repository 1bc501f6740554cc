package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/files"
	"github.com/readyroom/readyroom/stdlib"
)

// resources has one resource, as a folder on disk would.
var resources = fstest.MapFS{
	"diary/open77.lua": {Data: []byte(`server_script "main.lua" permissions { "filesystem.write" }`)},
	"diary/main.lua": {Data: []byte(`
		assert(Open77.io.write("today.txt", "It rained."))`)},
}

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)

	h := host.New(host.Options{
		Resources: catalog.NewScanner(resources, nil),
		Modules:   []host.Module{stdlib.Install},
	})
	host.Provide[files.Locator](h, func(bundle *catalog.Bundle) (string, error) {
		own := filepath.Join(dir, bundle.Name)
		return own, os.MkdirAll(own, 0o755)
	})
	h.Start()
	h.Close()

	text, err := os.ReadFile(filepath.Join(dir, "diary", "data", "today.txt"))
	fmt.Println(string(text), err)
	// Output:
	// It rained. <nil>
}
