// Package engine runs Lua resources for a set of players, behind the join barrier.
//
// One goroutine, the loop, owns a Host and everything reached from it. Other
// goroutines get there through Do and Post; a method is theirs to call only
// where its comment says so. On a loop.VirtualClock the caller is the loop, and
// the same calls always give the same results.
package engine

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/internal/access"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/logs"
	"github.com/readyroom/readyroom/internal/lua/lualib"
	"github.com/readyroom/readyroom/internal/ready"
	"github.com/readyroom/readyroom/internal/storage"
	rt "github.com/readyroom/readyroom/runtime"
)

// Module adds globals and namespaces to what resources see. A bound function
// whose first parameter is an *Instance gets the resource that called it.
type Module = func(library *rt.Library)

// Options set up a host. All may be left out.
type Options struct {
	Config    *config.Config   // config.Default if nil
	Logger    *zap.Logger      // silent if nil
	Clock     loop.Clock       // the system's if nil
	Resources *catalog.Scanner // where the resources are
	Modules   []Module         // such as stdlib.Install
	Game      Game
	Store     *storage.Store // one in memory if nil; the caller closes it after the host
	// Library, from NewLibrary, stands in for Modules. Hosts that share one start faster.
	Library *rt.Library
}

// NewLibrary gives what resources see: Lua's own library, and what the modules add.
func NewLibrary(modules ...Module) *rt.Library {
	library := rt.StandardLibrary()
	// Each task sets it. With the key in place, that does not make a VM copy the keys of its globals.
	library.Set(sourceName.String(), false)
	lualib.OpenOS(library, func(t *rt.Thread) (time.Time, time.Duration) {
		clock := t.VM().Owner.(*Instance).Host.Loop.Clock()
		return clock.Now(), clock.Elapsed()
	})
	for _, install := range modules {
		install(library)
	}
	return library
}

// Host is one server.
type Host struct {
	Config  config.Config // read-only, and so safe from any goroutine
	Log     *zap.Logger   // safe from any goroutine
	Loop    *eventloop.Loop
	Barrier *ready.Barrier
	Scanner *catalog.Scanner // safe from any goroutine
	Game    Game
	Store   *storage.Store
	Access  *access.List
	Rights  *access.Rights
	Hooks   Hooks
	// Draining says that the server is to stop soon, and should take on no new work.
	Draining bool
	// FreshIDs gives every joiner a new id, for tools that look for what reusing them changes.
	FreshIDs bool
	// OnRestartDue is called on the loop when a restart that a resource scheduled is due. It must not
	// block, and should have the host closed and started again. While it is nil, none can be scheduled.
	OnRestartDue func()

	// loopLog is Log with the fields of addLogFields, so only the loop may use it.
	loopLog *zap.Logger
	match   string // see SetMatch

	luaHooks *rt.Hooks
	library  *rt.Library
	random   *rand.Rand
	modules  moduleState
	values   map[string]*Values
	started  time.Duration
	restart  restartSchedule
	scheduler
	changes
	postponement
	missingFolders
	registry
	roster
}

// New makes a host. No resource runs before Start or Run.
func New(options Options) *Host {
	h := &Host{
		Config:         config.Default(),
		Log:            logs.Guard(cmp.Or(options.Logger, zap.NewNop())),
		Scanner:        options.Resources,
		Game:           cmp.Or[Game](options.Game, noGame{}),
		Store:          cmp.Or(options.Store, storage.Memory()),
		library:        options.Library,
		values:         map[string]*Values{},
		modules:        moduleState{},
		registry:       registry{resources: map[string]*Resource{}, providers: map[string]*Instance{}},
		missingFolders: missingFolders{absent: map[string]*Resource{}},
		roster:         roster{byIdentifier: map[string]*Player{}},
	}
	if options.Config != nil {
		h.Config = *options.Config
	}
	if h.Scanner == nil {
		h.Scanner = catalog.NewScanner(nil, nil)
	}
	h.loopLog = logs.WithCurrent(h.Log, h.addLogFields)
	h.random = rand.New(rand.NewPCG(h.Config.Simulation.Seed, 0))
	h.Loop = eventloop.New(cmp.Or(options.Clock, loop.SystemClock()), h.settle)
	h.catchPanics()
	h.started = h.Loop.Now()
	h.Barrier = ready.New(h.Loop, gateListener{h})
	if h.library == nil {
		h.library = NewLibrary(options.Modules...)
	}
	h.Access, h.Rights = access.OpenList(h.Store), access.OpenRights(h.Store)
	return h
}

// Start starts the resources that the settings select. Whoever calls it is the
// loop until they hand over to Serve, and must Close the host in the end.
func (h *Host) Start() {
	h.Loop.Run(func() { h.Sync(h.Scanner.Latest()) })
}

// Serve is the loop on the system's time. It closes the host when ctx ends.
func (h *Host) Serve(ctx context.Context) {
	h.Loop.Serve(ctx)
	h.Close()
}

// Run is Start and then Serve.
func (h *Host) Run(ctx context.Context) {
	h.Start()
	h.Serve(ctx)
}

// Close disconnects everyone, then stops the resources in reverse order of their start.
// It goes on being the loop while they finish their work in flight.
func (h *Host) Close() {
	if h.closing {
		return
	}
	h.closing = true
	h.Loop.Run(h.announceShutdown)
	h.dropEveryone(ReasonShutdown)
	stopped, finish := context.WithCancel(context.Background())
	h.Loop.Run(func() { h.change(h.stopAll, func(error) { finish() }) })
	h.Loop.RunUntil(stopped)
	h.Loop.Close()
}

// Closing reports that Close has begun.
func (h *Host) Closing() bool { return h.closing }

// Do runs job on the loop and waits for what it set off. It is for other goroutines.
func (h *Host) Do(ctx context.Context, job func()) error { return h.Loop.Do(ctx, job) }

// Post is Do without the wait. It reports false once the host is closed.
func (h *Host) Post(job func()) bool { return h.Loop.Post(job) }

// Uptime gives the time since New, as it stood when the loop's turn began.
func (h *Host) Uptime() time.Duration { return h.Loop.Now() - h.started }

// Now gives the time of day. It is safe from any goroutine.
func (h *Host) Now() time.Time { return h.Loop.Clock().Now() }

// Tick counts the ticks since New. Nothing runs on a tick unless it asked to.
func (h *Host) Tick() int64 { return int64(h.Uptime() / h.tickLength()) }

func (h *Host) tickLength() time.Duration {
	return time.Second / time.Duration(h.Config.Simulation.TickRate)
}

// After gives the loop's time a delay from now. Under a millisecond it is the next tick.
func (h *Host) After(delay time.Duration) time.Duration {
	if delay < time.Millisecond {
		return h.started + time.Duration(h.Tick()+1)*h.tickLength()
	}
	return h.Loop.Now() + delay
}

// Random gives the host's seeded source of chance.
func (h *Host) Random() *rand.Rand { return h.random }
