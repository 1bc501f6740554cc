// Package server wires a host to its folder, its port and its console.
package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/gateway"
	"github.com/readyroom/readyroom/host/logging"
	"github.com/readyroom/readyroom/host/manifest"
	"github.com/readyroom/readyroom/host/secrets"
	"github.com/readyroom/readyroom/host/watch"
	"github.com/readyroom/readyroom/stdlib"
)

// server is one run of a folder.
type server struct {
	Folder
	ctx     context.Context
	quit    func()
	private string // the folder of stored data
	log     *zap.Logger
	host    *host.Host
	console *console.Console
	routes  *http.ServeMux

	workers  sync.WaitGroup
	starters []func()
	closers  []func() error // run last to first, after the host has closed
}

// Run serves a folder until ctx ends or an operator quits.
func Run(ctx context.Context, folder Folder) (err error) {
	s := &server{Folder: folder, routes: http.NewServeMux()}
	s.ctx, s.quit = context.WithCancel(ctx)
	defer func() { err = errors.Join(err, s.close()) }()
	listener, err := s.listen("network.listen", s.Config.Network.Listen)
	if err != nil {
		return err
	}
	if s.private, err = secrets.Dir(s.Dir); err != nil {
		return err
	}
	logOutput, serveConsole := s.openConsole()
	s.log = logging.New(logOutput, s.Config.Logging)
	if s.Config.Simulation.Seed == 0 {
		s.Config.Simulation.Seed = rand.Uint64()
	}
	game, err := s.Game()
	if err != nil {
		return err
	}
	s.host = host.New(host.Options{
		Config: &s.Config, Logger: s.log, Resources: s.Scanner(), Modules: []host.Module{stdlib.Install}, Game: game,
	})
	s.console = console.New(s.host, s.quit)
	for _, open := range []func() error{
		s.openStorage, s.openAccess, s.openControl, s.openDatabase, s.openHTTP, s.openGateway,
		s.openOperators, s.openPage, s.openFleet, s.watchResources,
	} {
		if err := open(); err != nil {
			return err
		}
	}

	s.host.Start()
	s.adviseIfEmpty()
	for _, begin := range s.starters {
		begin()
	}
	s.serveHTTP(listener, s.routes)
	s.log.Info(fmt.Sprintf("listening on %s; players connect to ws://%[1]s/play", listener.Addr()))
	go serveConsole() // never waited for, since nothing interrupts a read of stdin
	s.host.Serve(s.ctx)
	return nil
}

// onStart runs begin once the resources have started, just before the loop serves.
func (s *server) onStart(begin func()) { s.starters = append(s.starters, begin) }

func (s *server) onClose(closer func() error) { s.closers = append(s.closers, closer) }

func (s *server) close() (err error) {
	s.quit()
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	s.workers.Wait()
	return err
}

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

func (s *server) serveHTTP(listener net.Listener, handler http.Handler) {
	errorLog, _ := zap.NewStdLogAt(s.log.Named("http"), zap.DebugLevel)
	web := &http.Server{
		Handler: handler, ErrorLog: errorLog,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 32 << 10,
	}
	s.workers.Go(func() { _ = web.Serve(listener) }) // it ends with its listener
	s.onClose(func() error {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = web.Shutdown(ctx) // lets the reply to a quit out; Close ends whatever is slower
		return web.Close()
	})
}

func (s *server) openConsole() (logOutput io.Writer, serve func()) {
	if !console.HasTerminal() {
		return os.Stderr, func() { s.console.ServePipe(s.ctx, os.Stdin, os.Stdout) }
	}
	terminal := console.OpenTerminal(filepath.Join(s.private, "history"))
	s.onClose(terminal.Close)
	return terminal.Above(os.Stderr), func() { terminal.Serve(s.ctx, s.console) }
}

func (s *server) openGateway() error {
	key, err := secrets.TicketKey.Get(s.Dir)
	if err != nil {
		return err
	}
	players := gateway.New(s.host, []byte(key))
	s.routes.Handle("GET /play", players)
	s.routes.Handle("GET /healthz", gateway.Health(s.host))
	s.onClose(func() error {
		players.Close()
		return nil
	})
	return nil
}

func (s *server) watchResources() error {
	if !s.Config.Resources.Watch {
		return nil
	}
	quiet := time.Duration(s.Config.Resources.WatchIntervalMilliseconds) * time.Millisecond
	watcher, err := watch.New(s.Root(), quiet, func(err error) { s.log.Warn("hot reload may miss saves: " + err.Error()) })
	if err != nil {
		return fmt.Errorf("cannot watch %s (resources.watch=false runs without hot reload): %w", s.Root(), err)
	}
	s.workers.Go(func() {
		watcher.Run(s.ctx, func(paths []string) {
			scan := s.host.Scanner.Rescan(paths)
			s.host.Post(func() { s.host.Sync(scan) })
		})
	})
	return nil
}

func (s *server) adviseIfEmpty() {
	if len(s.host.Instances()) > 0 || slices.ContainsFunc(s.host.Resources(), func(r *host.Resource) bool { return !r.Bundle.BuiltIn }) {
		return
	}
	example := filepath.Join(s.Root(), "hello")
	s.log.Warn(fmt.Sprintf(`no resources in %s. To make one, save the line server_script "main.lua" as %s, and your Lua as main.lua beside it; it starts at once`,
		s.Root(), filepath.Join(example, manifest.FileName)))
}
