package server

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/manifest"
	"github.com/readyroom/readyroom/resources"
)

// Folder is a server's folder with its settings.
type Folder struct {
	Dir    string
	Config config.Config
}

// OpenFolder reads a server's settings, with overrides as --set takes them.
func OpenFolder(dir string, overrides ...string) (Folder, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return Folder{}, fmt.Errorf("%s is not a folder; give the one that has resources/ in it", dir)
	}
	if _, err := os.Stat(filepath.Join(dir, manifest.FileName)); err == nil {
		return Folder{}, fmt.Errorf("%s is a resource; give the server's folder, the one that has resources/ in it", dir)
	}
	settings, err := config.Load(dir, overrides...)
	return Folder{dir, settings}, err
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
