// Package gateway connects players to a host over WebSocket.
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

// spareConnections is how many may be saying hello or goodbye beside the players.
const spareConnections = 1024

// Gateway is the handler of /play.
type Gateway struct {
	host    *engine.Host
	key     ticket.Authority
	buffers bufferPool

	mutex       sync.Mutex
	connections map[*connection]struct{}
	closed      bool
	ended       sync.WaitGroup
}

// New makes a gateway that trusts tickets signed with key.
func New(h *host.Host, key ticket.Authority) *Gateway {
	return &Gateway{host: engine.Behind(h), key: key, connections: map[*connection]struct{}{}}
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	settings := &g.host.Config.Network
	limit := max(settings.SendQueueBytes, 2*settings.MaximumFrameBytes)
	c := &connection{gateway: g, outbox: outbox{limit: limit, buffers: &g.buffers}}
	socket, err := websocket.Accept(upgrader{w, &c.outbox}, r, &websocket.AcceptOptions{OriginPatterns: settings.AllowedOrigins})
	if err != nil {
		return // Accept has answered, and says why
	}
	c.socket = socket
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.closed || len(g.connections) >= settings.MaximumPlayers+spareConnections {
		_ = socket.CloseNow()
		return
	}
	g.connections[c] = struct{}{}
	// A goroutine of its own lets the HTTP server's, with its deep stack and buffers, go.
	g.ended.Go(func() {
		c.serve()
		g.mutex.Lock()
		defer g.mutex.Unlock()
		delete(g.connections, c)
	})
}

// Close ends the connections that remain after the host has closed, giving
// their last frames a moment to leave.
func (g *Gateway) Close() {
	g.mutex.Lock()
	g.closed = true
	for c := range g.connections {
		_ = c.outbox.SetDeadline(time.Now().Add(time.Second))
	}
	g.mutex.Unlock()
	g.ended.Wait()
}

// healthTimeout is how long the loop has to answer a probe.
const healthTimeout = 2 * time.Second

// Health is the handler of /healthz: 200 only if the loop answers in time.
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
