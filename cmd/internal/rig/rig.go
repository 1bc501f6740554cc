// Package rig runs a server's folder on the real host, with virtual time,
// throwaway storage, and scripted answers for SQL and HTTP.
package rig

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/host"
	hostcatalog "github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/consoleio"
	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/datafiles"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/sim"
	rt "github.com/readyroom/readyroom/runtime"
)

// Plan is a folder, read and compiled once for any number of rigs. It never changes.
type Plan struct {
	server.Folder
	Catalog *catalog.Catalog

	newGame func() host.Game
}

// NewPlan reads a folder.
func NewPlan(folder server.Folder) (*Plan, error) {
	newGame, err := folder.LoadGame()
	return &Plan{Folder: folder, Catalog: folder.Scanner().Latest(), newGame: newGame}, err
}

// PathOf gives the path of a file that errors call RESOURCE/FILE.
func (p *Plan) PathOf(file string) string {
	resource, rest, _ := strings.Cut(file, "/")
	switch bundle := p.Catalog.Bundles[resource]; {
	case bundle != nil && !bundle.BuiltIn:
		return filepath.Join(p.Root(), bundle.Dir, rest)
	case resource == "tests":
		return p.Path(file)
	}
	return file
}

// WithPath gives a message that starts with RESOURCE/FILE: with that file's path instead.
func (p *Plan) WithPath(message string) string {
	if file, rest, found := strings.Cut(message, ":"); found {
		return p.PathOf(file) + ":" + rest
	}
	return message
}

// Refusal gives how a fresh host refuses a controller command, or nil.
func (p *Plan) Refusal(command string) *controller.Refusal {
	r := p.New()
	defer r.Close()
	r.Start()
	return controller.RefusalIn(r.Control([]byte(command)))
}

// Rig is one host. Its methods return once all has settled.
type Rig struct {
	// Host, Public and Clock are nil until Start.
	*engine.Host
	Public   *host.Host
	Clock    *loop.VirtualClock
	Recorder sim.Recorder
	Console  *console.Console
	Answers

	// These may be changed before Start.
	Settings config.Config
	Library  *rt.Library
	Lines    func(rt.Site)
	Prepare  func(*engine.Host)

	Players []*sim.Player // all who have joined

	plan    *Plan
	sim     *sim.Host
	scratch string
}

// New gives a rig that has not started.
func (p *Plan) New() *Rig {
	r := &Rig{Settings: p.Config, Library: p.Program.API().Library, plan: p}
	r.Recorder.Level = zap.DebugLevel
	r.rig = r
	return r
}

// Start starts the host and runs the startup commands, unless that has been done.
func (r *Rig) Start() {
	if r.Host != nil {
		return
	}
	r.sim = sim.NewHost(host.Options{
		Config:    &r.Settings,
		Resources: (*hostcatalog.Scanner)(catalog.Fixed(r.plan.Catalog)),
		Library:   r.Library,
		Game:      r.plan.newGame(),
	}, &r.Recorder)
	r.Host = r.sim.Host
	r.Public = r.sim.Public
	r.Clock = r.sim.Clock
	r.WatchLines(r.Lines)
	r.OnRestartDue = func() {} // As with quit, the test goes on.
	datafiles.SetLocator(r.Host, r.locate)
	r.provideAnswers()
	folder := server.Folder{Program: r.plan.Program, Dir: r.plan.Dir, Config: r.Settings}
	if err := folder.LoadRights(r.Host); err != nil {
		r.Log.Error(err.Error())
	}
	if r.Prepare != nil {
		r.Prepare(r.Host)
	}
	r.plan.Program.PrepareHost(r.Public)
	r.Public.Start()
	if len(r.Settings.Startup.Commands) > 0 {
		folder.RunStartup(context.Background(), r.console(), r.Log)
	}
}

// Close stops the host, and removes the copies of any files.
func (r *Rig) Close() {
	if r.Host != nil {
		r.Host.Close()
	}
	if r.scratch != "" {
		_ = os.RemoveAll(r.scratch) // it is among the system's temporary files
	}
}

func (r *Rig) console() *console.Console {
	if r.Console == nil {
		r.Console = r.plan.Program.NewConsole(r.Public, func() {})
	}
	return r.Console
}

// Join connects a player, whose round trip the host takes to be ping.
func (r *Rig) Join(name, identifier string, ping time.Duration) *sim.Player {
	identity := engine.Identity{Identifier: identifier, Name: name}
	p := r.sim.Join(sim.Joining{Identity: identity, Delay: ping, LatestStateOnly: true})
	r.Players = append(r.Players, p)
	return p
}

// Type runs a console line, and gives the reply as it would be printed.
func (r *Rig) Type(line string) string {
	reply, err := r.console().ExecuteLocal(context.Background(), r.plan.Dir, line, nil)
	if err != nil {
		reply = append(reply, consoleio.ErrorLine(err))
	}
	return strings.Join(reply, "\n")
}

// Until lets time pass until something is done, for a minute at most.
func (r *Rig) Until(done func() bool) {
	for end := r.Loop.Now() + time.Minute; !done() && r.Loop.Now() < end; {
		r.Loop.Advance(time.Millisecond)
	}
}

// Control sends a controller command, and gives its reply.
func (r *Rig) Control(command []byte) (reply []byte) {
	r.Loop.Run(func() { controller.Of(r.Host).Run(controller.Parse(command), func(answer []byte) { reply = answer }) })
	r.Until(func() bool { return reply != nil })
	return reply
}

// Add starts or reloads resources that are not in the folder.
func (r *Rig) Add(resources fs.FS) (err error) {
	more := catalog.NewScanner(resources, nil).Latest()
	r.Scanner = catalog.Fixed(r.Scanner.Latest().With(more))
	r.Loop.Run(func() { r.Refresh(r.Scanner.Latest()) })
	for _, name := range more.Names() {
		loaded, finish := context.WithCancel(context.Background())
		r.Loop.Run(func() {
			r.ReloadResource(r.Resource(name), func(outcome error) {
				err = cmp.Or(err, outcome)
				finish()
			})
		})
		r.Loop.RunUntil(loaded)
	}
	return err
}
