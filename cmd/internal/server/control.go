package server

import (
	"fmt"
	"time"

	"github.com/readyroom/readyroom/cmd/internal/secrets"
	"github.com/readyroom/readyroom/host/control"
	"github.com/readyroom/readyroom/internal/controller"
)

// openControl opens the controller link, and what ends the server or delivers events on its behalf.
func (s *server) openControl() error {
	s.control = control.Open(s.public)
	s.link = controller.Of(s.host)
	s.link.ExitReason = controller.ExitRejected // This is the reason until every part has opened.
	// The feeds close after the exit has been stored, so that they deliver it.
	s.onClose(func() error {
		s.link.Close()
		_ = s.host.Store.Flush() // Closing the store reports any error.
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
	return s.openWebhook()
}

func (s *server) openWebhook() error {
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

// pruneEvents drops the events that are past their retention, now and then once an hour.
func (s *server) pruneEvents() {
	hourly := time.Tick(time.Hour)
	for s.ctx.Err() == nil {
		if err := s.link.Log.Prune(s.host.Now()); err != nil && s.ctx.Err() == nil {
			s.log.Warn("cannot drop old events: " + err.Error())
		}
		select {
		case <-hourly:
		case <-s.ctx.Done():
		}
	}
}
