package server

import (
	"errors"

	"github.com/readyroom/readyroom/internal/gamelink"
)

func (s *server) openGameLink(*gamelink.Game) error {
	return errors.New("game.kind: link is not built yet")
}
