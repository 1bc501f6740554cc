package host

import (
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/runtime"
)

// Game is the world that the players are in. It hears of what scripts do to a player's body, keeps the body's
// position up to date, and reports hits and deaths through the methods of [Player]. One Game serves one host.
// The loop calls it, so its methods must never block.
type Game interface {
	// Attach is called first, by New. The game may add hooks here, and keep the host for its own jobs.
	Attach(h *Host)
	// Changed says that the host has changed a player's Life. The reason is "incarnated" when the player gets
	// a body, then "teleported", "turned", "killed", "revived" or "respawned", and "changed" for its flags.
	Changed(p *Player, reason string)
	// Receive is offered each event from a client that is not the host's own. It reports true to take the
	// event for itself, so that no resource gets it.
	Receive(p *Player, event string, args []runtime.Value) bool
	// Left says that a player has gone.
	Left(p *Player)
}

// gameAdapter lets the engine call a Game.
type gameAdapter struct{ game Game }

func (a gameAdapter) Changed(p *engine.Player, reason string) { a.game.Changed((*Player)(p), reason) }

func (a gameAdapter) Receive(p *engine.Player, event string, args []runtime.Value) bool {
	return a.game.Receive((*Player)(p), event, args)
}

func (a gameAdapter) Left(p *engine.Player) { a.game.Left((*Player)(p)) }

// Life is a player's body. A [Game] keeps these fields up to date, so that scripts can read them:
//
//	Position, Velocity Vector
//	Heading            float64 // in degrees
//
// These fields change only through scripts and the methods of [Player]. A Game reads them, and honours the last
// three:
//
//	Phase                    string // "alive" or "dead"
//	Health, MaxHealth, Armor float64
//	Frozen, Hidden, Ghosted  bool // cannot move; cannot be seen; shots pass through
type Life = engine.Life

// Vector is a place or a direction, with the float64 fields X, Y and Z. Z points up. As the parameter of a Go
// function it takes a Lua vector, or a table with x, y and z. Its methods are Plus, Minus, Times, Dot and Length.
type Vector = engine.Vector

// Placement says where to put a player. What is nil stays as it is. Its fields are:
//
//	Position *Vector
//	Heading  *float64
//	Bucket   *int
type Placement = engine.Placement

// Death says how a player died, for the events that tell scripts of it. Its main fields are:
//
//	Killer        int // the id of a player, or 0 for nobody
//	Cause, Weapon string
type Death = engine.Death
