package server

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"slices"

	"github.com/readyroom/readyroom/cmd/internal/fleet"
	"github.com/readyroom/readyroom/cmd/internal/secrets"
	"github.com/readyroom/readyroom/host/database"
	"github.com/readyroom/readyroom/host/fetch"
	"github.com/readyroom/readyroom/host/gateway"
	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/routes"
)

// ServiceProblems returns what is wrong with the settings of outside services. It connects to none of them.
func (f Folder) ServiceProblems() (problems []error) {
	if address := f.Config.Database.URL; address != "" {
		problems = append(problems, database.CheckURL(address))
	}
	if address := f.Config.Controller.WebhookURL; address != "" {
		_, err := controller.Webhook(address, "", nil)
		problems = append(problems, err)
	}
	if f.Config.Fleet.URL != "" {
		problems = append(problems, fleet.CheckSettings(f.Config.Fleet))
	}
	return slices.DeleteFunc(problems, func(err error) bool { return err == nil })
}

func (s *server) openDatabase() error {
	address := cmp.Or(os.Getenv("READYROOM_DATABASE_URL"), s.Config.Database.URL)
	if address == "" {
		return nil
	}
	pool, err := database.Open(s.public, address)
	if err == nil {
		s.onClose(pool.Close)
	}
	return err
}

// openHTTP lets resources make requests and answer them, as far as the settings allow.
func (s *server) openHTTP() error {
	if len(s.Config.HTTP.AllowedHosts) > 0 {
		s.onClose(fetch.Open(s.public).Close)
	}
	if s.Config.HTTPHandlers.Listen == "" {
		return nil
	}
	listener, err := s.listen("httpHandlers.listen", s.Config.HTTPHandlers.Listen)
	if err == nil {
		s.log.Info(fmt.Sprintf("resources answer HTTP at http://%s/NAME/", listener.Addr()))
		s.serveHTTP(listener, routes.Handler(s.host))
	}
	return err
}

// openGateway adds the routes that players and health probes use.
func (s *server) openGateway() error {
	keys, err := secrets.TicketKeys(s.Dir)
	if err != nil {
		return err
	}
	for _, key := range keys {
		s.tickets.Add([]byte(key))
	}
	s.routes.Handle("GET /healthz", gateway.Health(s.public))
	if s.host.GameStatus.Outside != nil {
		// A player from here would take a seat, and have no body in the game.
		s.routes.HandleFunc("GET /play", func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "players join this server with its game's own client", http.StatusNotFound)
		})
		return nil
	}

	players := gateway.New(s.public, &s.tickets)
	s.routes.Handle("GET /play", players)
	s.onClose(func() error {
		players.Close()
		return nil
	})
	return nil
}
