package arena_test

import (
	"context"
	"fmt"
	"testing/fstest"
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/arena"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib"
)

// blind is a client that ignores what it is sent.
type blind struct{}

func (blind) Send([]byte) {}
func (blind) Close()      {}

// A player runs along a corridor until a box stops them.
func Example() {
	corridor := &arena.Map{
		Width: 1000,
		Depth: 100,
		Boxes: []arena.Box{{Min: host.Vector{X: 215, Y: -50}, Max: host.Vector{X: 300, Y: 50, Z: 100}}},
	}
	resources := fstest.MapFS{
		"mode/open77.lua": {Data: []byte(`server_script "main.lua" permission "arena"`)},
		"mode/main.lua":   {Data: []byte(`Open77.arena.start()`)},
	}
	h := host.New(host.Options{
		Game:      arena.New(corridor),
		Modules:   []host.Module{stdlib.Install, stdlib.InstallArena},
		Resources: catalog.NewScanner(resources, nil),
		Clock:     &loop.VirtualClock{},
	})
	h.Start()
	defer h.Close()

	var ada *host.Player
	ctx := context.Background()
	_ = h.Do(ctx, func() { ada = h.Connect(host.Identity{Identifier: "ada", Name: "Ada"}, blind{}) })
	_ = h.Do(ctx, func() {
		ada.Receive("open77:session:gameplayReady", nil)
		ada.Receive("arena:input", []runtime.Value{runtime.ToValue(map[string]int{"forward": 1})})
	})

	h.Advance(2 * time.Second)
	fmt.Println("Ada is at x =", ada.Life.Position.X)
	// Output: Ada is at x = 200
}
