package stdlib

import (
	"sync"

	"github.com/readyroom/readyroom/internal/arenaapi"
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	errArenaInUse = rt.Reason("arena_in_use")
	errNoArena    = engine.ErrUnsupported
)

// InstallArena is the module that gives resources Open77.arena, for a host whose Game comes from arena.New. On a
// host with another game or none, each of its functions returns `nil, "unsupported_by_game"`.
func InstallArena(library *rt.Library) { library.Include(arenaLibrary()) }

var arenaLibrary = sync.OnceValue(func() *rt.Library {
	library := rt.NewLibrary()
	a := NewAPI(library, readDescription(arenaTopic))
	a.Define(needingArena(arenaInfo), "Open77.arena.info")
	a.Define(needingArena(inArenaSight), "Open77.arena.inSight")
	a.Define(forwardToArena(arenaapi.Arena.Body), "Open77.arena.body")
	a.Define(forwardToArena(arenaapi.Arena.Shooters), "Open77.arena.shooters")
	a.Define(forwardToArena(arenaapi.Arena.Trace), "Open77.arena.trace")
	a.Define(forwardToArena(arenaapi.Arena.Clearance), "Open77.arena.clearance")

	running := a.Needing("arena")
	running.Define(needingArena(startArena), "Open77.arena.start")
	running.Define(needingArena(stopArena), "Open77.arena.stop")
	running.Define(needingArena(setArenaVelocity), "Open77.arena.setVelocity")
	running.Define(needingArena(setArenaInput), "Open77.arena.setInput")
	return library
})

// forwardToArena returns a Lua function that hands each call to the host's arena, and fails if there is none.
func forwardToArena(call func(arenaapi.Arena, *rt.Thread) int) rt.GoFunction {
	return func(t *rt.Thread) int {
		arena := arenaapi.Of(engine.InstanceOf(t).Host)
		if arena == nil {
			return t.Fail(rt.Nil, errNoArena)
		}
		return call(arena, t)
	}
}

// needingArena binds a plain Go function, which is then called only on a host that has an arena.
func needingArena(fn any) rt.GoFunction {
	call := rt.Bind(fn)
	return forwardToArena(func(_ arenaapi.Arena, t *rt.Thread) int { return call(t) })
}

func arenaInfo(i *engine.Instance) any { return arenaapi.Of(i.Host).Info() }

func inArenaSight(t *rt.Thread, i *engine.Instance, from, to engine.Vector) bool {
	return arenaapi.Of(i.Host).InSight(t, from, to)
}

func startArena(i *engine.Instance) (ok bool, reason, owner *string) {
	arena := arenaapi.Of(i.Host)
	if current := arena.Owner(); current != "" && current != i.Name() {
		return false, new(string(errArenaInUse)), &current
	}
	i.Effect(func() { arena.Start(i.Name()) })
	return true, nil, nil
}

func stopArena(i *engine.Instance) {
	i.Effect(func() { arenaapi.Of(i.Host).Stop(i.Name()) })
}

func setArenaVelocity(t *rt.Thread, i *engine.Instance, id int, velocity engine.Vector) error {
	return withBody(t, id, func(*engine.Player) error {
		arenaapi.Of(i.Host).SetVelocity(id, velocity)
		return nil
	})
}

func setArenaInput(i *engine.Instance, id int, input rt.Value) error {
	if _, err := ownBot(i, id); err != nil {
		return err
	}
	i.Effect(func() { arenaapi.Of(i.Host).SetInput(id, input) })
	return nil
}
