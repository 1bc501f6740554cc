// Package gateway connects players to a host over WebSocket.
//
// A [Gateway] is an http.Handler. Serve it beside the running host, and close it after the host has closed:
//
//	players := gateway.New(h, ticket.Key(secret))
//	routes.Handle("GET /play", players)
//	routes.Handle("GET /healthz", gateway.Health(h))
//	h.Run(ctx)
//	players.Close()
//
// Each frame is a JSON list of an event's name and its arguments. A client's first frame must be
// ["session:hello", {"name": "Ada", "ticket": "..."}]. The ticket says who the player is, as the package ticket
// describes. A client without one joins as a guest, and is sent a ticket with which to come back.
//
// The host's network settings limit the size and rate of frames, and the origins of pages that may connect. A
// client that breaks a limit or stops reading is disconnected, and never delays the loop.
package gateway

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/ticket"
	"github.com/readyroom/readyroom/internal/engine"
)

const (
	// spareConnections is how many connections may be opening or closing, besides those of the players.
	spareConnections = 1024
	// shutdownGrace is how long Close gives the last frames to leave.
	shutdownGrace = time.Second
	// healthTimeout is how long the loop has to answer a probe.
	healthTimeout = 2 * time.Second
)

// Gateway is the HTTP handler that turns requests into the connections of players.
type Gateway struct {
	host    *engine.Host
	tickets ticket.Authority
	buffers bufferPool
	serving sync.WaitGroup // the goroutines of the connections

	mutex       sync.Mutex
	connections map[*connection]struct{}
	closed      bool
}

// New returns a gateway to a host. It trusts the tickets that key verifies, and signs those of guests with it.
// It panics if key is nil.
func New(h *host.Host, key ticket.Authority) *Gateway {
	if key == nil {
		panic("gateway: New needs a key, such as a ticket.Key, even if all players are guests")
	}
	return &Gateway{host: engine.Behind(h), tickets: key, connections: map[*connection]struct{}{}}
}

// ServeHTTP upgrades a request to a WebSocket. It returns at once, and the connection goes on by itself.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	settings := &g.host.Config.Network
	queueLimit := max(settings.SendQueueBytes, 2*settings.MaximumFrameBytes)
	c := &connection{gateway: g, outbox: outbox{limit: queueLimit, buffers: &g.buffers}}

	options := &websocket.AcceptOptions{OriginPatterns: settings.AllowedOrigins}
	socket, err := websocket.Accept(upgrader{ResponseWriter: w, outbox: &c.outbox}, r, options)
	if err != nil {
		return // Accept has answered the request with the reason.
	}
	c.socket = socket

	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.closed || len(g.connections) >= settings.MaximumPlayers+spareConnections {
		_ = socket.CloseNow()
		return
	}
	g.connections[c] = struct{}{}
	// A new goroutine lets the HTTP server's own end, which frees its deep stack and its buffers.
	g.serving.Go(func() {
		c.serve()
		g.forget(c)
	})
}

func (g *Gateway) forget(c *connection) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	delete(g.connections, c)
}

// Close ends the connections that remain after the host has closed, and waits for them. Their last frames get a
// second to leave.
func (g *Gateway) Close() {
	g.mutex.Lock()
	g.closed = true
	for c := range g.connections {
		_ = c.outbox.SetDeadline(time.Now().Add(shutdownGrace))
	}
	g.mutex.Unlock()
	g.serving.Wait()
}

// Health returns a handler for probes. Its status is 200 if the host's loop answers within 2 seconds, and
// otherwise 503.
func Health(h *host.Host) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), healthTimeout)
		defer cancel()
		if err := h.Do(ctx, func() {}); err != nil {
			http.Error(w, "the loop does not answer", http.StatusServiceUnavailable)
			return
		}
		_, _ = w.Write([]byte("ok\n"))
	})
}
