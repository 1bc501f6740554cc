package server

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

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

	// The ring has the saved signing key already, which it must get again after the older keys.
	saved, err := s.savedFleetKeys()
	if err != nil {
		return err
	}
	var inUse fleet.TicketKeys
	use := func(keys fleet.TicketKeys) {
		if keys.Signing == "" || keys.Equal(inUse) {
			return
		}
		for _, key := range keys.Accepted {
			s.tickets.Add([]byte(key))
		}
		s.tickets.Add([]byte(keys.Signing))
		inUse = keys
	}
	use(saved)

	shareKeys := func(ctx context.Context, f *fleet.Fleet) error {
		keys, err := s.ShareTicketKeys(ctx, f)
		use(keys)
		return err
	}
	s.work(func() { member.Run(s.ctx, shareKeys) })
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

// fleetKeysNote is the content of secrets.FleetAcceptedKeys.
type fleetKeysNote struct {
	// Fleet is the fleet.Identity of the fleet whose keys the folder has.
	Fleet    string   `json:"fleet"`
	Accepted []string `json:"accepted"`
}

// savedFleetKeys returns the folder's copy of its fleet's ticket keys. It returns none if the copy is from another
// fleet, or if the environment has a key, which then counts instead.
func (f Folder) savedFleetKeys() (fleet.TicketKeys, error) {
	identity := fleet.Identity(f.Fleet())
	note := fleetKeysNote{Fleet: identity}
	if saved := secrets.FleetAcceptedKeys.Find(f.Dir); saved != "" {
		if json.Unmarshal([]byte(saved), &note) != nil { // The error is left out, since it could quote a key.
			path := filepath.Join(f.Dir, secrets.DirName, secrets.FleetAcceptedKeys.File)
			return fleet.TicketKeys{}, fmt.Errorf("%s is damaged; delete it to have the keys read from NATS", path)
		}
	}
	if note.Fleet != identity || secrets.TicketKey.FromEnvironment() != "" {
		return fleet.TicketKeys{}, nil
	}
	return fleet.TicketKeys{Signing: secrets.FleetTicketKey.Find(f.Dir), Accepted: note.Accepted}, nil
}

// ShareTicketKeys gives a fleet any of its ticket keys that NATS has lost, and returns all of the fleet's keys. It
// keeps a copy of them in the folder. It returns no keys if the environment has a key, which then counts instead.
func (f Folder) ShareTicketKeys(ctx context.Context, with *fleet.Fleet) (fleet.TicketKeys, error) {
	saved, err := f.savedFleetKeys()
	if err != nil || secrets.TicketKey.FromEnvironment() != "" {
		return saved, err
	}
	keys, err := with.ShareTicketKeys(ctx, saved)
	if err != nil {
		return fleet.TicketKeys{}, err
	}

	// The signing key is written first, so that a crash never leaves another fleet's key under this fleet's name.
	if err := secrets.FleetTicketKey.Set(f.Dir, keys.Signing); err != nil {
		return keys, err
	}
	note, err := json.Marshal(fleetKeysNote{Fleet: fleet.Identity(f.Fleet()), Accepted: keys.Accepted})
	if err != nil {
		return keys, err
	}
	return keys, secrets.FleetAcceptedKeys.Set(f.Dir, string(note))
}
