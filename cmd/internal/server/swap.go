package server

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/readyroom/readyroom/cmd/internal/secrets"
	"github.com/readyroom/readyroom/internal/datafiles"
	"github.com/readyroom/readyroom/internal/disk"
)

// A restore notes its swaps in the private folder. The name of the note says how
// far it has come, and so what to do if it was interrupted.
const (
	stagingNote  = datafiles.ReservedPrefix + "staging"  // Nothing has changed: drop the new files.
	swappingNote = datafiles.ReservedPrefix + "swapping" // Put the old files back.
	swappedNote  = datafiles.ReservedPrefix + "swapped"  // The restore has happened: put the old files away.
	restoreLock  = datafiles.ReservedPrefix + "lock"

	// replacedDir is where, in the private folder, a restore puts the files that were in its way.
	replacedDir = "replaced"
)

// swap replaces entries of one folder. The new and the old ones wait
// inside that folder, so each step is a rename, whichever disk it is on.
type swap struct {
	Dir     string   // from the server's folder if it is below it, so that a copy of that folder mends itself
	Part    string   // its name in a backup
	Work    string   // the name of the folder in which the entries wait
	Made    []string // the folders that were made for it, innermost first, in the form of Dir
	In, Out []string // the names that come and go

	isData bool
}

// swapper makes the swaps of a restore, all or none.
type swapper struct {
	Folder
	private string
	swaps   []*swap
}

// lockForRestore waits for any running restore, and then keeps others out until unlock is called. If a restore
// was interrupted, it clears up, and reports whether that restore was undone.
func (f Folder) lockForRestore(private string) (unlock func(), undone bool, err error) {
	unlock, err = lockedfile.MutexAt(filepath.Join(private, restoreLock)).Lock()
	if err != nil {
		return nil, false, err
	}
	s := &swapper{Folder: f, private: private}
	undone = s.has(stagingNote) || s.has(swappingNote)
	if _, err := s.settle(); err != nil {
		unlock()
		return nil, false, fmt.Errorf("cannot clear up after an interrupted restore: %w", err)
	}
	return unlock, undone, nil
}

func (s *swapper) note(name string) string { return filepath.Join(s.private, name) }

func (s *swapper) has(note string) bool { return exists(s.note(note)) }

func exists(name string) bool {
	_, err := os.Lstat(name)
	return !errors.Is(err, fs.ErrNotExist)
}

// work is the folder in which a swap keeps its new entries, and then the old ones.
func (s *swapper) work(w *swap) string  { return filepath.Join(s.Path(w.Dir), w.Work) }
func (s *swapper) fresh(w *swap) string { return filepath.Join(s.work(w), "new") }
func (s *swapper) old(w *swap) string   { return filepath.Join(s.work(w), "old") }

func (s *swapper) write(note string) error {
	return secrets.Create(s.note(note), func(out io.Writer) error { return gob.NewEncoder(out).Encode(s.swaps) })
}

func (s *swapper) read(note string) error {
	in, err := os.Open(s.note(note))
	if err != nil {
		return err
	}
	defer in.Close()
	s.swaps = nil
	return gob.NewDecoder(in).Decode(&s.swaps)
}

// flush keeps a power cut from storing a later step without an earlier one.
func (s *swapper) flush() error {
	for _, w := range s.swaps {
		if dir := s.work(w); exists(dir) {
			if err := flushTree(dir); err != nil {
				return err
			}
		}
	}
	return nil
}

// exchange puts the staged entries in place. Its last step is the one at which the restore has happened.
func (s *swapper) exchange() error {
	if err := s.write(swappingNote); err != nil {
		return err
	}
	if err := s.flush(); err != nil {
		return err
	}
	for _, w := range s.swaps {
		if err := moveEntries(w.Out, s.Path(w.Dir), s.old(w)); err != nil {
			return err
		}
		if err := moveEntries(w.In, s.fresh(w), s.Path(w.Dir)); err != nil {
			return err
		}
	}
	if err := errors.Join(s.flush(), os.Remove(s.note(stagingNote))); err != nil {
		return err
	}
	return disk.Rename(s.note(swappingNote), s.note(swappedNote))
}

// moveEntries moves the named entries from one folder to another, and passes over those that are not there.
func moveEntries(names []string, from, to string) error {
	for _, name := range names {
		err := disk.Rename(filepath.Join(from, name), filepath.Join(to, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// settle ends a restore by what its notes say, and returns the folders that hold replaced files.
// It can itself be interrupted and run again.
func (s *swapper) settle() (replaced []string, err error) {
	if s.has(swappedNote) {
		return s.putAway()
	}
	if s.has(swappingNote) {
		if err := s.putBack(); err != nil {
			return nil, err
		}
	}
	if !s.has(stagingNote) {
		return nil, nil
	}
	if err := s.read(stagingNote); err != nil {
		return nil, err
	}
	for _, w := range slices.Backward(s.swaps) {
		if err := os.RemoveAll(s.work(w)); err != nil {
			return nil, err
		}
		for _, made := range w.Made {
			_ = os.Remove(s.Path(made)) // It stays if something else is in it.
		}
	}
	return nil, os.Remove(s.note(stagingNote))
}

// putBack undoes the swaps of a restore that did not finish.
func (s *swapper) putBack() error {
	if err := s.read(swappingNote); err != nil {
		return err
	}
	for _, w := range slices.Backward(s.swaps) {
		arrived := slices.DeleteFunc(w.In, func(name string) bool { return exists(filepath.Join(s.fresh(w), name)) })
		if err := moveEntries(arrived, s.Path(w.Dir), s.fresh(w)); err != nil {
			return err
		}
		if err := moveEntries(w.Out, s.old(w), s.Path(w.Dir)); err != nil {
			return err
		}
	}
	if err := s.flush(); err != nil {
		return err
	}
	return disk.Rename(s.note(swappingNote), s.note(stagingNote))
}

// putAway moves the old files to the private folder. Those that do not fit there stay where they are.
func (s *swapper) putAway() (replaced []string, err error) {
	if err := s.read(swappedNote); err != nil {
		return nil, err
	}
	target := filepath.Join(s.private, replacedDir, time.Now().UTC().Format("2006-01-02T15-04-05.000"))
	for _, w := range s.swaps {
		if entries, _ := os.ReadDir(s.old(w)); len(entries) > 0 {
			if moveTree(s.old(w), filepath.Join(target, w.Part)) != nil {
				replaced = append(replaced, s.old(w))
				continue
			}
			if !slices.Contains(replaced, target) {
				replaced = append(replaced, target)
			}
		}
		_ = os.RemoveAll(s.work(w)) // Scripts and backups do not see what is left of it.
	}
	return replaced, os.Remove(s.note(swappedNote))
}

// moveTree renames a folder, or copies it if the target is on another disk.
func moveTree(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil || disk.Rename(from, to) == nil {
		return err
	}
	if err := copyTree(from, to, func(string, fs.DirEntry) bool { return true }); err != nil {
		return errors.Join(err, os.RemoveAll(to))
	}
	return flushTree(to)
}
