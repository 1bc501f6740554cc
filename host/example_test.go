package host_test

import (
	"context"
	"fmt"
	"testing/fstest"
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib"
)

// screen is a client that prints the frames that it is sent.
type screen struct{}

func (screen) Send(frame []byte) { fmt.Printf("%s\n", frame) }
func (screen) Close()            {}

// oneResource returns a folder that has a resource with one script. A program would use os.DirFS or embed.FS.
func oneResource(script string) *catalog.Scanner {
	return catalog.NewScanner(fstest.MapFS{
		"demo/open77.lua": {Data: []byte(`server_script "main.lua" permission "players.teleport"`)},
		"demo/main.lua":   {Data: []byte(script)},
	}, nil)
}

// The host runs on a goroutine of its own, and the program hands it jobs.
func Example() {
	h := host.New(host.Options{
		Modules: []host.Module{stdlib.Install},
		Resources: oneResource(`AddEventHandler("sunrise", function(at)
			Open77.chat.broadcast("The sun rose at " .. at)
		end)`),
	})

	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		_ = h.Do(ctx, func() {
			h.Connect(host.Identity{Identifier: "ada", Name: "Ada"}, screen{})
			h.Emit("sunrise", "6:12")
		})
	}()
	h.Run(ctx)
	// Output:
	// ["session:welcome",{"playerId":1,"identifier":"ada"}]
	// ["chat:addMessage",{"type":"system","author":"server","text":"The sun rose at 6:12"}]
	// ["session:closed","server_shutdown"]
}

// On a virtual clock, a hold of half a minute times out at once.
func ExampleHost_Advance() {
	h := host.New(host.Options{
		Clock:     &loop.VirtualClock{},
		Modules:   []host.Module{stdlib.Install},
		Resources: oneResource(`Open77.ready.participate({ reason = "intro" })`),
	})
	defer h.Close()
	h.Hooks.HoldEnded.Add(func(hold host.EndedHold) { fmt.Println(hold.Reason, "lasted", hold.Lasted) })
	h.Hooks.Ready.Add(func(p *host.Player) { fmt.Println(p.Name, "is ready") })
	h.Start()

	_ = h.Do(context.Background(), func() { h.Connect(host.Identity{Identifier: "ada", Name: "Ada"}, silent{}) })
	h.Advance(time.Minute)
	// Output:
	// intro lasted 30s
	// Ada is ready
}

// board is a game that prints where the host puts each player.
type board struct{}

func (board) Attach(*host.Host)                                  {}
func (board) Left(*host.Player)                                  {}
func (board) Receive(*host.Player, string, []runtime.Value) bool { return false }
func (board) Changed(p *host.Player, reason string)              { fmt.Println(p.Name, reason, p.Life.Position) }

func ExampleGame() {
	h := host.New(host.Options{
		Clock:   &loop.VirtualClock{},
		Game:    board{},
		Modules: []host.Module{stdlib.Install},
		Resources: oneResource(`AddEventHandler("onPlayerLifeStateChanged", function(id)
			Open77.players.teleport(id, vector3(1, 2, 0))
		end)`),
	})
	defer h.Close()
	h.Start()

	_ = h.Do(context.Background(), func() {
		ada := h.Connect(host.Identity{Identifier: "ada", Name: "Ada"}, silent{})
		ada.Receive("open77:session:gameplayReady", nil)
	})
	// Output:
	// Ada incarnated {0 0 0}
	// Ada teleported {1 2 0}
}

// A bell that a resource rings while it loads is heard only if the load succeeds.
func ExampleInstance_Effect() {
	bells := func(library *runtime.Library) {
		library.Set("Bell.ring", func(i *host.Instance, name string) {
			i.Effect(func() { fmt.Println(i.Name(), "rings", name) })
		})
	}
	for _, script := range []string{`Bell.ring("first") error("broken")`, `Bell.ring("second")`} {
		h := host.New(host.Options{Modules: []host.Module{bells}, Resources: oneResource(script)})
		h.Start()
		h.Close()
	}
	// Output: demo rings second
}
