package server

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"github.com/readyroom/readyroom/cmd/internal/fleet"
	"github.com/readyroom/readyroom/cmd/internal/secrets"
	"github.com/readyroom/readyroom/host/control"
	"github.com/readyroom/readyroom/internal/controller"
)

func (s *server) openControl() error {
	s.control = control.Open(s.public)
	s.link = controller.Of(s.host)
	s.link.ExitReason = controller.ExitRejected // until all has opened
	// The feeds close after the exit has been stored, so that they deliver it.
	s.onClose(func() error {
		s.link.Close()
		_ = s.host.Store.Flush() // closing the store reports it
		for _, feed := range s.feeds {
			feed.Close()
		}
		return nil
	})
	if wait := s.Config.IdleShutdownSeconds.Duration(); wait > 0 {
		s.host.WhenEmpty(wait, func() {
			s.log.Info(fmt.Sprintf("stopping, since nobody has been on for %s", wait))
			s.link.ExitReason = controller.ExitIdle
			s.quit()
		})
	}
	s.work(s.pruneEvents)
	if s.Config.Controller.WebhookURL == "" {
		return nil
	}
	token, err := secrets.WebhookToken.Get(s.Dir)
	if err != nil {
		return err
	}
	send, err := controller.Webhook(s.Config.Controller.WebhookURL, token, s.log.Named("webhook"))
	if err != nil {
		return err
	}
	feed, err := s.link.Log.Feed("webhook", send, s.log)
	if err == nil {
		s.feeds = append(s.feeds, feed)
	}
	return err
}

func (s *server) pruneEvents() {
	for hourly := time.Tick(time.Hour); s.ctx.Err() == nil; {
		if err := s.link.Log.Prune(s.host.Now()); err != nil && s.ctx.Err() == nil {
			s.log.Warn("cannot drop old events: " + err.Error())
		}
		select {
		case <-hourly:
		case <-s.ctx.Done():
		}
	}
}

func (s *server) openFleet() error {
	settings := s.Fleet()
	if settings.URL == "" {
		return nil
	}
	address := s.listener.Addr().(*net.TCPAddr)
	reachedAt := address.String()
	if name, err := os.Hostname(); err == nil && address.IP.IsUnspecified() {
		reachedAt = fmt.Sprint(name, ":", address.Port)
	}
	member, err := fleet.Join(s.host, settings, cmp.Or(settings.Address, strings.Replace(s.originOf(reachedAt), "http", "ws", 1)+"/play"))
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

// SharedTicketKey gives the fleet's key and keeps a copy for when NATS is away. If the environment has a key, it gives "".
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
