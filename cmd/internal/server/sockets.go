package server

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"sync"

	"github.com/readyroom/readyroom/internal/logs"
	"github.com/readyroom/readyroom/internal/netaddr"
	"github.com/readyroom/readyroom/internal/proxy"
)

// socketsPerHandshake allows for a browser, which keeps up to six connections for a page beside its WebSocket.
const socketsPerHandshake = 6

// socketLimit keeps one address from using up the process's files with HTTP connections that do nothing.
// A connection counts until it closes or becomes a WebSocket, which the gateway limits.
type socketLimit struct {
	proxies  netaddr.Proxies
	quota    netaddr.Quota
	refusals *logs.Throttled
	// counted has the network of each connection that counts.
	counted sync.Map
}

func (s *server) newSocketLimit(front *proxy.Front) *socketLimit {
	limit := &socketLimit{proxies: front.Proxies, refusals: logs.Throttle(s.log)}
	limit.quota.Limit = socketsPerHandshake * s.Config.Network.MaximumHandshakesPerAddress
	return limit
}

// follow is an http.Server's ConnState.
func (l *socketLimit) follow(socket net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		l.admit(socket)
	case http.StateHijacked, http.StateClosed:
		if network, counts := l.counted.LoadAndDelete(socket); counts {
			l.quota.Release(network.(netip.Prefix))
		}
	}
}

func (l *socketLimit) admit(socket net.Conn) {
	address := socket.RemoteAddr().String()
	network, applies := l.proxies.PlayerNetwork(address)
	if !applies {
		return
	}
	l.counted.Store(socket, network)
	if !l.quota.Take(network) {
		const format = "refused a connection from %s: that address has %d open; see network.maximumHandshakesPerAddress"
		l.refusals.Info(fmt.Sprintf(format, address, l.quota.Limit), logs.Address(address))
		_ = socket.Close()
	}
}

// behindProxies returns a handler that gives next each request as its client sent it.
func (s *server) behindProxies(front *proxy.Front, next http.Handler) http.Handler {
	var advised sync.Once
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if advice := front.Advice(r); advice != "" {
			advised.Do(func() { s.log.Warn(advice) })
		}
		next.ServeHTTP(w, front.Restore(r))
	})
}
