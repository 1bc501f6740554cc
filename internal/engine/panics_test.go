package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/internal/eventloop"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib"
)

func explode() { panic("a bug") }

func TestAPanicInABindingIsLoggedWithGosStack(t *testing.T) {
	module := func(library *rt.Library) { library.Set("explode", explode) }
	h := enginetest.Setup{Modules: []engine.Module{stdlib.Install, module}}.Start(t, enginetest.Files{
		"a": `for _ = 1, 2 do print(pcall(explode)) end`,
	})
	hosttest.ExpectLines(t, h.Logged()[:3],
		"ERR [a] a/main.lua:1: a Go function panicked: a bug\n...engine_test.explode...panics_test.go...",
		"INF [a] false...internal error: a bug",
		"INF [a] false...internal error: a bug")
}

type silentClient struct{}

func (silentClient) Send([]byte) {}
func (silentClient) Close()      {}

// explodingGame panics at any event of a client.
type explodingGame struct{ engine.Game }

func (explodingGame) Receive(*engine.Player, string, []rt.Value) bool {
	explode()
	return true
}

func TestAPanicOnTheLoopLeadsToACleanStop(t *testing.T) {
	join := func(h *engine.Host) *engine.Player {
		return h.Connect(engine.Identity{Identifier: "ada", Name: "ada"}, silentClient{})
	}
	for name, job := range map[string]func(h *engine.Host){
		"a job":           func(*engine.Host) { explode() },
		"a deferred step": func(h *engine.Host) { h.Defer(explode) },
		"a timer":         func(h *engine.Host) { h.Loop.Set(&eventloop.Timer{Fire: explode}, 0) },
		"a game": func(h *engine.Host) {
			h.Game = explodingGame{h.Game}
			join(h).Receive("shoot", nil)
		},
		"hooks, also those of the shutdown": func(h *engine.Host) {
			h.Hooks.Joined.Add(func(*engine.Player) { explode() })
			h.Hooks.Left.Add(func(*engine.Player) { explode() })
			h.Hooks.Stopped.Add(func(*engine.Instance) { explode() })
			join(h)
		},
	} {
		t.Run(name, func(t *testing.T) {
			resources := fstest.MapFS{}
			for _, name := range []string{"a", "b"} {
				resources[name+"/open77.lua"] = &fstest.MapFile{Data: []byte(`server_script "main.lua"`)}
				resources[name+"/main.lua"] = &fstest.MapFile{Data: []byte(`
				AddEventHandler("onResourceStop", function(name)
					if name == GetCurrentResourceName() then print("saved") end
				end)`)}
			}
			core, logs := observer.New(zap.InfoLevel)
			h := engine.New(engine.Options{
				Logger:    zap.New(core),
				Resources: catalog.NewScanner(resources, nil),
				Modules:   []engine.Module{stdlib.Install},
			})
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			h.Post(func() { job(h) })
			h.Run(ctx)

			if _, panicked := errors.AsType[*eventloop.PanicError](h.Loop.Err()); !panicked || ctx.Err() != nil {
				t.Fatalf("the loop ended with %v, and its context with %v", h.Loop.Err(), ctx.Err())
			}
			reports := logs.FilterMessageSnippet("a Go panic stopped the server: a bug").All()
			if len(reports) == 0 || !strings.Contains(reports[0].Stack, "engine_test.explode") {
				t.Errorf("the panic was logged as %v", reports)
			}
			if saved := logs.FilterMessage("saved").Len(); saved != 2 {
				t.Errorf("%d of 2 stop handlers ran", saved)
			}
		})
	}
}
