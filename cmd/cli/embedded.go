package cli

import (
	"context"

	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/host"
)

// ErrRestart is what [Run] returns after it has shut down for a restart that a resource or an operator asked for.
// Call Run again to carry the restart out.
var ErrRestart = server.ErrRestart

// Run serves a folder as `readyroom run` does, until ctx ends or an operator types quit. It logs to stderr. It
// leaves stdin and signals to the program; operators reach it through the page, RCON and `readyroom exec`.
// Settings override those of the folder, in the form "network.listen=:7777".
func Run(ctx context.Context, dir string, options Options, settings ...string) error {
	folder, err := options.program().OpenFolder(dir, settings...)
	if err != nil {
		return err
	}
	return server.Run(ctx, folder, server.WithoutInput, nil)
}

// Simulation is a server's folder running on virtual time, as it does in `readyroom test`. It opens no port,
// changes no file, and gives queries and HTTP requests empty answers. Its caller is the loop, so it is for one
// goroutine. Use Do and Advance of its Host to act and to let time pass, and close it when done.
type Simulation struct {
	Host *host.Host

	rig *rig.Rig
}

// Simulate starts a folder on virtual time, and runs its startup commands. Settings are as for [Run].
// A resource that does not load is no error: the log and the console's `status` tell of it.
func Simulate(dir string, options Options, settings ...string) (*Simulation, error) {
	folder, err := options.program().OpenFolder(dir, settings...)
	if err != nil {
		return nil, err
	}
	plan, err := rig.NewPlan(folder)
	if err != nil {
		return nil, err
	}
	r := plan.New()
	r.Start()
	return &Simulation{Host: r.Public, rig: r}, nil
}

// Type runs a console line, such as "sim join Ada" or "ready", and returns the reply as the console prints it.
func (s *Simulation) Type(line string) string { return s.rig.Type(line) }

// Logged returns the lines that have been logged since its last call, such as "INF [lobby] started".
func (s *Simulation) Logged() (lines []string) {
	for _, entry := range s.rig.Recorder.Take() {
		lines = append(lines, entry.String())
	}
	return lines
}

// Close stops the host, and removes its temporary files.
func (s *Simulation) Close() { s.rig.Close() }
