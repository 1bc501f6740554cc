package datafiles

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
)

// trial undoes what a load has changed in one data folder, if that load fails or is dropped.
//
// The changes are made on disk, so a script reads its own writes. A file that is replaced or
// removed stays under a reserved name until the load ends. Undoing then only renames, removes
// and truncates, all of which work on a full disk.
//
// Outside a load the trial is nil, on which the methods that keep or undo something do nothing.
type trial struct {
	instance *engine.Instance
	root     Folder
	kept     int  // It counts the reserved names that are taken.
	failed   bool // An undo has failed, so a kept file may be the only copy.
}

// trials holds the trials of the running load, by their folders.
type trials map[string]*trial

// trialOf returns the trial of a data folder, or nil if no load is running.
func trialOf(i *engine.Instance, dir string) (*trial, error) {
	if !i.Host.Store.Trying() {
		return nil, nil
	}
	running := engine.SharedFrom(i.Host, func(*engine.Host) trials { return trials{} })
	if t := running[dir]; t != nil {
		return t, nil
	}

	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	t := &trial{instance: i, root: Folder{Root: root, changes: *changesOf(i.Host)}}
	running[dir] = t
	i.Host.Store.AfterTrial(func() {
		delete(running, dir)
		t.close()
	})
	return t, nil
}

// keptName returns the reserved name of the nth file that a trial keeps.
func keptName(n int) string { return fmt.Sprint(ReservedPrefix, "undo-", n) }

// freeName returns the first reserved name that is not taken. It passes over
// those that a server left when it was killed in a load.
func (t *trial) freeName() string {
	for {
		if _, err := t.root.Lstat(keptName(t.kept)); err != nil {
			return keptName(t.kept)
		}
		t.kept++
	}
}

// close removes the kept files. The last goes first, so that a kill leaves no gap in their numbers.
func (t *trial) close() {
	defer t.root.Close()
	if t.failed {
		return
	}
	t.freeName() // This also counts the files that a killed server has left.
	for n := t.kept - 1; n >= 0; n-- {
		_ = t.root.Remove(keptName(n)) // An undo may have moved it back.
	}
}

// remember has undo called if the load fails. If undo fails too, that is logged, and the kept files stay.
func (t *trial) remember(undo func() error) {
	if t == nil {
		return
	}
	t.instance.Host.Store.Remember(nil, func() {
		if err := undo(); err != nil {
			t.failed = true
			t.instance.Log.Error(fmt.Sprintf("cannot undo a change that the load made in %s: %s", t.root.Name(), err))
		}
	})
}

func (t *trial) undoByRenaming(from, to string) {
	t.remember(func() error { return t.root.Rename(from, to) })
}

func (t *trial) undoByRemoving(name string) {
	t.remember(func() error {
		if err := t.root.Remove(name); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// keep makes it possible to undo the replacing of a file, which need not exist. Call it before the change.
func (t *trial) keep(name string) error {
	if t == nil {
		return nil
	}
	if _, err := t.root.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		t.undoByRemoving(name)
		return nil
	}

	// With a hard link the name is never missing, even after a kill. But not every file can be linked.
	kept := t.freeName()
	if t.root.Link(name, kept) != nil {
		return t.removeUndoably(name)
	}
	t.kept++
	t.undoByRenaming(kept, name)
	return nil
}

// removeUndoably removes a file in a way that can be undone.
func (t *trial) removeUndoably(name string) error {
	kept := t.freeName()
	if err := t.root.Rename(name, kept); err != nil {
		return err
	}
	t.kept++
	t.undoByRenaming(kept, name)
	return nil
}

// keepLength makes it possible to undo the growth of a file. Call it before the change.
func (t *trial) keepLength(name string, size int64) {
	t.keepTime(name)
	t.remember(func() error { return truncate(t.root.Root, name, size) })
}

// keepTime makes it possible to put back the time at which a file or folder was modified. Call it before the change.
func (t *trial) keepTime(name string) {
	if t == nil {
		return
	}
	if info, err := t.root.Stat(name); err == nil {
		t.remember(func() error {
			_ = t.root.Chtimes(name, time.Time{}, info.ModTime()) // It fails unless we own the file.
			return nil
		})
	}
}
