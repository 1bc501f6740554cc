// Command embed is a game server that has Readyroom inside it, and gives its
// scripts a namespace of its own.
package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/logging"
	"github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib"
)

//go:embed resources
var files embed.FS

// forecast reaches Lua as { sky = ..., celsius = ... }.
type forecast struct {
	Sky     string
	Celsius int
}

// weather is a host.Module. Plain Go functions become Lua ones.
func weather(library *runtime.Library) {
	library.Set("Weather.at", func(district string) (forecast, error) {
		if district != "harbour" {
			return forecast{}, runtime.Reason("unknown_district")
		}
		return forecast{"fog", 11}, nil
	})
}

// screen is a host.Client: the game's way to one player.
type screen struct{}

func (screen) Send(frame []byte) { fmt.Printf("%s\n", frame) }
func (screen) Close()            {}

func main() {
	resources, _ := fs.Sub(files, "resources")
	h := host.New(host.Options{
		Logger:    logging.New(os.Stderr, config.Logging{Level: "warn"}),
		Resources: catalog.NewScanner(resources, nil),
		Modules:   []host.Module{stdlib.Install, weather},
	})

	// The host's loop owns its state, so the game's goroutines reach it through Do.
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		_ = h.Do(ctx, func() { h.Connect(host.Identity{Identifier: "ada", Name: "Ada"}, screen{}) })
	}()
	h.Run(ctx)
}
