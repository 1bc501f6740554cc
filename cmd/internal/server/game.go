package server

import (
	"github.com/readyroom/readyroom/cmd/internal/quake3"
	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/arena"
	"github.com/readyroom/readyroom/internal/gamelink"
	"github.com/readyroom/readyroom/internal/sim"
)

// The values of the setting game.kind.
const (
	gameArena  = "arena"
	gameNone   = "none"
	gameLink   = "link"
	gameQuake3 = "quake3"
)

// LoadGame returns a function that makes the game of one host: the program's own, or else the one that game.kind
// names. The arena's map is read now, from the file that arena.map names, or is the built-in one.
func (f Folder) LoadGame() (newGame func() host.Game, err error) {
	if f.Program.NewGame != nil {
		return f.Program.NewGame, nil
	}
	switch f.Config.Game.Kind {
	case gameNone:
		return func() host.Game { return nil }, nil
	case gameLink:
		return func() host.Game { return gamelink.New(gameLink, 0) }, nil
	case gameQuake3:
		return func() host.Game { return gamelink.New(gameQuake3, quake3.Abilities) }, nil
	}

	world := arena.DefaultMap()
	if f.Config.Arena.Map != "" {
		world, err = arena.LoadMap(f.Path(f.Config.Arena.Map))
	}
	return func() host.Game { return arena.New(world) }, err
}

// SimulatedGame describes the game that stands in for one that runs outside the process.
func (f Folder) SimulatedGame() (options sim.GameOptions) {
	options.Hello = gamelink.Hello{Name: "a simulated game", Map: "simulated"}
	options.Hello.Abilities = f.Config.Simulation.GameAbilities
	if f.Config.Game.Kind == gameQuake3 {
		options.Hello.Abilities = quake3.Abilities.Names()
		options.Hello.ShowsChat = true
		options.HidesRespawns = true
	}
	return options
}

// openGame starts the driver of a game that runs outside the process.
func (s *server) openGame() error {
	game := gamelink.Of(s.host)
	if game == nil {
		return nil
	}
	game.Tickets = &s.tickets
	switch s.Config.Game.Kind {
	case gameLink:
		return s.openGameLink()
	case gameQuake3:
		return s.openQuake3(game)
	}
	return nil
}
