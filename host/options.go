package host

import (
	"errors"
	"fmt"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/storage"
	"github.com/readyroom/readyroom/runtime"
)

// Module adds globals and namespaces to what resources see. stdlib.Install is a module, and stdlib.NewAPI
// helps to write another. Many hosts may share what a module defines, so its functions keep their state in
// [Shared] or [Local].
type Module = func(library *runtime.Library)

// Options set up a host. Every field may be left out.
type Options struct {
	// Config has the settings. Start from config.Default or config.Load. If it is nil, the defaults apply.
	Config *config.Config
	// Logger receives the host's log, and what scripts print. If it is nil, nothing is logged.
	Logger *zap.Logger
	// Clock is the host's only source of time. If it is nil, the host uses the system's clock.
	Clock loop.Clock
	// Resources says where the resources are. If it is nil, there are none.
	Resources *catalog.Scanner
	// Modules make up the API that resources see, besides Lua's own library.
	Modules []Module
	// Library is a list of modules that [NewLibrary] has installed ahead, which lets many hosts start faster.
	// It takes the place of Modules, so give only one of the two.
	Library *runtime.Library
	// Game is the world that the players are in. If it is nil, players stay wherever scripts put them.
	Game Game
	// Store keeps what scripts store. Open it with store.Open, and close it after the host. If it is nil,
	// stored values last as long as the host.
	Store *Store
}

// Validate reports the first mistake in the options, or returns nil. [New] panics with the same error.
func (o Options) Validate() error {
	if o.Library != nil && len(o.Modules) > 0 {
		return errors.New("host: Options has both Library and Modules; pass all of the modules to NewLibrary")
	}
	if err := checkModules(o.Modules); err != nil {
		return err
	}
	if o.Config == nil {
		return nil
	}
	if err := o.Config.Validate(); err != nil {
		return fmt.Errorf("host: Options.Config: %w; start from config.Default or config.Load", err)
	}
	return nil
}

func checkModules(modules []Module) error {
	for n, module := range modules {
		if module == nil {
			return fmt.Errorf("host: module %d of %d is nil", n+1, len(modules))
		}
	}
	return nil
}

// NewLibrary returns Lua's own library with the modules installed, for [Options.Library].
func NewLibrary(modules ...Module) *runtime.Library {
	if err := checkModules(modules); err != nil {
		panic(err)
	}
	return engine.NewLibrary(modules...)
}

// Store is the file in which a host keeps stored values, bans and events. store.Open returns one.
type Store storage.Store

// Close writes what is not on the disk yet, and closes the file. An error means that some of it was lost.
func (s *Store) Close() error { return (*storage.Store)(s).Close() }
