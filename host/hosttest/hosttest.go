// Package hosttest runs the real host on a virtual clock, for Go tests of modules, games and resources.
//
//	setup := hosttest.Setup{Modules: []host.Module{stdlib.Install, weather}}
//	h := setup.Start(t, hosttest.Files{"greeter": `
//		AddEventHandler("onPlayerReady", function(id) print("ready", id) end)`})
//	h.Join("Ada")
//	h.Expect("greeter: ready 1")
//
// Each method returns once all that it set off has run, and time passes only in Advance. A test therefore needs
// no goroutine and no sleep, and has the same result every time.
package hosttest

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/internal/sim"
)

// T is the part of testing.TB that this package needs.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Files maps paths below the folder of resources to their text. A key without a slash is a whole resource: its
// text becomes main.lua, and its manifest declares the Setup's Permissions.
type Files map[string]string

// Setup describes the hosts of a test. Every field may be left out.
type Setup struct {
	// Modules, Game and Store are as in host.Options.
	Modules []host.Module
	Game    host.Game
	Store   *host.Store
	// Permissions are declared by each resource that is given as a single text.
	Permissions []string
	// Settings change the default ones, in the form "network.maximumPlayers=2".
	Settings []string
	// BuiltIn has resources that run only when they are asked for, such as resources.Bundled().
	BuiltIn fs.FS
	// Prepare is called before the resources start, to add hooks or to open services.
	Prepare func(h *host.Host)
}

// Host is a running host. The test is its loop, so the test may call any method of host.Host. Wrap a call in
// Act if it sets handlers off, as Emit does.
type Host struct {
	*host.Host
	// Clock is the host's clock. Advance moves it and runs the timers; its Jump imitates a machine that stalls.
	Clock *loop.VirtualClock

	t           T
	sim         *sim.Host
	log         sim.Recorder
	permissions []string
	files       fstest.MapFS
}

// Start starts a host with some files, and closes it when the test ends. The settings add to the Setup's.
func (s Setup) Start(t T, files Files, settings ...string) *Host {
	t.Helper()
	cfg := config.Default()
	for _, setting := range slices.Concat(s.Settings, settings) {
		if err := cfg.Set(setting); err != nil {
			t.Fatalf("%v", err)
		}
	}

	h := &Host{t: t, permissions: s.Permissions, files: fstest.MapFS{}}
	h.log.Level = zap.DebugLevel
	h.Write(files)
	h.sim = sim.NewHost(host.Options{
		Config:    &cfg,
		Resources: catalog.NewScanner(h.files, s.BuiltIn),
		Modules:   s.Modules,
		Game:      s.Game,
		Store:     s.Store,
	}, &h.log)
	h.Host = h.sim.Public
	h.Clock = h.sim.Clock

	if s.Prepare != nil {
		s.Prepare(h.Host)
	}
	t.Cleanup(h.Close)
	h.Start()
	return h
}

// Write changes files without telling the host. An empty text deletes a file or a folder.
func (h *Host) Write(files Files) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		switch text := files[name]; {
		case text == "":
			maps.DeleteFunc(h.files, func(file string, _ *fstest.MapFile) bool {
				return strings.HasPrefix(file+"/", name+"/")
			})
		case strings.Contains(name, "/"):
			h.files[name] = &fstest.MapFile{Data: []byte(text)}
		default:
			h.Write(Files{path.Join(name, manifest.FileName): h.manifest(), path.Join(name, "main.lua"): text})
		}
	}
}

func (h *Host) manifest() string {
	text := `server_script "main.lua"`
	for _, permission := range h.permissions {
		text += fmt.Sprintf(" permission %q", permission)
	}
	return text
}

// Save changes files, and then reloads what has changed, as a save in an editor would.
func (h *Host) Save(files Files) {
	h.Write(files)
	h.Act(func() { h.sim.Sync(h.sim.Scanner.Scan()) })
}

// Act runs a job on the loop, and then the handlers that it has set off.
func (h *Host) Act(job func()) { h.sim.Loop.Run(job) }

// Stop stops a resource. Like Reload, Restart and Save it lets no time pass, so a resource that has work in
// flight is still finishing that work when Stop returns.
func (h *Host) Stop(name string) {
	h.t.Helper()
	_ = h.change(name, h.sim.StopResource) // A stop cannot fail.
}

// Reload reloads or starts a resource, and returns why its code did not load, if it did not.
func (h *Host) Reload(name string) error {
	h.t.Helper()
	return h.change(name, h.sim.ReloadResource)
}

// Restart stops a resource and starts it afresh, and returns why it did not start, if it did not.
func (h *Host) Restart(name string) error {
	h.t.Helper()
	return h.change(name, h.sim.RestartResource)
}

func (h *Host) change(name string, apply func(r *engine.Resource, done func(error))) error {
	h.t.Helper()
	r, err := h.sim.FindResource(name)
	if err != nil {
		h.t.Fatalf("%v", err)
	}
	h.Act(func() { apply(r, func(outcome error) { err = outcome }) })
	return err
}
