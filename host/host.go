package host

import (
	"context"
	"errors"
	"time"

	"github.com/readyroom/readyroom/host/catalog"
	scans "github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/storage"
	"github.com/readyroom/readyroom/runtime"
)

// Host is one server, as the program that owns it sees it. Do, Post and ParseFrame are safe from any goroutine.
// Everything else belongs to the loop: use it before the loop starts, or in a job that is passed to Do or Post.
type Host struct {
	*State
	// Hooks let Go code follow what happens in the host.
	Hooks Hooks

	started bool
}

// New returns a host in which no resource runs yet. It panics if [Options.Validate] finds a mistake.
func New(options Options) *Host {
	if err := options.Validate(); err != nil {
		panic(err)
	}
	settings := engine.Options{
		Config:    options.Config,
		Logger:    options.Logger,
		Clock:     options.Clock,
		Resources: (*scans.Scanner)(options.Resources),
		Modules:   options.Modules,
		Library:   options.Library,
		Store:     (*storage.Store)(options.Store),
	}
	if options.Game != nil {
		settings.Game = gameAdapter{options.Game}
	}
	e := engine.New(settings)
	h := &Host{State: stateOf(e), Hooks: hooksOf(e)}
	if options.Game != nil {
		options.Game.Attach(h)
	}
	return h
}

// Run starts the resources, and is the loop until ctx ends. Then it closes the host.
func (h *Host) Run(ctx context.Context) {
	h.Start()
	h.Serve(ctx)
}

// Start is the first half of Run: it starts the resources that the settings select. Its caller is the loop
// until it calls Serve. A host that is never served, such as one on a virtual clock, must be closed with Close.
func (h *Host) Start() {
	if h.started {
		panic(errors.New("host: the host has been started already; Run calls Start by itself"))
	}
	h.started = true
	h.engine().Start()
}

// Serve is the second half of Run: it is the loop until ctx ends, and then closes the host. It also returns
// if Go code panics on the loop; see Err. It needs the system's clock.
func (h *Host) Serve(ctx context.Context) {
	switch {
	case !h.started:
		panic(errors.New("host: call Start before Serve, or call Run"))
	case h.IsSimulated():
		panic(errors.New("host: a host on a VirtualClock is not served; call Start, and then Do and Advance"))
	}
	h.engine().Serve(ctx)
}

// Err returns the panic of Go code, such as a hook or a Game, that made Run or Serve return early. The panic
// has been logged with its stack. Without one, Err returns nil.
func (h *Host) Err() error { return h.engine().Loop.Err() }

// Advance lets time pass on a loop.VirtualClock, and runs each timer that comes due on the way.
func (h *Host) Advance(d time.Duration) {
	if !h.IsSimulated() {
		panic(errors.New("host: Advance needs a loop.VirtualClock as Options.Clock"))
	}
	h.engine().Loop.Advance(d)
}

// Close disconnects every player and stops the resources, which get up to 10 seconds for their work in flight.
// Run and Serve call it themselves, and a second call does nothing.
func (h *Host) Close() { h.engine().Close() }

// Do runs a job on the loop, and waits until the job and the handlers that it set off have run. It fails if
// ctx ends first or the host has closed. Code on the loop must not call it, since it would wait for itself.
func (h *Host) Do(ctx context.Context, job func()) error { return h.engine().Do(ctx, job) }

// Post is Do without the wait for the job. It blocks only while 1,024 jobs are waiting, and reports false if
// the host has closed.
func (h *Host) Post(job func()) bool { return h.engine().Post(job) }

// Connect asks the host to admit a player. Connection checks may take a while, so the player's ID stays 0 until
// they have passed. The client is sent session:welcome if they do, and otherwise session:closed with the reason.
func (h *Host) Connect(identity Identity, client Client) *Player {
	if client == nil {
		panic(errors.New("host: Connect needs a Client, to which the player's frames are sent"))
	}
	return (*Player)(h.engine().Connect(identity, client))
}

// ParseFrame reads a frame that a client has sent, such as `["chat:submit", "hello"]`, for [Player.Receive].
// It enforces the limits of the settings. The text of its error is fit to be the reason for a disconnect.
func (h *Host) ParseFrame(frame []byte) (event string, args []runtime.Value, err error) {
	return h.engine().ParseFrame(frame)
}

// Sync makes the running resources match a scan of their files: it reloads those that have changed, and starts
// those that are new or have been mended. Code that does not load is logged, and changes nothing.
func (h *Host) Sync(scan *catalog.Catalog) { h.engine().Sync((*scans.Sealed)(scan).Open()) }

// Provide sets the value that [Shared] returns for a type. Call it before the host starts. A files.Locator
// is provided in this way, and so is whatever your own modules need from your program.
func Provide[T any](h *Host, value T) { *Shared[T](h.State) = value }
