package server

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/readyroom/readyroom/cmd/internal/secrets"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/datafiles"
)

const (
	// bundledFiles is where, in the private folder, the bundled resources have their own.
	bundledFiles = "files"
	// dataRootFile, in the private folder, holds the value that resources.dataRoot last had.
	dataRootFile = "data-root"
	// adoptedMark, in a folder of the data root, says that the resource's own data/ has been copied there.
	adoptedMark = datafiles.ReservedPrefix + "adopted"
)

// dataFolders finds the folders in which resources keep their files. It is safe for concurrent use.
type dataFolders struct {
	Folder
	private  string
	root     string // of resources.dataRoot, or ""
	adopting sync.Mutex
}

func (s *server) provideFiles(found *catalog.Catalog) (err error) {
	s.data, err = s.openData(s.private, found)
	if err != nil {
		return err
	}
	datafiles.SetLocator(s.host, s.data.ownFolder)
	datafiles.SetDataLocator(s.host, s.data.locate)
	return nil
}

// openData checks resources.dataRoot, and brings the data of the resources there.
func (f Folder) openData(private string, found *catalog.Catalog) (*dataFolders, error) {
	d := &dataFolders{Folder: f, private: private}
	if setting := f.Config.Resources.DataRoot; setting != "" {
		d.root = f.Path(setting)
		if d.overlapsServer(d.root) || encloses(f.Root(), d.root) {
			return nil, fmt.Errorf("resources.dataRoot: %s must be apart from %s and %s", d.root, f.Root(), private)
		}
	}
	if err := d.noteRoot(); err != nil || d.root == "" {
		return d, err
	}
	for _, name := range found.Names() {
		if _, err := d.locate(&found.Bundles[name].Location); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// encloses reports whether inner is outer, or lies below it, once links are followed.
func encloses(outer, inner string) bool {
	below, err := filepath.Rel(datafiles.RealPath(outer), datafiles.RealPath(inner))
	return err == nil && filepath.IsLocal(below)
}

// overlapsServer reports a folder through which a script would reach the secrets or the code.
func (d *dataFolders) overlapsServer(dir string) bool {
	return encloses(dir, d.private) || encloses(d.private, dir) || encloses(dir, d.Root())
}

// noteRoot refuses a setting that would hide the data that an earlier run kept in a data root.
func (d *dataFolders) noteRoot() error {
	note := filepath.Join(d.private, dataRootFile)
	setting := d.Config.Resources.DataRoot
	noted, err := os.ReadFile(note)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(noted) > 0 {
		last := d.Path(string(noted))
		_, missing := os.Stat(last)
		same := d.root != "" && datafiles.RealPath(last) == datafiles.RealPath(d.root)
		switch {
		case same && missing != nil:
			const advice = "bring that folder back, or delete %s to do without its files"
			return fmt.Errorf("resources.dataRoot: %w; "+advice, missing, note)
		case same:
			return nil
		case missing == nil:
			return fmt.Errorf("resources.dataRoot is %q, but the resources' files are in %s; "+
				"set it back, or move the files and remove that folder", setting, last)
		}
	}
	if err := os.RemoveAll(note); err != nil || setting == "" {
		return err
	}
	if err := os.MkdirAll(d.root, 0o755); err != nil {
		return fmt.Errorf("resources.dataRoot: %w", err)
	}
	return secrets.Create(note, func(out io.Writer) error {
		_, err := io.WriteString(out, setting)
		return err
	})
}

// ownFolder returns a resource's folder on the disk. A bundled resource gets one in the private folder.
func (d *dataFolders) ownFolder(b *catalog.Location) (string, error) {
	if !b.BuiltIn {
		return filepath.Join(d.Root(), b.Dir), nil
	}
	dir := filepath.Join(d.private, bundledFiles, b.Name)
	return dir, os.MkdirAll(dir, 0o700)
}

// locate returns a resource's data folder, which need not exist.
func (d *dataFolders) locate(b *catalog.Location) (string, error) {
	own, err := d.ownFolder(b)
	dir := filepath.Join(own, datafiles.DataDir)
	if err != nil || b.BuiltIn {
		return dir, err
	}
	if _, err := os.Readlink(dir); err == nil && d.overlapsServer(dir) {
		return "", fmt.Errorf("%s is a link that leads to the server's own files", dir)
	}
	if d.root == "" {
		return dir, nil
	}
	outside := filepath.Join(d.root, b.Name)
	if err := d.adopt(dir, outside); err != nil {
		return "", fmt.Errorf("resources.dataRoot: cannot copy %s to %s: %w", dir, outside, err)
	}
	return outside, nil
}

// adopt copies a data folder into the data root, once. It replaces no file, so it can go on after a kill.
func (d *dataFolders) adopt(from, to string) error {
	d.adopting.Lock()
	defer d.adopting.Unlock()
	mark := filepath.Join(to, adoptedMark)
	if _, err := os.Lstat(mark); err == nil {
		return nil
	}
	if !exists(from) {
		return nil
	}
	isData := func(_ string, entry fs.DirEntry) bool { return !isCode(entry) }
	if err := copyTree(from, to, isData); err != nil {
		return err
	}
	if err := flushTree(to); err != nil {
		return err
	}
	return os.WriteFile(mark, nil, 0o644)
}

// isCode reports a Lua file. A resource writes none, so one in a data folder came with it.
func isCode(entry fs.DirEntry) bool {
	return !entry.IsDir() && strings.EqualFold(filepath.Ext(entry.Name()), ".lua")
}
