package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"
)

const (
	// requestTimeout is how long one attempt at a request to NATS may take.
	requestTimeout = 3 * time.Second

	// The pause between attempts doubles from firstPause to longestPause, and varies by pauseJitter.
	firstPause   = 100 * time.Millisecond
	longestPause = 2 * time.Second
	pauseJitter  = 0.25
	// failuresBeforeWarning keeps a short outage out of the log.
	failuresBeforeWarning = 3

	// failoverTimeout is how long an organiser waits for a NATS cluster to replace a silent server.
	failoverTimeout = 30 * time.Second
	// clusterUnavailable is JetStream's error code for a cluster that has no leader.
	clusterUnavailable jetstream.ErrorCode = 10008
)

// retry repeats a step until it works or ctx ends. what names the step in the one warning that it may log.
func retry[T any](ctx context.Context, log *zap.Logger, what string, step func(context.Context) (T, error)) (T, error) {
	attempt := func() (T, error) {
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		return step(ctx)
	}

	failures := 0
	warnOnce := func(err error, _ time.Duration) {
		failures++
		if failures == failuresBeforeWarning {
			log.Warn(fmt.Sprintf("cannot %s, and will keep trying: %s", what, err))
		}
	}

	pauses := &backoff.ExponentialBackOff{
		InitialInterval:     firstPause,
		Multiplier:          2,
		MaxInterval:         longestPause,
		RandomizationFactor: pauseJitter,
	}
	noTimeLimit := backoff.WithMaxElapsedTime(0)
	return backoff.Retry(ctx, attempt, backoff.WithBackOff(pauses), backoff.WithNotify(warnOnce), noTimeLimit)
}

// outlastFailover repeats an organiser's step for as long as NATS gives no answer, up to failoverTimeout. An attempt
// that runs out of time gives the next one longer, since the step may only be large.
func outlastFailover[T any](ctx context.Context, step func(context.Context) (T, error)) (T, error) {
	limit := requestTimeout
	attempt := func() (T, error) {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		result, err := step(ctx)

		refusal, refused := errors.AsType[*jetstream.APIError](err)
		switch {
		case err == nil:
			return result, nil
		case ctx.Err() != nil:
			limit += requestTimeout
		case errors.Is(err, nats.ErrTimeout), errors.Is(err, jetstream.ErrNoStreamResponse):
		case refused && refusal.ErrorCode == clusterUnavailable:
		default:
			return result, backoff.Permanent(err)
		}
		return result, fmt.Errorf("NATS does not answer: %w", err)
	}
	pauses := backoff.WithBackOff(backoff.NewConstantBackOff(firstPause))
	return backoff.Retry(ctx, attempt, pauses, backoff.WithMaxElapsedTime(failoverTimeout))
}

// wakeup is a request for a goroutine to do its work again. Requests that come while one is waiting count as one.
type wakeup chan struct{}

func newWakeup() wakeup { return make(wakeup, 1) }

// request never blocks.
func (w wakeup) request() {
	select {
	case w <- struct{}{}:
	default:
	}
}

// sleep returns after a delay, or sooner if ctx ends or wake is ready. wake may be nil.
func sleep(ctx context.Context, delay time.Duration, wake <-chan struct{}) {
	select {
	case <-time.After(delay):
	case <-wake:
	case <-ctx.Done():
	}
}
