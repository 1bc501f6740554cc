package controller

import (
	"context"
	"encoding/binary"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"
)

const (
	batchFrames = 128
	batchBytes  = 2 << 20
	sendTimeout = 15 * time.Second
	// farewell is how long a server that is stopping tries to deliver what is left.
	farewell = 3 * time.Second
)

// Sender delivers a batch. Without an error, all of it counts as acknowledged.
type Sender func(ctx context.Context, batch Batch) error

// Feed delivers a log to one receiver, in order and at least once, and keeps its
// place across restarts.
type Feed struct {
	Name string
	// AfterClose, if set, is called at the end of Close.
	AfterClose func()

	log     *Log
	send    Sender
	report  *zap.Logger
	cursor  atomic.Uint64 // the first seq that is not acknowledged
	closing chan struct{}
	abort   context.CancelFunc
	closed  chan struct{}
}

// Feed starts a feed, which must be closed before the store.
func (l *Log) Feed(name string, send Sender, report *zap.Logger) (*Feed, error) {
	f := &Feed{Name: name, log: l, send: send, report: report.Named(name), closing: make(chan struct{}), closed: make(chan struct{})}
	if err := l.store.Scan(cursorsBucket, name, func(key string, value []byte) bool {
		if key == name {
			f.cursor.Store(binary.BigEndian.Uint64(value))
		}
		return false
	}); err != nil {
		return nil, err
	}
	var ctx context.Context
	ctx, f.abort = context.WithCancel(context.Background())
	go f.run(ctx)
	return f, nil
}

// Backlog counts the stored events that are not acknowledged.
func (f *Feed) Backlog() uint64 {
	cursor := f.cursor.Load()
	next, _ := f.log.Next()
	return next - cursor
}

func (f *Feed) run(ctx context.Context) {
	defer close(f.closed)
	pauses := backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 2, MaxInterval: 30 * time.Second, RandomizationFactor: 0.25}
	for lastTry := false; ; {
		var retry <-chan time.Time
		next, grown := f.log.Next()
		if f.cursor.Load() < next {
			err := f.sendBatch(ctx, next)
			if err == nil {
				pauses.Reset()
				continue
			}
			pause := pauses.NextBackOff()
			retry, grown = time.After(pause), nil
			f.report.Warn(fmt.Sprintf("%d events wait on disk; the next try is in %s: %s", f.Backlog(), pause.Round(100*time.Millisecond), err))
		}
		if lastTry {
			return
		}
		select {
		case <-grown:
		case <-retry:
		case <-f.closing:
			lastTry = true
		}
	}
}

func (f *Feed) sendBatch(ctx context.Context, next uint64) error {
	cursor := f.cursor.Load()
	batch, err := f.log.Read(cursor, batchFrames, batchBytes)
	if err != nil {
		return err
	}
	first := next
	if frames := batch.Frames; len(frames) > 0 {
		ctx, cancel := context.WithTimeout(ctx, sendTimeout)
		defer cancel()
		if err := f.send(ctx, batch); err != nil {
			return err
		}
		first, next = frames[0].Seq, frames[len(frames)-1].Seq+1
	}
	if first > cursor {
		f.report.Error(fmt.Sprintf("events %d to %d were dropped undelivered, after %d days", cursor, first-1, Retention/(24*time.Hour)))
	}
	f.cursor.Store(next)
	f.log.store.PutNow(cursorsBucket, f.Name, number(next))
	return nil
}

// Close gives the events that are left one short chance to go out. The rest wait for the next start.
func (f *Feed) Close() {
	defer time.AfterFunc(farewell, f.abort).Stop()
	close(f.closing)
	<-f.closed
	f.abort()
	if f.AfterClose != nil {
		f.AfterClose()
	}
}
