package server

import (
	"archive/zip"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/cmd/internal/secrets"
	"github.com/readyroom/readyroom/host/store"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/datafiles"
	"github.com/readyroom/readyroom/internal/disk"
	"github.com/readyroom/readyroom/internal/storage"
)

// restore is a restore that is in progress. It stages every new file first, and then swaps them all in.
type restore struct {
	swapper
	data   *dataFolders
	found  *catalog.Catalog
	byPart map[string]*swap
	byData map[string]*swap // by the real path of a data folder, which resources may share
}

// Restore puts a backup into the folder, whose server must not be running. It does so
// whole or not at all, and returns the folders to which it moved the older files.
func (f Folder) Restore(backup string) (replaced []string, err error) {
	archive, err := zip.OpenReader(backup)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", backup, err)
	}
	defer archive.Close()
	if archive.Comment != backupFormat && archive.Comment != firstBackupFormat {
		return nil, fmt.Errorf("%s is not a backup of format 1 or 2", backup)
	}
	private, err := secrets.Dir(f.Dir)
	if err != nil {
		return nil, err
	}
	unlock, _, err := f.lockForRestore(private)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := store.CheckUnused(filepath.Join(private, storage.FileName)); err != nil {
		return nil, err
	}
	r := &restore{
		swapper: swapper{Folder: f, private: private},
		found:   f.Scanner().Latest(),
		byPart:  map[string]*swap{},
		byData:  map[string]*swap{},
	}
	r.data, err = f.openData(private, r.found)
	if err != nil {
		return nil, err
	}
	failure := r.stage(archive.File)
	if failure == nil {
		failure = r.exchange()
	}
	replaced, err = r.settle()
	switch {
	case failure != nil && err != nil:
		return nil, fmt.Errorf("%s: %w; the next run or restore puts the old files back (%w)", backup, failure, err)
	case failure != nil:
		return nil, fmt.Errorf("%s: %w; nothing was changed", backup, failure)
	case err != nil:
		return replaced, fmt.Errorf("%s was restored, but clearing up failed: %w", backup, err)
	}
	return replaced, nil
}

// stage writes all the new files beside the old ones.
func (r *restore) stage(entries []*zip.File) error {
	folders, err := r.data.all(r.found)
	if err != nil {
		return err
	}
	r.addSwap(privatePart, datafiles.RealPath(r.private))
	for _, part := range slices.Sorted(maps.Keys(folders)) {
		if exists(folders[part]) {
			r.addDataSwap(part, folders[part])
		}
	}
	targets := make([]string, len(entries))
	for n, entry := range entries {
		targets[n], err = r.targetOf(entry.Name)
		if err != nil {
			return fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	if err := r.write(stagingNote); err != nil {
		return err
	}
	for _, w := range r.swaps {
		if err := errors.Join(os.MkdirAll(r.fresh(w), 0o755), os.MkdirAll(r.old(w), 0o700)); err != nil {
			return err
		}
	}
	for n, entry := range entries {
		if err := extract(entry, targets[n]); err != nil {
			return fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	if err := renameEventLog(filepath.Join(r.fresh(r.byPart[privatePart]), storage.FileName)); err != nil {
		return err
	}
	for _, w := range r.swaps {
		if err := r.listEntries(w); err != nil {
			return err
		}
	}
	return nil
}

// addSwap plans to replace entries of a folder with a part of the backup.
func (r *restore) addSwap(part, dir string) *swap {
	server := datafiles.RealPath(r.Dir)
	portable := func(name string) string {
		if below, err := filepath.Rel(server, name); err == nil && filepath.IsLocal(below) {
			return below
		}
		return name
	}
	w := &swap{Dir: portable(dir), Part: part, Work: datafiles.ReservedPrefix + "restore-" + rand.Text()}
	for ; !exists(dir); dir = filepath.Dir(dir) {
		w.Made = append(w.Made, portable(dir))
	}
	r.swaps = append(r.swaps, w)
	r.byPart[part] = w
	return w
}

func (r *restore) addDataSwap(part, dir string) {
	if r.byData[dir] == nil {
		r.byData[dir] = r.addSwap(part, dir)
		r.byData[dir].isData = true
	}
	r.byPart[part] = r.byData[dir]
}

// targetOf checks the name of an entry, and returns where it is staged.
func (r *restore) targetOf(entry string) (string, error) {
	part, name, _ := strings.Cut(entry, "/")
	switch {
	case !filepath.IsLocal(name) || path.Clean(name) != strings.TrimSuffix(name, "/"):
		// The name could lead out of the folder.
	case part == privatePart:
		return filepath.Join(r.fresh(r.byPart[part]), name), nil
	case part == accessPart && name == aclName:
		list := datafiles.RealPath(r.Path(r.Config.AccessControl.File))
		return filepath.Join(r.fresh(r.addSwap(part, filepath.Dir(list))), filepath.Base(list)), nil
	case part == resourcesPart:
		dir, name, isData := r.cutAtData(name)
		if !isData {
			break
		}
		part = path.Join(resourcesPart, dir, datafiles.DataDir)
		if r.byPart[part] == nil {
			b := r.found.Bundles[path.Base(dir)] // It may have moved to another category.
			if b == nil || b.BuiltIn {
				b = &catalog.Bundle{Location: catalog.Location{Name: path.Base(dir), Dir: dir}}
			}
			folder, err := r.data.locate(&b.Location)
			if err != nil {
				return "", err
			}
			r.addDataSwap(part, datafiles.RealPath(folder))
		}
		return filepath.Join(r.fresh(r.byPart[part]), name), nil
	}
	return "", errors.New("no backup has such a file")
}

// cutAtData splits a path into a resource's folder and a name in its data.
func (r *restore) cutAtData(entry string) (dir, name string, found bool) {
	const separator = "/" + datafiles.DataDir + "/"
	// A resource or a category may itself be called data, so one that is known comes first.
	for known := path.Dir(entry); known != "."; known = path.Dir(known) {
		if b := r.found.Bundles[path.Base(known)]; b != nil && b.Dir == known {
			if name, found := strings.CutPrefix(entry, known+separator); found {
				return known, name, true
			}
		}
	}
	return strings.Cut(entry, separator)
}

func extract(entry *zip.File, target string) error {
	if strings.HasSuffix(entry.Name, "/") {
		return os.MkdirAll(target, 0o755)
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	in, err := entry.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	return writeFile(target, in, 0o600)
}

// renameEventLog checks a staged store, and keeps receivers from taking its next events for repeats.
func renameEventLog(database string) error {
	if !exists(database) {
		return errors.New("it has no store")
	}
	data, err := store.Open(database, func(error) {}) // Close reports it.
	if err != nil {
		return err
	}
	controller.Rename((*storage.Store)(data))
	return data.Close()
}

// listEntries decides what a swap moves. All of a data folder goes, so that no later file
// stays. Its Lua files and links, which no backup holds, come back with the new files.
func (r *restore) listEntries(w *swap) (err error) {
	if w.isData {
		stays := func(name string, entry fs.DirEntry) bool {
			return isCode(entry) || disk.Kind(name, entry.Type()) == fs.ModeSymlink
		}
		if err := copyTree(r.Path(w.Dir), r.fresh(w), stays); err != nil {
			return err
		}
	}
	w.In, err = namesIn(r.fresh(w))
	if err != nil {
		return err
	}
	w.Out = w.In
	switch {
	case w.isData:
		w.Out, err = namesIn(r.Path(w.Dir))
	case w.Part == privatePart && !slices.Contains(w.In, bundledFiles):
		w.Out = append(slices.Clone(w.In), bundledFiles)
	}
	return err
}

func namesIn(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !datafiles.IsReserved(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}
