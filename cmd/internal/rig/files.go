package rig

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/datafiles"
	"github.com/readyroom/readyroom/internal/disk"
)

// locate returns the folder in which a resource's file operations happen. That is a temporary copy of the
// resource's own folder, made when it first uses a file, so that a test changes nothing.
func (r *Rig) locate(b *catalog.Location) (dir string, err error) {
	if r.scratch == "" {
		r.scratch, err = os.MkdirTemp("", "readyroom-test")
		if err != nil {
			return "", err
		}
	}

	dir = filepath.Join(r.scratch, b.Name)
	isNew := os.Mkdir(dir, 0o700) == nil
	planned := r.plan.Catalog.Bundles[b.Name]
	isOnDisk := planned != nil && &planned.Location == b && !b.BuiltIn
	if !isNew || !isOnDisk {
		return dir, nil
	}
	return dir, copyFolder(dir, filepath.Join(r.plan.Root(), b.Dir))
}

// copyFolder copies the files that a resource can read. It skips hidden folders and files that are too large, and
// follows no link but that of the data folder.
func copyFolder(to, from string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && catalog.IsHidden(entry.Name()):
			return fs.SkipDir
		case name == datafiles.DataDir && disk.MayBeLink(entry.Type()):
			return copyFolder(filepath.Join(to, name), filepath.Join(from, name))
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o700)
		}

		info, err := entry.Info()
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() || info.Size() > datafiles.MaxBytes {
			return nil
		}
		data, err := os.ReadFile(filepath.Join(from, name))
		return cmp.Or(err, os.WriteFile(filepath.Join(to, name), data, 0o600))
	})
}
