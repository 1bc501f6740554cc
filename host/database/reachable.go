package database

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/readyroom/readyroom/internal/sqldb"
)

// These pace the checks of whether the database is reachable.
const (
	pingTimeout  = 5 * time.Second
	firstPause   = 100 * time.Millisecond
	longestPause = 3 * time.Second
)

// watch tells the loop whether the database is reachable. It checks at the start and after a request has met an
// outage, and then again and again until the database answers.
func (p *Pool) watch() {
	ctx := p.requests.Context()
	pauses := backoff.ExponentialBackOff{InitialInterval: firstPause, Multiplier: 2, MaxInterval: longestPause}
	for {
		err := p.ping(ctx)
		p.host.Post(func() { p.setState(err) })

		// Only one of the two channels is set, and the other blocks for ever.
		var recheck <-chan struct{}
		var retry <-chan time.Time
		if err == nil {
			pauses.Reset()
			recheck = p.recheck
		} else {
			retry = time.After(pauses.NextBackOff())
		}
		select {
		case <-recheck:
		case <-retry:
		case <-ctx.Done():
			return
		}
	}
}

func (p *Pool) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	return p.db.PingContext(ctx)
}

// setState takes the outcome of a ping on the loop, and logs it if the state has changed.
func (p *Pool) setState(failure error) {
	switch {
	case failure != nil && !errors.Is(p.state, sqldb.ErrUnreachable):
		p.state = sqldb.ErrUnreachable
		p.log.Warn("cannot connect, and will keep trying: " + p.scrubbed(failure))
	case failure == nil && p.state != nil:
		p.state = nil
		p.everReached = true
		p.log.Info("connected")
		for _, ready := range p.waiters {
			(*ready)()
		}
		p.waiters = nil
	}
}

// State implements sqldb.Backend.
func (p backend) State() error {
	if p.everReached {
		return nil
	}
	return p.state
}

// WhenReady implements sqldb.Backend.
func (p backend) WhenReady(ready func()) (forget func()) {
	if p.state == nil {
		ready()
	} else {
		p.waiters = append(p.waiters, &ready)
	}
	return func() { ready = func() {} }
}
