package server

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/cmd/internal/secrets"
	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/arena"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/resources"
)

const maxStartupCommands = 64

// StandInsFolder is the folder, among the resources, into which stand-ins are written.
const StandInsFolder = "stand-ins"

// Folder is a server's folder with its settings.
type Folder struct {
	// Program is the one that has opened the folder.
	Program *Program
	Dir     string
	Config  config.Config
	// FleetURL, if set, beats the environment and the settings.
	FleetURL string
}

// OpenFolder reads a server's settings, with overrides as --set takes them.
func (p *Program) OpenFolder(dir string, overrides ...string) (Folder, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return Folder{}, fmt.Errorf("%s is not a folder; give the one that has resources/ in it", dir)
	}
	if _, err := os.Stat(filepath.Join(dir, manifest.FileName)); err == nil {
		return Folder{}, fmt.Errorf("%s is a resource; give the server's folder, the one that has resources/ in it", dir)
	}
	settings, err := config.Load(dir, overrides...)
	if err == nil && len(settings.Startup.Commands) > maxStartupCommands {
		err = fmt.Errorf("%s: startup.commands: the limit is %d lines", filepath.Join(dir, config.FileName), maxStartupCommands)
	}
	return Folder{Program: p, Dir: dir, Config: settings}, err
}

// Path finds a path of the settings, which is from the server's folder unless absolute.
func (f Folder) Path(setting string) string {
	if filepath.IsAbs(setting) {
		return setting
	}
	return filepath.Join(f.Dir, setting)
}

// Root gives the folder of resources.
func (f Folder) Root() string { return f.Path(f.Config.Resources.Root) }

// Scanner gives a scanner of the server's resources.
func (f Folder) Scanner() *catalog.Scanner {
	return catalog.NewScanner(os.DirFS(f.Root()), resources.Bundled())
}

// IsRunning reports a folder in which a server has noted its address.
func IsRunning(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, secrets.DirName, addressFile))
	return err == nil
}

// LoadGame returns a function that makes the game of one host: the program's own, or else the arena. The
// arena's map is read now, from the file that arena.map names, or is the built-in one if that setting is empty.
func (f Folder) LoadGame() (newGame func() host.Game, err error) {
	if f.Program.NewGame != nil {
		return f.Program.NewGame, nil
	}
	world := arena.DefaultMap()
	if f.Config.Arena.Map != "" {
		world, err = arena.LoadMap(f.Path(f.Config.Arena.Map))
	}
	return func() host.Game { return arena.New(world) }, err
}

// Fleet gives its settings, with the environment's URL.
func (f Folder) Fleet() config.Fleet {
	settings := f.Config.Fleet
	settings.URL = cmp.Or(f.FleetURL, os.Getenv("READYROOM_FLEET_URL"), settings.URL)
	if settings.Credentials != "" {
		settings.Credentials = f.Path(settings.Credentials)
	}
	return settings
}

// LoadRights gives a host the folder's access list.
func (f Folder) LoadRights(h *engine.Host) error {
	h.Rights.Path = f.Path(f.Config.AccessControl.File)
	return h.Rights.Reload()
}

// RunStartup runs startup.commands, in which an @FILE is from the folder, and logs their replies.
func (f Folder) RunStartup(ctx context.Context, c *console.Console, log *zap.Logger) {
	for n, line := range f.Config.Startup.Commands {
		reply, err := c.ExecuteLocal(ctx, f.Dir, line, nil)
		for _, said := range reply {
			log.Named("startup").Info(said)
		}
		if err != nil && ctx.Err() == nil {
			log.Error(fmt.Sprintf("startup.commands[%d]: %s", n, err))
		}
	}
}

// Quiet gives how long files must rest after a save.
func (f Folder) Quiet() time.Duration {
	return time.Duration(f.Config.Resources.WatchIntervalMilliseconds) * time.Millisecond
}

// FindFolder is OpenFolder for the author's tools, which also take a resource's
// folder. For that it gives the server around it, or else one of its own, and its name.
func (p *Program) FindFolder(dir string, overrides ...string) (folder Folder, resource string, err error) {
	if _, err := os.Stat(filepath.Join(dir, manifest.FileName)); err != nil {
		folder, err := p.OpenFolder(dir, overrides...)
		return folder, "", err
	}
	whole, err := filepath.Abs(dir)
	if err != nil {
		return folder, "", err
	}
	resource = filepath.Base(whole)
	for up, at := filepath.Join(dir, ".."), filepath.Dir(whole); at != filepath.Dir(at); up, at = filepath.Join(up, ".."), filepath.Dir(at) {
		if filepath.Base(at) == config.Default().Resources.Root {
			folder, err = p.OpenFolder(filepath.Join(up, ".."), overrides...)
			return folder, resource, err
		}
	}
	parent := filepath.Join(dir, "..")
	folder, err = p.OpenFolder(parent, append([]string{"resources.root=.", "resources.load=" + resource}, overrides...)...)
	if _, missing := os.Stat(filepath.Join(parent, StandInsFolder)); missing == nil {
		folder.Config.Resources.Load = append(folder.Config.Resources.Load, StandInsFolder+"/*")
	}
	return folder, resource, err
}
