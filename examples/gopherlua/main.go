// Command gopherlua gives its scripts two modules that were written for gopher-lua:
// the published gopher-json, and one of its own.
package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"

	gopherjson "layeh.com/gopher-json"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/logging"
	"github.com/readyroom/readyroom/runtime/gopherlua"
	"github.com/readyroom/readyroom/stdlib"
)

//go:embed resources
var files embed.FS

// screen is a host.Client that shows what one player is sent.
type screen struct{}

func (screen) Send(frame []byte) { fmt.Println(string(frame)) }
func (screen) Close()            {}

func main() {
	resources, _ := fs.Sub(files, "resources")
	h := host.New(host.Options{
		Logger:    logging.New(os.Stderr, config.Logging{Level: "warn"}),
		Resources: catalog.NewScanner(resources, nil),
		Modules: []host.Module{
			stdlib.Install,
			gopherlua.Preload("json", gopherjson.Loader),
			gopherlua.Preload("purse", loadPurse),
		},
	})

	// One player joins, and then the server stops.
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		_ = h.Do(ctx, func() { h.Connect(host.Identity{Identifier: "ada", Name: "Ada"}, screen{}) })
	}()
	h.Run(ctx)
}
