// Package gamelink is the host's side of a game that runs outside the process.
//
// The game sends a [Report] for what has happened there, and the host sends an [Order] for what it wants. This
// package has the meaning of those messages, and knows nothing of how they travel. A driver carries them: over the
// network, to a child process, or to a simulated game in a test.
//
// A driver opens a [Session] when the game says hello, and closes it when the game is gone. A session starts with
// no players, so after a restart of either side the game reports everyone who is on as joining. Everything here
// belongs to the host's loop.
package gamelink

import (
	"fmt"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/ticket"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/text"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// maxNameLength limits the names of games, maps and causes, in characters.
const maxNameLength = 64

// Game is the host.Game of a host whose game is outside the process.
type Game struct {
	// Tickets verifies the tickets that players show. While it is nil, every ticket is refused.
	Tickets ticket.Authority

	kind      string
	abilities engine.Abilities
	host      *engine.Host
	session   *Session
}

// New returns the game for a value of the setting game.kind. The abilities are those that it is known to have
// before it says hello, so that scripts can ask as they load.
func New(kind string, abilities engine.Abilities) *Game {
	return &Game{kind: kind, abilities: abilities}
}

// Of returns the Game of a host, or nil if the host keeps its bodies itself.
func Of(h *engine.Host) *Game {
	game, _ := h.GameStatus.Outside.(*Game)
	return game
}

// Attach implements host.Game.
func (g *Game) Attach(public *host.Host) {
	g.host = engine.Behind(public)
	g.host.GameStatus = engine.GameStatus{Kind: g.kind, Abilities: g.abilities, Outside: g}
	g.host.Hooks.Joined.Add(forVisit((*visit).admitted))
	g.host.Hooks.Ready.Add(forVisit((*visit).released))
}

// forVisit returns a function that passes over players who did not come from the game, such as simulated ones.
func forVisit(act func(*visit)) func(*engine.Player) {
	return func(p *engine.Player) {
		if v, isOfTheGame := p.Client().(*visit); isOfTheGame {
			v.player = p
			act(v)
		}
	}
}

// Changed implements host.Game.
func (g *Game) Changed(p *host.Player, _ string) {
	forVisit((*visit).updateFrozen)((*engine.Player)(p))
}

// Receive implements host.Game.
func (*Game) Receive(*host.Player, string, []rt.Value) bool { return false }

// Left implements host.Game.
func (*Game) Left(*host.Player) {}

// Order implements engine.Outside, for the orders that are about no player.
func (g *Game) Order(order engine.Order) error {
	if g.session == nil {
		return engine.ErrNotAttached
	}
	return g.session.order("", order)
}

// Open starts a session, and ends any earlier one. deliver is given the orders of each turn of the loop. It takes
// over the slice, and must neither block nor call back into the session.
func (g *Game) Open(hello Hello, deliver func([]Order)) (*Session, error) {
	abilities, err := engine.ParseAbilities(hello.Abilities, engine.OutsideAbilities)
	if err != nil {
		return nil, fmt.Errorf("abilities: %w", err)
	}
	if g.session != nil {
		g.session.Close("game_restarted")
	}

	g.session = newSession(g, hello.ShowsChat, deliver)
	status := &g.host.GameStatus
	status.Name = text.Clean(hello.Name, maxNameLength)
	status.Map = text.Clean(hello.Map, maxNameLength)
	status.Abilities = abilities
	status.Attached = true
	g.host.Log.Info(fmt.Sprintf("the game %q has attached", status.Name))
	g.host.Emit(wire.GameAttached, status.Name)
	return g.session, nil
}
