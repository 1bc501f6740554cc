//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

func resolve(name string) (string, error) { return filepath.EvalSymlinks(name) }

func openShared(name string) (*os.File, error) { return os.Open(name) }

// openFolder refuses anything but a folder, since opening a named pipe would block.
func openFolder(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_RDONLY|unix.O_DIRECTORY, 0)
}

// isInUse reports false, since an open file is in nobody's way here.
func isInUse(error) bool { return false }

// copyJunction fails, since only Windows has junctions.
func copyJunction(from, to string) error {
	return &os.LinkError{Op: "junction", Old: from, New: to, Err: errors.ErrUnsupported}
}

// renameNew renames a file unless the new name is taken.
func renameNew(draft, name string) error {
	return publishBy(draft, name, renameExclusive, renameLocked)
}

// renameLocked is for a disk that can only rename, and replaces files when it does. A lock keeps every other call
// of Publish on this machine from coming between the check and the rename.
func renameLocked(draft, name string) error {
	unlock, err := lockFolderOf(name)
	if err != nil {
		return err
	}
	defer unlock()

	_, err = os.Lstat(name)
	switch {
	case err == nil:
		return renameError(draft, name, fs.ErrExist)
	case errors.Is(err, fs.ErrNotExist):
		return os.Rename(draft, name)
	}
	return err
}

// lockFolderOf waits for the lock of the folder that has a name in it. The lock ends with its process, so a kill
// leaves nothing to clear up. A disk that has no locks is used without one.
func lockFolderOf(name string) (unlock func(), err error) {
	folder, err := os.Open(filepath.Dir(name))
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = folder.Close() }

	for {
		err := unix.Flock(int(folder.Fd()), unix.LOCK_EX)
		if err == nil || errors.Is(err, errors.ErrUnsupported) {
			return unlock, nil
		}
		if !errors.Is(err, unix.EINTR) {
			unlock()
			return nil, &fs.PathError{Op: "lock", Path: folder.Name(), Err: err}
		}
	}
}
