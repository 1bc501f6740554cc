package database

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/readyroom/readyroom/internal/sqldb"
)

// watch finds out whether the database is reachable: at first, after a failure, and until it is.
func (p *Pool) watch() {
	pauses := backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, Multiplier: 2, MaxInterval: 3 * time.Second}
	for {
		ctx, cancel := context.WithTimeout(p.ctx, 5*time.Second)
		err := p.db.PingContext(ctx)
		cancel()
		p.host.Post(func() { p.setState(err) })
		recheck, retry := p.recheck, (<-chan time.Time)(nil)
		if err != nil {
			recheck, retry = nil, time.After(pauses.NextBackOff())
		} else {
			pauses.Reset()
		}
		select {
		case <-recheck:
		case <-retry:
		case <-p.ctx.Done():
			return
		}
	}
}

func (p *Pool) setState(failure error) {
	switch {
	case failure != nil && !errors.Is(p.state, sqldb.ErrUnreachable):
		p.state = sqldb.ErrUnreachable
		p.log.Warn("cannot connect, and will keep trying: " + p.scrubbed(failure))
	case failure == nil && p.state != nil:
		p.state = nil
		p.reached = true
		p.log.Info("connected")
		for _, ready := range p.waiters {
			(*ready)()
		}
		p.waiters = nil
	}
}

// State implements sqldb.Backend.
func (p backend) State() error {
	if p.reached {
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
