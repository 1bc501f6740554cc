package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"time"

	"go.uber.org/zap"
)

// certificateLife is how long a certificate is used before its files are read again, for a renewal.
const certificateLife = time.Minute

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
		_ = listener.Close() // its server may have done so
		return nil
	})
	return listener, nil
}

func (s *server) openMainPort() (err error) {
	s.listener, err = s.listen("network.listen", s.Config.Network.Listen)
	if err != nil || !s.hasTLS() {
		return err
	}
	current, err := s.certificate()
	if err != nil {
		return err
	}
	var mutex sync.Mutex
	readAt := time.Now()
	s.listener = tls.NewListener(s.listener, &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		mutex.Lock()
		defer mutex.Unlock()
		if time.Since(readAt) > certificateLife {
			readAt = time.Now()
			if renewed, err := s.certificate(); err == nil {
				current = renewed
			} else {
				s.log.Warn("the old certificate stays in use: " + err.Error())
			}
		}
		return current, nil
	}})
	return nil
}

func (f Folder) hasTLS() bool {
	return f.Config.Network.TLS.Cert != "" || f.Config.Network.TLS.Key != ""
}

func (f Folder) certificate() (*tls.Certificate, error) {
	files := f.Config.Network.TLS
	if files.Cert == "" || files.Key == "" {
		return nil, errors.New("network.tls: give both cert and key")
	}
	pair, err := tls.LoadX509KeyPair(f.Path(files.Cert), f.Path(files.Key))
	if err != nil {
		return nil, fmt.Errorf("network.tls: %w", err)
	}
	return &pair, nil
}

func (s *server) origin() string { return s.originOf(s.listener.Addr().String()) }

// originOf gives how this machine reaches an address, as http://HOST:PORT.
func (f Folder) originOf(address string) string {
	if strings.Contains(address, "://") {
		return strings.TrimSuffix(address, "/")
	}
	if name, port, err := net.SplitHostPort(address); err == nil && (name == "" || net.ParseIP(name).IsUnspecified()) {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	if f.hasTLS() {
		return "https://" + address
	}
	return "http://" + address
}

func (s *server) serveHTTP(listener net.Listener, handler http.Handler) {
	errorLog, _ := zap.NewStdLogAt(s.log.Named("http"), zap.DebugLevel)
	web := &http.Server{
		Handler: handler, ErrorLog: errorLog,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: 15 * time.Minute, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 32 << 10,
	}
	s.work(func() { _ = web.Serve(listener) }) // it ends with its listener
	s.onClose(func() error {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = web.Shutdown(ctx) // lets the reply to a quit out; Close ends whatever is slower
		return web.Close()
	})
}
