package stdlib

import (
	"time"

	"github.com/readyroom/readyroom/internal/engine"
)

func defineTime(a API) {
	a.Define(func(i *engine.Instance) int64 { return i.Host.Uptime().Milliseconds() }, "GetGameTimer")
	a.Define(func(i *engine.Instance) float64 { return i.Host.Uptime().Seconds() }, "Open77.time.monotonic")
	a.Define(func(i *engine.Instance) float64 { return float64(i.Host.Now().UnixMilli()) / 1000 }, "Open77.time.unix", "GetUnixTime")
	a.Define(func(i *engine.Instance) string { return timestamp(i.Host.Now()) }, "Open77.time.utc", "GetUtcTimestamp")
}

func timestamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }

func milliseconds(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }
