package server

import (
	"github.com/readyroom/readyroom/cmd/internal/quake3"
	"github.com/readyroom/readyroom/internal/gamelink"
)

// openQuake3 has the game's dedicated server run for as long as this server does.
func (s *server) openQuake3(game *gamelink.Game) error {
	dedicated := &quake3.Server{
		Command:      s.Config.Game.Command,
		Dir:          s.Dir,
		RosterByName: s.Config.Game.RosterByName,
		Host:         s.host,
		Game:         game,
	}
	if err := dedicated.Prepare(); err != nil {
		return err
	}
	s.work(func() { dedicated.Run(s.ctx) })
	return nil
}
