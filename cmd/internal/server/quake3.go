package server

import (
	"errors"

	"github.com/readyroom/readyroom/internal/gamelink"
)

func (s *server) openQuake3(*gamelink.Game) error {
	return errors.New("game.kind: quake3 is not built yet")
}
