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
	// Program is the program that has opened the folder.
	Program *Program
	Dir     string
	Config  config.Config
	// FleetURL, unless it is empty, overrides both the environment and the settings.
	FleetURL string
}

// OpenFolder reads a server's settings, with overrides as --set takes them.
func (p *Program) OpenFolder(dir string, overrides ...string) (Folder, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return Folder{}, fmt.Errorf("%s is not a folder; give the one that has resources/ in it", dir)
	}
	if _, err := os.Stat(filepath.Join(dir, manifest.FileName)); err == nil {
		const advice = "give the server's folder, the one that has resources/ in it"
		return Folder{}, fmt.Errorf("%s is a resource; %s", dir, advice)
	}
	settings, err := config.Load(dir, overrides...)
	if err == nil && len(settings.Startup.Commands) > maxStartupCommands {
		file := filepath.Join(dir, config.FileName)
		err = fmt.Errorf("%s: startup.commands: the limit is %d lines", file, maxStartupCommands)
	}
	return Folder{Program: p, Dir: dir, Config: settings}, err
}

// Path resolves a path from the settings. A relative one starts at the server's folder.
func (f Folder) Path(setting string) string {
	if filepath.IsAbs(setting) {
		return setting
	}
	return filepath.Join(f.Dir, setting)
}

// Root returns the folder of resources.
func (f Folder) Root() string { return f.Path(f.Config.Resources.Root) }

// Scanner returns a scanner of the server's resources.
func (f Folder) Scanner() *catalog.Scanner {
	return catalog.NewScanner(os.DirFS(f.Root()), resources.Bundled())
}

// IsRunning reports whether a server has noted its address in a folder, as it does for as long as it runs.
func IsRunning(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, secrets.DirName, addressFile))
	return err == nil
}

// Fleet returns the settings of the fleet, with any override of its URL, and with its paths resolved.
func (f Folder) Fleet() config.Fleet {
	settings := f.Config.Fleet
	settings.URL = cmp.Or(f.FleetURL, os.Getenv("READYROOM_FLEET_URL"), settings.URL)
	if settings.Credentials != "" {
		settings.Credentials = f.Path(settings.Credentials)
	}
	return settings
}

// LoadRights has a host read the folder's access list.
func (f Folder) LoadRights(h *engine.Host) error {
	h.Rights.Path = f.Path(f.Config.AccessControl.File)
	return h.Rights.Reload()
}

// RunStartup runs startup.commands, and logs their replies. An @FILE in them starts at the server's folder.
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

// Quiet returns how long files must stay unchanged after a save before they are read.
func (f Folder) Quiet() time.Duration {
	return time.Duration(f.Config.Resources.WatchIntervalMilliseconds) * time.Millisecond
}

// FindFolder is OpenFolder for the author's tools, which also take the folder of one resource. In that case it
// returns the resource's name too, and the server that the resource is in. For a resource that is in no server,
// it makes up one that loads only that resource and its stand-ins.
func (p *Program) FindFolder(dir string, overrides ...string) (folder Folder, resource string, err error) {
	if _, err := os.Stat(filepath.Join(dir, manifest.FileName)); err != nil {
		folder, err := p.OpenFolder(dir, overrides...)
		return folder, "", err
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return folder, "", err
	}
	resource = filepath.Base(absolute)
	if around, found := serverAround(dir, absolute); found {
		folder, err = p.OpenFolder(around, overrides...)
		return folder, resource, err
	}

	parent := filepath.Join(dir, "..")
	alone := []string{"resources.root=.", "resources.load=" + resource}
	folder, err = p.OpenFolder(parent, append(alone, overrides...)...)
	if _, missing := os.Stat(filepath.Join(parent, StandInsFolder)); missing == nil {
		folder.Config.Resources.Load = append(folder.Config.Resources.Load, StandInsFolder+"/*")
	}
	return folder, resource, err
}

// serverAround returns the folder above the nearest one called resources that a resource is in. The result is
// relative if dir is, so that messages show paths as the user typed them.
func serverAround(dir, absolute string) (server string, found bool) {
	for parent := filepath.Dir(absolute); parent != filepath.Dir(parent); parent = filepath.Dir(parent) {
		dir = filepath.Join(dir, "..")
		if filepath.Base(parent) == config.Default().Resources.Root {
			return filepath.Join(dir, ".."), true
		}
	}
	return "", false
}
