// Package server wires a host to its folder, its ports and its console.
package server

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"sync"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/cmd/internal/secrets"
	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/host"
	hostcatalog "github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/control"
	"github.com/readyroom/readyroom/host/logging"
	"github.com/readyroom/readyroom/host/store"
	"github.com/readyroom/readyroom/host/ticket"
	"github.com/readyroom/readyroom/host/watch"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/logs"
	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/internal/storage"
)

// server is one run of a folder.
type server struct {
	Folder
	ctx      context.Context
	quit     func()
	opened   chan struct{} // closed once there is a host
	private  string        // the folder of stored data
	data     *dataFolders
	log      *zap.Logger
	recent   logging.Recent
	outputs  []*logs.Queue
	listener net.Listener
	routes   *http.ServeMux
	public   *host.Host
	host     *engine.Host // the engine behind public
	console  *console.Console
	control  *control.Link
	link     *controller.Link // the inside of control
	feeds    []*controller.Feed
	tickets  ticket.Ring

	restarting bool // It is quitting for a restart that a resource scheduled.

	// workers run once the startup commands have, and must end with ctx or a closer.
	workers []func()
	running sync.WaitGroup
	closers []func() error // run last to first, after the host has closed
}

// ErrRestart is what Run gives after it has shut down for a restart that a resource scheduled.
var ErrRestart = errors.New("the server stopped for a scheduled restart")

// Input says whether a server takes console lines from the process's stdin.
type Input bool

// The values of Input.
const (
	WithInput    Input = true
	WithoutInput Input = false
)

// Run serves a folder until ctx ends, an operator quits or a restart is due.
func Run(ctx context.Context, folder Folder, input Input) (err error) {
	s := &server{Folder: folder, routes: http.NewServeMux(), opened: make(chan struct{})}
	s.ctx, s.quit = context.WithCancel(ctx)
	defer func() { err = errors.Join(err, s.close()) }()
	if err = s.openMainPort(); err != nil {
		return err
	}
	s.private, err = secrets.Dir(s.Dir)
	if err != nil {
		return err
	}
	logOutput, serveConsole := s.openConsole(input)
	s.log = logging.New(logOutput, s.Config.Logging, s.recent.Option())
	for _, open := range []func() error{
		s.openHost, s.openControl, s.openFleet, s.openDatabase, s.openHTTP, s.openGateway, s.openOperators, s.openRCON,
	} {
		if err := open(); err != nil {
			return err
		}
	}
	if err := s.host.Store.Unreadable(); err != nil {
		return err
	}
	s.serveHTTP(s.listener, s.routes)
	s.link.ExitReason = controller.ExitRequested

	s.Program.PrepareHost(s.public)
	s.public.Start()
	s.adviseIfEmpty()
	s.running.Go(func() {
		s.RunStartup(s.ctx, s.console, s.log)
		for _, work := range s.workers {
			s.running.Go(work)
		}
		s.log.Info(fmt.Sprintf("listening on %s; the page is %s/, and `login` signs in to it", s.listener.Addr(), s.origin()))
		go serveConsole() // never waited for, since nothing interrupts a read of stdin
	})
	s.public.Serve(s.ctx)
	if err := s.host.Loop.Err(); err != nil {
		return err
	}
	if s.restarting && ctx.Err() == nil {
		return ErrRestart
	}
	return nil
}

func (s *server) work(worker func()) { s.workers = append(s.workers, worker) }

func (s *server) onClose(closer func() error) { s.closers = append(s.closers, closer) }

func (s *server) close() (err error) {
	s.quit()
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	s.running.Wait()
	s.flushOutput()
	return err
}

func (s *server) openHost() error {
	newGame, err := s.LoadGame()
	if err != nil {
		return err
	}
	// No restore may run until the store is open, which then keeps it out.
	unlock, undone, err := s.lockForRestore(s.private)
	if err != nil {
		return err
	}
	defer unlock()
	if undone {
		s.log.Warn("a restore was interrupted, so the data is as it was before it")
	}
	data, err := store.Open(filepath.Join(s.private, storage.FileName), func(err error) {
		if err != nil {
			s.log.Error(err.Error() + "; what is stored is safe, changes wait in memory, and the write is tried each second")
		} else {
			s.log.Info("the disk takes writes again, and nothing was lost")
		}
	})
	if err != nil {
		return err
	}
	s.onClose(data.Close)
	if s.Config.Simulation.Seed == 0 {
		s.Config.Simulation.Seed = rand.Uint64()
	}
	scanner := s.Scanner()
	if err := s.watchResources(scanner); err != nil {
		return err
	}
	s.public = host.New(host.Options{
		Config:    &s.Config,
		Logger:    s.log,
		Resources: (*hostcatalog.Scanner)(scanner),
		Library:   s.Program.API().Library,
		Game:      newGame(),
		Store:     (*host.Store)(data),
	})
	s.host = engine.Behind(s.public)
	close(s.opened)
	s.console = s.Program.NewConsole(s.public, s.quit)
	s.host.OnRestartDue = func() {
		s.restarting = true
		s.quit()
	}
	if err := s.provideFiles(scanner.Latest()); err != nil {
		return err
	}
	if err := s.host.ReadStore(); err != nil {
		return err
	}
	return s.LoadRights(s.host)
}

func (s *server) watchResources(scanner *catalog.Scanner) error {
	if !s.Config.Resources.Watch {
		return nil
	}
	watcher, err := watch.New(s.Root(), s.Quiet(), func(err error) { s.log.Warn("hot reload may miss saves: " + err.Error()) })
	if err != nil {
		return fmt.Errorf("cannot watch %s (resources.watch=false runs without hot reload): %w", s.Root(), err)
	}
	scanner.FollowData(watcher.Include)
	s.running.Go(func() {
		watcher.RunReading(s.ctx, func(paths []string) (apply func()) {
			scan := scanner.Rescan(paths)
			return func() {
				select {
				case <-s.opened:
					s.host.Post(func() { s.host.Sync(scan) })
				case <-s.ctx.Done():
				}
			}
		})
	})
	return nil
}

func (s *server) adviseIfEmpty() {
	if len(s.host.Instances()) > 0 || len(s.Config.Startup.Commands) > 0 ||
		slices.ContainsFunc(s.host.Resources(), func(r *engine.Resource) bool { return !r.Bundle.BuiltIn }) {
		return
	}
	s.log.Warn(fmt.Sprintf("no resources in %s. `readyroom new DIR` writes a starter, `ensure match` or `ensure practice` starts a bundled "+
		"gamemode, and any folder there with an %s starts at once", s.Root(), manifest.FileName))
}
