package engine

import (
	rt "github.com/readyroom/readyroom/runtime"
)

// Game is the world that the players are in. The loop calls it.
type Game interface {
	// Changed says that the host gave a player a body, moved it, or ended or
	// renewed its life. The reason is that of the client's player:life event.
	Changed(p *Player, reason string)
	// Receive may take an event from a client for itself, by reporting true.
	Receive(p *Player, event string, args []rt.Value) bool
	// Left says that a player has gone.
	Left(p *Player)
}

// noGame is a world in which players stay where they are put.
type noGame struct{}

func (noGame) Changed(*Player, string) {}

func (noGame) Receive(*Player, string, []rt.Value) bool { return false }

func (noGame) Left(*Player) {}
