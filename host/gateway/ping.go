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
	// pingSamples is how many of the latest pings make the median.
	pingSamples = 5
)

// pinger measures a connection's delay with WebSocket pings, for as long as someone asks.
type pinger struct {
	asked   atomic.Bool  // RoundTrip has been called since the last ping.
	running atomic.Bool  // The goroutine of measure is running.
	median  atomic.Int64 // in nanoseconds, and 0 until a ping has been answered
}

// RoundTrip implements engine.RoundTripper.
func (c *connection) RoundTrip() time.Duration {
	c.pinger.asked.Store(true)
	if c.pinger.running.CompareAndSwap(false, true) {
		go c.measure()
	}
	return time.Duration(c.pinger.median.Load())
}

// measure pings the client until an interval passes in which nobody has asked.
func (c *connection) measure() {
	defer c.pinger.running.Store(false)
	var samples []time.Duration
	for c.pinger.asked.Swap(false) {
		ctx, cancel := context.WithTimeout(context.Background(), pingTimeout)
		start := time.Now()
		err := c.socket.Ping(ctx)
		cancel()

		if err == nil {
			samples = append(samples, time.Since(start))
			if len(samples) > pingSamples {
				samples = samples[1:]
			}
			sorted := slices.Sorted(slices.Values(samples))
			c.pinger.median.Store(int64(sorted[len(sorted)/2]))
		}
		<-time.After(pingInterval)
	}
}
