package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/internal/proxy"
)

// listen opens a port. Its error says which setting to change.
func (s *server) listen(setting, address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		hint := "set " + setting + " to HOST:PORT"
		if errors.Is(err, syscall.EADDRINUSE) {
			hint = "is another server running? Stop it, or choose another port with " + setting
		}
		return nil, fmt.Errorf("%w; %s", err, strings.Replace(hint, "network.listen", "--listen", 1))
	}
	s.onClose(func() error {
		_ = listener.Close() // Its HTTP server may have closed it already.
		return nil
	})
	return listener, nil
}

func (s *server) openMainPort() (err error) {
	s.listener, err = s.listen("network.listen", s.Config.Network.Listen)
	if err != nil || !s.hasTLS() {
		return err
	}
	s.listener, err = s.withTLS(s.listener)
	return err
}

// origin returns how this machine reaches the server's main port.
func (s *server) origin() string { return s.originOf(s.listener.Addr().String()) }

// pageURL returns where operators open the web page, without the last slash.
func (s *server) pageURL() string {
	return strings.TrimSuffix(cmp.Or(s.Config.Network.PublicURL, s.origin()), "/")
}

// originOf returns how this machine reaches an address, as http://HOST:PORT.
func (f Folder) originOf(address string) string {
	if strings.Contains(address, "://") {
		return strings.TrimSuffix(address, "/")
	}
	name, port, err := net.SplitHostPort(address)
	if err == nil && (name == "" || net.ParseIP(name).IsUnspecified()) {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	if f.hasTLS() {
		return "https://" + address
	}
	return "http://" + address
}

// serveHTTP has a port served once the server has started.
func (s *server) serveHTTP(listener net.Listener, handler http.Handler) {
	errorLog, _ := zap.NewStdLogAt(s.log.Named("http"), zap.DebugLevel)
	front := proxy.NewFront(&s.Config.Network)
	web := &http.Server{
		Handler:           s.behindProxies(front, handler),
		ConnState:         s.newSocketLimit(front).follow,
		ErrorLog:          errorLog,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      15 * time.Minute, // A large backup answers this late.
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
	}
	s.work(func() { _ = web.Serve(listener) }) // It ends with its listener.
	s.onClose(func() error {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = web.Shutdown(ctx) // This lets the reply to a quit out. Close ends whatever is slower.
		return web.Close()
	})
}
