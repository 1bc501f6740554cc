package rig

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/datafiles"
)

// locate gives a resource a copy of its folder, made when it first uses a file.
func (r *Rig) locate(b *catalog.Location) (dir string, err error) {
	if r.scratch == "" {
		r.scratch, err = os.MkdirTemp("", "readyroom-test")
		if err != nil {
			return "", err
		}
	}
	dir = filepath.Join(r.scratch, b.Name)
	planned := r.plan.Catalog.Bundles[b.Name]
	isInFolder := planned != nil && &planned.Location == b && !b.BuiltIn
	if os.Mkdir(dir, 0o700) != nil || !isInFolder {
		return dir, nil
	}
	return dir, copyFolder(dir, filepath.Join(r.plan.Root(), b.Dir))
}

func copyFolder(to, from string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && catalog.IsHidden(entry.Name()):
			return fs.SkipDir
		case name == datafiles.DataDir && entry.Type() == fs.ModeSymlink:
			return copyFolder(filepath.Join(to, name), filepath.Join(from, name))
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o700)
		}
		if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > datafiles.MaxBytes {
			return err
		}
		data, err := os.ReadFile(filepath.Join(from, name))
		return cmp.Or(err, os.WriteFile(filepath.Join(to, name), data, 0o600))
	})
}
