package controller

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/readyroom/readyroom/internal/background"
)

const (
	// batchFrames and batchBytes limit what a feed sends at once.
	batchFrames = 128
	batchBytes  = 2 << 20
	// sendTimeout is how long a receiver has to acknowledge a batch.
	sendTimeout = 15 * time.Second
	// shutdownGrace is how long a server that is stopping tries to deliver what is left.
	shutdownGrace = 3 * time.Second

	// The pause after a failed delivery doubles from firstPause to longestPause. It varies by pauseJitter, so
	// that many servers do not come back to a receiver all at once.
	firstPause   = time.Second
	longestPause = 30 * time.Second
	pauseJitter  = 0.25
)

// Sender delivers a batch. If it returns nil, the whole batch counts as acknowledged.
type Sender func(ctx context.Context, batch Batch) error

// Feed delivers a log to one receiver, in order and at least once, and keeps its place across restarts.
type Feed struct {
	// Name is the key under which the feed's place is stored, and its name in the server's log and metrics.
	Name string
	// AfterClose, if it is set, is called at the end of Close.
	AfterClose func()

	events   *Log
	send     Sender
	logger   *zap.Logger
	cursor   atomic.Uint64 // It is the first seq that is not acknowledged.
	closing  chan struct{} // Close closes it.
	delivery *background.Group
}

// Feed starts a feed, which must be closed before the store.
func (l *Log) Feed(name string, send Sender, logger *zap.Logger) (*Feed, error) {
	cursor, err := l.cursorOf(name)
	if err != nil {
		return nil, err
	}

	f := &Feed{
		Name:    name,
		events:  l,
		send:    send,
		logger:  logger.Named(name),
		closing: make(chan struct{}),
		// A feed's only result is its cursor, which goes straight to the store and not through the loop.
		delivery: background.NewGroup(nil),
	}
	f.cursor.Store(cursor)
	f.delivery.Go(func(ctx context.Context) func() {
		f.run(ctx)
		return nil
	})
	return f, nil
}

// Backlog counts the stored events that are not acknowledged.
func (f *Feed) Backlog() uint64 {
	// The cursor is read first, so that it cannot have passed the end.
	cursor := f.cursor.Load()
	end, _ := f.events.Next()
	return end - cursor
}

// Close gives the events that are left one short chance to go out. The rest wait for the next start.
func (f *Feed) Close() {
	close(f.closing)
	f.delivery.Close(shutdownGrace)
	if f.AfterClose != nil {
		f.AfterClose()
	}
}

// run delivers events as they are stored. Once the feed is closing, it goes on until it is done or a send fails.
func (f *Feed) run(ctx context.Context) {
	pauses := backoff.ExponentialBackOff{
		InitialInterval:     firstPause,
		Multiplier:          2,
		MaxInterval:         longestPause,
		RandomizationFactor: pauseJitter,
	}
	lastTry := false
	for {
		var retry <-chan time.Time
		end, grown := f.events.Next()
		if f.cursor.Load() < end {
			err := f.sendBatch(ctx, end)
			if err == nil {
				pauses.Reset()
				continue
			}

			pause := pauses.NextBackOff()
			retry = time.After(pause)
			grown = nil // New events do not shorten the pause.
			f.logger.Warn(fmt.Sprintf("%d events wait on disk; the next try is in %s: %s",
				f.Backlog(), pause.Round(time.Second/10), err))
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

// sendBatch delivers the next batch, and moves the cursor past it. end is the seq after the last stored event.
func (f *Feed) sendBatch(ctx context.Context, end uint64) error {
	cursor := f.cursor.Load()
	batch, err := f.events.Read(cursor, batchFrames, batchBytes)
	if err != nil {
		return err
	}

	// The batch is empty if all of the events that were due have been pruned.
	first, next := end, end
	if frames := batch.Frames; len(frames) > 0 {
		ctx, cancel := context.WithTimeout(ctx, sendTimeout)
		defer cancel()
		if err := f.send(ctx, batch); err != nil {
			return err
		}
		first = frames[0].Seq
		next = frames[len(frames)-1].Seq + 1
	}

	if first > cursor {
		f.logger.Error(fmt.Sprintf("events %d to %d were dropped undelivered, after %d days",
			cursor, first-1, retentionDays))
	}
	f.cursor.Store(next)
	f.events.setCursor(f.Name, next)
	return nil
}
