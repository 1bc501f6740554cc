// Package enginetest drives a real host on a virtual clock from Go tests.
package enginetest

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/logging"
	"github.com/readyroom/readyroom/internal/store"
	rt "github.com/readyroom/readyroom/runtime"
)

// T is the part of testing.TB that is needed.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Files maps paths below the resource folder to their text. A key without a
// slash is a whole resource: one main.lua, with the Setup's Permissions.
type Files map[string]string

// Setup describes the hosts of a test.
type Setup struct {
	Modules     []engine.Module
	Permissions []string
	Settings    []string // as --set takes them
	BuiltIn     fs.FS
	Game        engine.Game
	Store       *store.Store
	// Prepare runs before the resources start.
	Prepare func(h *engine.Host)
}

// Host is a running host. Its methods return once all has settled.
type Host struct {
	*engine.Host
	Clock *loop.VirtualClock

	t           T
	permissions []string
	files       fstest.MapFS
	logs        *observer.ObservedLogs
}

// Start starts a host, which the test's end closes. settings add to the Setup's.
func (s Setup) Start(t T, files Files, settings ...string) *Host {
	t.Helper()
	cfg := config.Default()
	for _, setting := range slices.Concat(s.Settings, settings) {
		if err := cfg.Set(setting); err != nil {
			t.Fatalf("%v", err)
		}
	}
	core, logs := observer.New(zap.DebugLevel)
	h := &Host{Clock: &loop.VirtualClock{}, t: t, permissions: s.Permissions, files: fstest.MapFS{}, logs: logs}
	h.Write(files)
	h.Host = engine.New(engine.Options{
		Config: &cfg, Logger: zap.New(core), Clock: h.Clock, Modules: s.Modules, Game: s.Game, Store: s.Store,
		Resources: catalog.NewScanner(h.files, s.BuiltIn),
	})
	if s.Prepare != nil {
		s.Prepare(h.Host)
	}
	t.Cleanup(h.Close)
	h.Start()
	return h
}

// Write changes files without telling the host. An empty text deletes.
func (h *Host) Write(files Files) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text := files[name]
		switch {
		case text == "":
			maps.DeleteFunc(h.files, func(file string, _ *fstest.MapFile) bool { return strings.HasPrefix(file+"/", name+"/") })
		case strings.Contains(name, "/"):
			h.files[name] = &fstest.MapFile{Data: []byte(text)}
		default:
			manifest := `server_script "main.lua"`
			for _, permission := range h.permissions {
				manifest += fmt.Sprintf(" permission %q", permission)
			}
			h.Write(Files{path.Join(name, "open77.lua"): manifest, path.Join(name, "main.lua"): text})
		}
	}
}

// Save is Write, and then what the watcher does.
func (h *Host) Save(files Files) {
	h.Write(files)
	h.Act(func() { h.Sync(h.Scanner.Scan()) })
}

// Act runs a job of the loop.
func (h *Host) Act(job func()) { h.Loop.Run(job) }

// Advance lets time pass.
func (h *Host) Advance(d time.Duration) { h.Loop.Advance(d) }

// Stop stops a resource. Like Reload, Restart and Save it lets no time pass, so a
// resource with work in flight is still finishing that when it returns.
func (h *Host) Stop(name string) { h.Act(func() { h.StopResource(h.Resource(name), nil) }) }

// Reload reloads or starts a resource.
func (h *Host) Reload(name string) (err error) {
	h.Act(func() { h.ReloadResource(h.Resource(name), func(outcome error) { err = outcome }) })
	return err
}

// Restart restarts a resource.
func (h *Host) Restart(name string) (err error) {
	h.Act(func() { h.RestartResource(h.Resource(name), func(outcome error) { err = outcome }) })
	return err
}

// Logged takes the lines logged since the last look, such as "WRN [lobby] text".
func (h *Host) Logged() (lines []string) {
	for _, entry := range h.logs.TakeAll() {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s [%s] %s\n%s", logging.Tag(entry.Level), entry.LoggerName, entry.Message, entry.Stack)))
	}
	return lines
}

// Said takes what resources printed since the last look, as "name: text" with
// spaces for tabs, and every warning and error. Only Logged has the notes of refused writes and sends.
func (h *Host) Said() (lines []string) {
	for _, entry := range h.logs.TakeAll() {
		if entry.Level > zap.InfoLevel && !logging.IsRefusal(entry.Context) {
			lines = append(lines, fmt.Sprintf("%s %s: %s", logging.Tag(entry.Level), entry.LoggerName, entry.Message))
		} else if logging.IsPrinted(entry.Context) {
			lines = append(lines, entry.LoggerName+": "+strings.ReplaceAll(entry.Message, "\t", " "))
		}
	}
	return lines
}

// Expect fails unless Said gives exactly these lines. A "..." in one stands for any text.
func (h *Host) Expect(want ...string) {
	h.t.Helper()
	ExpectLines(h.t, h.Said(), want...)
}

// ExpectLines compares lines as Expect does.
func ExpectLines(t T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(line, pattern string) bool {
		return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\.\.\.`, ".*") + "$").MatchString(line)
	}) {
		t.Fatalf("got:\n\t%s\nwant:\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

// Client is a player's end of a connection.
type Client struct {
	*engine.Player
	host   *Host
	frames []string
}

type receiver struct{ *Client }

func (r receiver) Send(frame []byte) { r.frames = append(r.frames, string(frame)) }
func (r receiver) Close()            {}

// Join connects a player whose name is also their identifier.
func (h *Host) Join(name string) *Client {
	c := &Client{host: h}
	h.Act(func() { c.Player = h.Connect(engine.Identity{Identifier: name, Name: name}, receiver{c}) })
	return c
}

// Emit sends a frame, given as JSON.
func (c *Client) Emit(frame string) {
	c.host.t.Helper()
	name, args, err := c.host.ParseFrame([]byte(frame))
	if err != nil {
		c.host.t.Fatalf("%v", err)
	}
	c.host.Act(func() { c.Receive(name, args) })
}

// Spawn reports that the client is in the world.
func (c *Client) Spawn() { c.Emit(`["open77:session:gameplayReady"]`) }

// Say types a line of chat.
func (c *Client) Say(line string) {
	c.host.Act(func() { c.Receive("chat:submit", []rt.Value{rt.String(line)}) })
}

// Leave closes the connection.
func (c *Client) Leave() { c.host.Act(func() { c.Disconnect(engine.ReasonClosed) }) }

// Received takes the frames that came since the last look, and gives those
// whose event starts with a prefix.
func (c *Client) Received(prefix string) []string {
	frames := slices.DeleteFunc(c.frames, func(frame string) bool { return !strings.HasPrefix(frame, `["`+prefix) })
	c.frames = nil
	return frames
}
