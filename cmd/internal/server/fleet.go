package server

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/readyroom/readyroom/cmd/internal/fleet"
	"github.com/readyroom/readyroom/cmd/internal/matchmode"
	"github.com/readyroom/readyroom/cmd/internal/secrets"
)

// openFleet makes the server a member of its fleet, if it has one.
func (s *server) openFleet() error {
	settings := s.Fleet()
	if settings.URL == "" {
		return nil
	}
	member, err := fleet.Join(s.host, matchmode.Gamemode{}, settings, cmp.Or(settings.Address, s.playURL()))
	if err != nil {
		return err
	}
	s.feeds = append(s.feeds, member.Feed)
	s.work(func() {
		member.Run(s.ctx, func(ctx context.Context, f *fleet.Fleet) error {
			key, err := s.SharedTicketKey(ctx, f)
			if key != "" {
				s.tickets.Add([]byte(key))
			}
			return err
		})
	})
	return nil
}

// playURL returns where a player on another machine is likely to reach the server.
func (s *server) playURL() string {
	if public := s.Config.Network.PublicURL; public != "" {
		return webSocketURL(public, "/play")
	}
	address := s.listener.Addr().(*net.TCPAddr)
	reachedAt := address.String()
	if name, err := os.Hostname(); err == nil && address.IP.IsUnspecified() {
		reachedAt = fmt.Sprint(name, ":", address.Port)
	}
	return webSocketURL(s.originOf(reachedAt), "/play")
}

// webSocketURL returns the URL of a route for WebSocket clients, given the server's own in HTTP.
func webSocketURL(server, route string) string {
	return "ws" + strings.TrimSuffix(server[len("http"):], "/") + route
}

// SharedTicketKey returns the key that a fleet signs tickets with, and keeps a copy for when NATS is away.
// It returns "" if the environment has a key, which then counts instead.
func (f Folder) SharedTicketKey(ctx context.Context, from *fleet.Fleet) (string, error) {
	if secrets.TicketKey.FromEnvironment() != "" {
		return "", nil
	}
	key, err := from.TicketKey(ctx)
	if err != nil {
		return "", err
	}
	return key, secrets.FleetTicketKey.Set(f.Dir, key)
}
