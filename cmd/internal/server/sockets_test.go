package server

import (
	"net"
	"net/http"
	"net/netip"
	"testing"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/proxy"
)

// fakeSocket comes from an address, and notes whether it was closed.
type fakeSocket struct {
	net.Conn
	from   string
	closed bool
}

func (s *fakeSocket) RemoteAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(s.from))
}

func (s *fakeSocket) Close() error {
	s.closed = true
	return nil
}

func TestOneAddressKeepsOnlySoManySockets(t *testing.T) {
	s := &server{Folder: Folder{Config: config.Default()}, log: zap.NewNop()}
	s.Config.Network.MaximumHandshakesPerAddress = 1
	limit := s.newSocketLimit(proxy.NewFront(&s.Config.Network))
	open := func(from string) *fakeSocket {
		socket := &fakeSocket{from: from}
		limit.follow(socket, http.StateNew)
		if socket.closed {
			limit.follow(socket, http.StateClosed)
		}
		return socket
	}

	const greedy = "203.0.113.7:1"
	first := open(greedy)
	kept := 1
	for range 100 {
		if !open(greedy).closed {
			kept++
		}
		if open("127.0.0.1:1").closed {
			t.Fatal("loopback was refused")
		}
	}
	if kept != socketsPerHandshake || open("198.51.100.9:1").closed {
		t.Errorf("%d sockets were kept, or another address was refused", kept)
	}

	limit.follow(first, http.StateHijacked)
	if open(greedy).closed {
		t.Error("a socket that became a WebSocket still counts")
	}
}
