package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// These start a path that may be longer than 260 characters, on a drive and on a network share.
const (
	longPrefix      = `\\?\`
	longSharePrefix = `\\?\UNC\`
)

// systemPath returns a path in the form that the system's calls take, whatever its length.
func systemPath(name string) (*uint16, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	switch {
	case strings.HasPrefix(name, longPrefix) || strings.HasPrefix(name, `\\.\`):
		// The path is in that form already.
	case strings.HasPrefix(name, `\\`):
		name = longSharePrefix + strings.TrimPrefix(name, `\\`)
	default:
		name = longPrefix + name
	}
	return windows.UTF16PtrFromString(name)
}

// openHandle opens a file or folder, and lets others read, write, rename and remove it.
func openHandle(name string, access, flags uint32) (windows.Handle, error) {
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	flags |= windows.FILE_FLAG_BACKUP_SEMANTICS // Without this flag a folder cannot be opened.

	handle := windows.InvalidHandle
	path, err := systemPath(name)
	if err == nil {
		handle, err = windows.CreateFile(path, access, shareAll, nil, windows.OPEN_EXISTING, flags, 0)
	}
	if err != nil {
		return handle, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return handle, nil
}

func openShared(name string) (*os.File, error) {
	handle, err := openHandle(name, windows.GENERIC_READ, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), name), nil
}

func openFolder(name string) (*os.File, error) { return Open(name) }

// isInUse reports whether an error may mean that a file is open elsewhere.
func isInUse(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// resolve asks the system where a path leads, because filepath.EvalSymlinks does not follow junctions.
func resolve(name string) (string, error) {
	handle, err := openHandle(name, 0, 0)
	if err != nil {
		return "", err
	}
	defer windows.Close(handle)

	var buffer [windows.MAX_LONG_PATH]uint16
	if _, err := windows.GetFinalPathNameByHandle(handle, &buffer[0], uint32(len(buffer)), 0); err != nil {
		return filepath.EvalSymlinks(name) // The drivers of some virtual disks cannot answer.
	}
	resolved := windows.UTF16ToString(buffer[:])
	if share, isShare := strings.CutPrefix(resolved, longSharePrefix); isShare {
		return `\\` + share, nil
	}
	return strings.TrimPrefix(resolved, longPrefix), nil
}

// copyJunction makes an empty folder, and gives it the reparse data that makes another folder a junction.
func copyJunction(from, to string) error {
	data := make([]byte, windows.MAXIMUM_REPARSE_DATA_BUFFER_SIZE)
	var size uint32
	err := withJunction(from, 0, func(h windows.Handle) error {
		const get = windows.FSCTL_GET_REPARSE_POINT
		return windows.DeviceIoControl(h, get, nil, 0, &data[0], uint32(len(data)), &size, nil)
	})
	if err != nil {
		return err
	}

	if err := os.Mkdir(to, 0o755); err != nil {
		return err
	}
	err = withJunction(to, windows.GENERIC_WRITE, func(h windows.Handle) error {
		return windows.DeviceIoControl(h, windows.FSCTL_SET_REPARSE_POINT, &data[0], size, nil, 0, new(uint32), nil)
	})
	if err != nil {
		return errors.Join(err, os.Remove(to))
	}
	return nil
}

// withJunction calls use with a handle of a junction itself, and not of the folder that it leads to.
func withJunction(name string, access uint32, use func(windows.Handle) error) error {
	handle, err := openHandle(name, access, windows.FILE_FLAG_OPEN_REPARSE_POINT)
	if err != nil {
		return err
	}
	defer windows.Close(handle)
	if err := use(handle); err != nil {
		return &fs.PathError{Op: "copy junction", Path: name, Err: err}
	}
	return nil
}

// renameNew renames a file unless the new name is taken.
func renameNew(from, to string) error {
	source, sourceErr := systemPath(from)
	target, targetErr := systemPath(to)
	if err := errors.Join(sourceErr, targetErr); err != nil {
		return renameError(from, to, err)
	}
	move := func() error { return windows.MoveFileEx(source, target, windows.MOVEFILE_WRITE_THROUGH) }
	return renameError(from, to, Retry(BriefWait, move))
}
