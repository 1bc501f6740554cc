// Package arenaapi stands between Open77.arena, which stdlib declares, and the package host/arena, which does the
// work. Neither imports the other, so a program with another game does not link the arena.
package arenaapi

import (
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// Arena is the arena as Open77.arena uses it. The loop calls it, after stdlib has checked permissions and the gate.
type Arena interface {
	// Owner returns the resource that is running the arena, or "".
	Owner() string
	// Start runs the arena for a resource, unless it is running.
	Start(resource string)
	// Stop stops the arena if that resource is running it.
	Stop(resource string)
	// SetVelocity sets the velocity from which the next step moves the player who has an id.
	SetVelocity(id int, velocity engine.Vector)
	// SetInput sets the input of the player who has an id, from a table such as a client sends.
	SetInput(id int, input rt.Value)
	// Info returns the result of Open77.arena.info.
	Info() any
	// InSight reports whether the map leaves the line between two points free. It charges the thread.
	InSight(t *rt.Thread, from, to engine.Vector) bool

	// These are the whole Lua functions of the same names. Scripts call them at every step, so they read their
	// arguments themselves, without reflection.
	Body(t *rt.Thread) int
	Shooters(t *rt.Thread) int
	Trace(t *rt.Thread) int
	Clearance(t *rt.Thread) int
}

// Provide makes an arena that of a host.
func Provide(h *engine.Host, arena Arena) {
	*engine.Shared[Arena](h) = arena
	h.GameStatus.Kind = "arena"
	h.GameStatus.Abilities |= engine.CanArena
}

// Of returns the arena of a host, or nil if the host has another game or none.
func Of(h *engine.Host) Arena { return *engine.Shared[Arena](h) }
