package gamemodes

import (
	"math"
	"testing"

	"github.com/go-json-experiment/json"
	"go.uber.org/zap"

	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/sim"
	rt "github.com/readyroom/readyroom/runtime"
)

type object = map[string]any

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func planOf(t testing.TB, gamemode string, settings ...string) *rig.Plan {
	folder, err := new(server.Program).OpenFolder(t.TempDir(), append(settings, `resources.load=["`+gamemode+`"]`)...)
	must(t, err)
	plan, err := rig.NewPlan(folder)
	must(t, err)
	return plan
}

// game is a host on which any logged error fails the test.
type game struct {
	*rig.Rig
	t testing.TB
}

func start(t testing.TB, plan *rig.Plan, seed uint64) game {
	g := game{plan.New(), t}
	g.Recorder.Level = zap.ErrorLevel
	g.Settings.Simulation.Seed = seed
	g.Start()
	return g
}

func (g game) close() {
	g.t.Helper()
	g.Close()
	if len(g.Recorder.Entries()) > 0 {
		g.t.Fatal(g.Recorder.Entries()[0], g.Recorder.Entries()[0].Stack)
	}
}

func (g game) emit(p *sim.Player, event string, args ...any) {
	values := make([]rt.Value, len(args))
	for n, arg := range args {
		values[n] = rt.ToValue(arg)
	}
	must(g.t, p.Emit(event, values...))
}

func (g game) spawn(p *sim.Player) *sim.Player {
	g.emit(p, "open77:session:gameplayReady")
	return p
}

// lua runs code among a resource's globals, and fails the test if it raises an error.
func (g game) lua(resource, code string) {
	g.t.Helper()
	reply := g.Type("lua " + resource + " " + code + " return 'done'")
	if reply != "done" && reply != `"done"` {
		g.t.Fatal(reply)
	}
}

func (g game) command(command object) (reply object) {
	data, err := json.Marshal(command)
	must(g.t, err)
	must(g.t, json.Unmarshal(g.Control(data), &reply))
	return reply
}

func (g game) events() (events []object) {
	batch, err := controller.Of(g.Host).Log.Read(0, math.MaxInt, math.MaxInt)
	must(g.t, err)
	for _, frame := range batch.Frames {
		events = append(events, nil)
		must(g.t, json.Unmarshal(frame.Event, &events[len(events)-1]))
	}
	return events
}
