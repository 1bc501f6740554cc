package datafiles

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/readyroom/readyroom/internal/disk"
)

// maxLinks limits how many symbolic links are followed in a row, since they may form a loop.
const maxLinks = 8

// backupWait is how long a change may wait for a running backup to close a file. Only on Windows does it have to.
const backupWait = 2 * time.Second

// Rename is that of os.Root, but waits for a file that is open elsewhere.
func (f Folder) Rename(from, to string) error {
	return disk.Retry(f.waitLimit(), func() error { return f.Root.Rename(from, to) })
}

// Remove is that of os.Root, but waits for a file that is open elsewhere.
func (f Folder) Remove(name string) error {
	return disk.Retry(f.waitLimit(), func() error { return f.Root.Remove(name) })
}

// waitLimit returns how long a change may hold up the loop for a file that is open elsewhere.
func (f Folder) waitLimit() time.Duration {
	if f.changes != nil {
		return backupWait
	}
	return disk.BriefWait
}

// prepare checks that a file of a size may be written, and makes its folders. A resource may write no Lua file,
// since a glob in its manifest might run it.
func (f Folder) prepare(name string, size int64) error {
	if name == "." || strings.EqualFold(path.Ext(name), ".lua") {
		return ErrPath
	}
	if size > MaxBytes {
		return ErrTooLarge
	}
	if info, err := f.Lstat(name); err == nil && info.IsDir() {
		return errNotFile
	}
	return f.MakeDirectory(path.Dir(name))
}

// MakeDirectory makes a folder and its parents, any of which may be there already.
func (f Folder) MakeDirectory(name string) error {
	info, err := f.Stat(name)
	switch {
	case err == nil && info.IsDir():
		return nil
	case err == nil:
		return ErrNotFolder
	case !errors.Is(err, fs.ErrNotExist) || name == ".":
		return err
	}

	if err := f.MakeDirectory(path.Dir(name)); err != nil {
		return err
	}
	f.willChange(name)
	err = f.Mkdir(name, folderMode)
	if errors.Is(err, fs.ErrExist) {
		return ErrNotFolder
	}
	if err == nil {
		f.trial.undoByRemoving(name)
	}
	return err
}

// willChange tells a running backup and a running load that a name is about to be made, replaced or removed.
func (f Folder) willChange(name string) {
	f.changes.note(f.Name(), name)
	f.trial.keepTime(path.Dir(name))
}

// RemoveFile removes a file, and never a folder.
func (f Folder) RemoveFile(name string) error {
	info, err := f.Lstat(name)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return errNotFile
	}
	f.willChange(name)
	if f.trial != nil {
		return f.trial.removeUndoably(name)
	}
	return f.Remove(name)
}

// Write replaces a file in one step, so that a crash leaves the old one or the new.
func (f Folder) Write(name string, data []byte) error {
	if err := f.prepare(name, int64(len(data))); err != nil {
		return err
	}
	f.willChange(name)
	err := f.WriteFile(DraftName, data, fileMode)
	if err == nil {
		err = f.trial.keep(name)
	}
	if err == nil {
		err = f.Rename(DraftName, name)
	}
	if err != nil {
		_ = f.Remove(DraftName)
	}
	return err
}

// Append adds to a file, which need not exist. If it fails, none of the text stays.
func (f Folder) Append(name, text string) error {
	name = f.followLinks(name)
	size, err := f.size(name)
	if errors.Is(err, fs.ErrNotExist) {
		return f.Write(name, []byte(text))
	}
	if err != nil {
		return err
	}
	if err := f.prepare(name, size+int64(len(text))); err != nil {
		return err
	}

	file, err := f.OpenFile(name, os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	f.changes.note(f.Name(), name)
	f.trial.keepLength(name, size)
	_, err = file.WriteString(text)
	err = errors.Join(err, file.Close())
	if err != nil {
		return errors.Join(err, truncate(f.Root, name, size))
	}
	return nil
}

// followLinks returns the name that a symbolic link stands for, which need not exist.
func (f Folder) followLinks(name string) string {
	for range maxLinks {
		target, err := f.Readlink(name)
		if err != nil || filepath.IsAbs(target) || path.IsAbs(filepath.ToSlash(target)) {
			break
		}
		name = path.Join(path.Dir(name), filepath.ToSlash(target))
	}
	return name
}

func truncate(root *os.Root, name string, size int64) error {
	file, err := root.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Truncate(size), file.Close())
}

// Move renames a file or folder. Only with overwrite does it replace a file.
func (f Folder) Move(from, to string, overwrite bool) error {
	source, err := f.Lstat(from)
	if err != nil {
		return err
	}
	if !overwrite {
		if err := f.CheckAbsent(to); err != nil {
			return err
		}
	}
	if err := f.prepare(to, 0); err != nil {
		return err
	}

	f.willChange(from)
	f.willChange(to)
	if target, err := f.Lstat(to); err == nil {
		if os.SameFile(source, target) {
			return nil
		}
		if source.IsDir() {
			return ErrNotFolder
		}
		if err := f.trial.keep(to); err != nil {
			return err
		}
	}

	if err := f.Rename(from, to); err != nil {
		return err
	}
	f.trial.undoByRenaming(to, from)
	return nil
}
