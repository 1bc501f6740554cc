package stdlib

import (
	"sync"

	"github.com/readyroom/readyroom/host/arena"
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// InstallArena is the engine.Module of Open77.arena, for a host whose Game is an arena.Arena.
func InstallArena(library *rt.Library) { library.Include(arenaLibrary()) }

var arenaLibrary = sync.OnceValue(func() *rt.Library {
	a := NewAPI(rt.NewLibrary(), readDescription(arenaTopic))
	g := a.Needing("arena")
	g.Define(startArena, "Open77.arena.start")
	g.Define(func(i *engine.Instance) { i.Effect(func() { arenaOf(i).Stop(i.Name()) }) }, "Open77.arena.stop")
	g.Define(func(t *rt.Thread, i *engine.Instance, id int, velocity engine.Vector) error {
		return withBody(t, id, func(*engine.Player) error {
			arenaOf(i).Body(id).SetVelocity(velocity)
			return nil
		})
	}, "Open77.arena.setVelocity")
	g.Define(func(i *engine.Instance, id int, input rt.Value) error {
		_, err := ownBot(i, id)
		if err == nil {
			i.Effect(func() { arenaOf(i).SetInput(arenaOf(i).Body(id), input) })
		}
		return err
	}, "Open77.arena.setInput")
	a.Define(arenaInfo, "Open77.arena.info")
	a.Define(aboutBody(bodyState), "Open77.arena.body")
	a.Define(shooters, "Open77.arena.shooters")
	a.Define(aboutBody(trace), "Open77.arena.trace")
	a.Define(aboutBody(func(t *rt.Thread, world *arena.Arena, b *arena.Body) int {
		return t.Return(rt.Float(world.Map.Reach(b.Position, arena.Direction(t.FloatArg(2), 0), t.FloatArg(3), true)))
	}), "Open77.arena.clearance")
	a.Define(func(t *rt.Thread, i *engine.Instance, from, to engine.Vector) bool {
		t.Charge(len(arenaOf(i).Map.Boxes))
		way := to.Minus(from)
		return way.Length() == 0 || arenaOf(i).Map.Reach(from, way.Times(1/way.Length()), way.Length(), false) == way.Length()
	}, "Open77.arena.inSight")
	return a.library
})

func arenaOf(i *engine.Instance) *arena.Arena { return *engine.Shared[*arena.Arena](i.Host) }

func startArena(i *engine.Instance) (ok bool, reason, owner *string) {
	world := arenaOf(i)
	if world.Owner != "" && world.Owner != i.Name() {
		return false, new(string(arena.ErrInUse)), &world.Owner
	}
	i.Effect(func() { world.Start(i.Name()) })
	return true, nil, nil
}

func arenaInfo(i *engine.Instance) any {
	return struct {
		Map                                      *arena.Map
		StepMs                                   int64
		RunSpeed, Friction, StopSpeed, EyeHeight float64
	}{arenaOf(i).Map, arena.Step.Milliseconds(), arena.RunSpeed, arena.Friction, arena.StopSpeed, arena.EyeHeight}
}

// aboutBody makes a function whose first argument is an id, and which gives nil for one without a body.
func aboutBody(tell func(t *rt.Thread, world *arena.Arena, b *arena.Body) int) rt.GoFunction {
	return func(t *rt.Thread) int {
		world := arenaOf(engine.InstanceOf(t))
		b := world.Body(int(t.IntArg(1)))
		t.Charge(32 + len(world.Map.Boxes))
		if b == nil {
			return t.Return(rt.Nil)
		}
		return tell(t, world, b)
	}
}

func millisecondsArg(t *rt.Thread, n int) (ms float64) {
	if !rt.IsNil(t.Arg(n)) {
		ms = t.FloatArg(n)
	}
	if !(ms >= 0) {
		t.ArgError(n, "must not be negative")
	}
	return min(ms, 1000)
}

func bodyState(t *rt.Thread, world *arena.Arena, b *arena.Body) int {
	return t.Return(t.ToValue(struct {
		arena.Motion
		Yaw, Pitch, Health      float64
		Alive, Grounded, Firing bool
	}{world.Past(b, milliseconds(millisecondsArg(t, 2))), b.Input.Yaw, b.Input.Pitch, b.Player.Life.Health, b.Alive(), b.Grounded, b.Firing()}))
}

func shooters(t *rt.Thread) int {
	var ids []rt.Value
	bodies := arenaOf(engine.InstanceOf(t)).Bodies()
	for _, b := range bodies {
		if b.Firing() {
			ids = append(ids, rt.Int(b.Player.ID))
		}
	}
	t.Allocate(128 + 32*len(bodies))
	return t.Return(rt.NewList(ids).Value())
}

func trace(t *rt.Thread, world *arena.Arena, b *arena.Body) int {
	t.Charge(4 * len(world.Bodies()))
	hit, distance := world.Trace(b, t.FloatArg(2), milliseconds(millisecondsArg(t, 3)))
	if hit == nil {
		return t.Return(rt.Nil, rt.Float(distance))
	}
	return t.Return(rt.Int(hit.Player.ID), rt.Float(distance))
}
