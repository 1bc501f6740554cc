package logs

import (
	"fmt"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"golang.org/x/time/rate"
)

// Throttled logs entries that anyone on the network can cause, at a pace that cannot fill a disk: a burst, and
// then one a second. It is safe for concurrent use.
type Throttled struct {
	log     *zap.Logger
	pace    *rate.Limiter
	skipped atomic.Int64
}

// Throttle returns a Throttled that writes to a logger.
func Throttle(log *zap.Logger) *Throttled {
	const burst = 50
	return &Throttled{log: log, pace: rate.NewLimiter(rate.Every(time.Second), burst)}
}

// Info logs an entry unless there have been too many. The next one that is logged says how many were left out.
func (t *Throttled) Info(message string, fields ...zap.Field) {
	if !t.pace.Allow() {
		t.skipped.Add(1)
		return
	}
	if skipped := t.skipped.Swap(0); skipped > 0 {
		message += fmt.Sprintf(" (%d more of this kind were not logged)", skipped)
	}
	t.log.Info(message, fields...)
}
