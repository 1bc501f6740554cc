// Package quake3 runs the unmodified dedicated server of a Quake 3 engine game, as a driver of package gamelink.
//
// A [Server] keeps the game's process running. For each process there is a driver on the host's loop. A parser
// turns what the game prints into events, which the driver reports to the host, and the driver turns the host's
// orders into commands for the game's console. What only OpenArena can do is in openarena.go.
//
// The game prints players' text as it is, line breaks included, so its output cannot safely be read by lines.
// It makes one write for each message, though, so its output is a socket that keeps the writes apart. One such
// write is called a record here. A player can put anything inside a record, but cannot start one.
package quake3

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/gamelink"
	"github.com/readyroom/readyroom/internal/text"
)

// Abilities are those of every Quake 3 engine game.
const Abilities = engine.CanBodies | engine.CanSides | engine.CanMaps | engine.CanCommands

const (
	// A game that has stopped is started again after a pause, which doubles from the first to the longest.
	firstPause   = 500 * time.Millisecond
	longestPause = 30 * time.Second
	// steadyRun is how long a game must have run for the pauses to start afresh.
	steadyRun = time.Minute
	// markerLength is the length of the secret that the console's markers carry.
	markerLength = 16
)

// Server is a game's dedicated server.
type Server struct {
	// Command is the program and its arguments. It runs in Dir, from which a relative path to it starts too.
	Command []string
	Dir     string
	// RosterByName gives a player without a ticket the identifier "name:NAME", in place of a guest's.
	RosterByName bool
	Host         *engine.Host
	Game         *gamelink.Game

	// program is the path that Prepare has found.
	program string
}

// Prepare finds the program, or returns why it cannot be run. It must come before Run.
func (s *Server) Prepare() error {
	if err := checkSystem(); err != nil {
		return err
	}
	if len(s.Command) == 0 {
		return errors.New(`game.command: it is missing; give the dedicated server's command line as a list, ` +
			`such as ["/usr/games/openarena-server", "+map", "oa_dm1"]`)
	}

	name := s.Command[0]
	if strings.Contains(name, "/") && !filepath.IsAbs(name) {
		dir, err := filepath.Abs(s.Dir)
		if err != nil {
			return err
		}
		name = filepath.Join(dir, name)
	}
	var err error
	s.program, err = exec.LookPath(name)
	if err != nil {
		const format = "game.command: cannot run %q: %w; install the game's dedicated server, or give its full path"
		return fmt.Errorf(format, s.Command[0], errors.Unwrap(err))
	}
	return nil
}

// Run keeps the game running until ctx ends, and returns once its process is gone.
func (s *Server) Run(ctx context.Context) {
	pauses := backoff.ExponentialBackOff{InitialInterval: firstPause, Multiplier: 2, MaxInterval: longestPause}
	for {
		started := time.Now()
		err := s.runOnce(ctx)
		if ctx.Err() != nil {
			return
		}
		if time.Since(started) > steadyRun {
			pauses.Reset()
		}

		pause := pauses.NextBackOff()
		s.Host.Log.Error(fmt.Sprintf("the game's server starts again in %s, because %s", pause, err))
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

// runOnce runs one process of the game, and returns why that has ended.
func (s *Server) runOnce(ctx context.Context) error {
	process, err := startChild(s.program, s.Command[1:], s.Dir)
	if err != nil {
		return fmt.Errorf("it could not be started: %w", err)
	}
	s.Host.Log.Info(fmt.Sprintf("started the game's server as process %d", process.id))

	running, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	context.AfterFunc(running, process.stop)

	d := newDriver(s, rand.Text()[:markerLength], process.write, fail)
	// The loop refuses a job only when the server is shutting down, and then ctx ends the process.
	onLoop := func(job func()) { _ = s.Host.Loop.Do(ctx, job) }
	onLoop(d.start)
	var last lastWords
	for record := range process.records {
		onLoop(func() { last.add(d.read(record)) })
	}
	onLoop(d.stop)

	exit := process.wait()
	if running.Err() != nil {
		return context.Cause(running)
	}
	return fmt.Errorf("it has ended (%s); its last output was: %s", exit, strings.Join(last, " | "))
}

// lastWords has the latest records of a game, which often say why it has ended.
type lastWords []string

func (w *lastWords) add(record string) {
	const count, length = 5, 200
	record = text.Clean(record, length)
	if record != "" {
		*w = append(*w, record)
		*w = (*w)[max(0, len(*w)-count):]
	}
}
