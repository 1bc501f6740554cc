package gateway

import (
	"context"
	"slices"
	"sync/atomic"
	"time"
)

const (
	pingInterval = 500 * time.Millisecond
	pingTimeout  = 5 * time.Second
	pingSamples  = 5
)

// pinger measures a connection's delay with WebSocket pings, for as long as someone asks.
type pinger struct {
	asked, running atomic.Bool
	median         atomic.Int64
}

// RoundTrip implements engine.RoundTripper.
func (c *connection) RoundTrip() time.Duration {
	c.pinger.asked.Store(true)
	if c.pinger.running.CompareAndSwap(false, true) {
		go c.measure()
	}
	return time.Duration(c.pinger.median.Load())
}

func (c *connection) measure() {
	defer c.pinger.running.Store(false)
	var samples []time.Duration
	for c.pinger.asked.Swap(false) {
		ctx, cancel := context.WithTimeout(context.Background(), pingTimeout)
		start := time.Now()
		err := c.socket.Ping(ctx)
		cancel()
		if err == nil {
			samples = append(samples[max(len(samples)+1-pingSamples, 0):], time.Since(start))
			c.pinger.median.Store(int64(slices.Sorted(slices.Values(samples))[len(samples)/2]))
		}
		<-time.After(pingInterval)
	}
}
