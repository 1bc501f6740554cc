package fleet

import (
	"context"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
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

// sleep returns after a delay, or sooner if ctx ends or wake is closed. wake may be nil.
func sleep(ctx context.Context, delay time.Duration, wake <-chan struct{}) {
	select {
	case <-time.After(delay):
	case <-wake:
	case <-ctx.Done():
	}
}
