package server

import (
	"fmt"

	"github.com/readyroom/readyroom/cmd/internal/linkserver"
	"github.com/readyroom/readyroom/cmd/internal/secrets"
)

// openGameLink adds the route at which a game attaches.
func (s *server) openGameLink() error {
	token, err := secrets.GameToken.Get(s.Dir)
	if err != nil {
		return err
	}
	if token == secrets.Token.Find(s.Dir) {
		const format = "%s must differ from %s, or the game could act as an operator"
		return fmt.Errorf(format, secrets.GameToken.Variable, secrets.Token.Variable)
	}

	link := linkserver.New(s.host, token)
	s.routes.Handle("GET /game", link)
	s.routes.Handle("POST /game", link)
	s.onClose(func() error {
		link.Wait()
		return nil
	})

	const advice = "waiting for a game at %s/game; its token is %s, or else in %s/%s"
	s.log.Info(fmt.Sprintf(advice, s.origin(), secrets.GameToken.Variable, secrets.DirName, secrets.GameToken.File))
	return nil
}
