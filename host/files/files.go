// Package files is a resource's data folder, and keeps the resource inside it.
package files

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// DataDir is the folder, in a resource's own, that it may write.
	DataDir = "data"
	// MaxBytes limits one file.
	MaxBytes = 4 << 20
	// DraftName is a file that is being written, and is no part of the data.
	DraftName = ".readyroom-draft"

	maxPathBytes = 512
)

// Why a call fails.
const (
	ErrPath        = rt.Reason("invalid_path")
	ErrOutside     = rt.Reason("path_outside_resource")
	ErrNotFound    = rt.Reason("not_found")
	ErrTooLarge    = rt.Reason("file_too_large")
	ErrNotFolder   = rt.Reason("not_a_directory")
	errExists      = rt.Reason("already_exists")
	errNotFile     = rt.Reason("not_a_file")
	errUnavailable = rt.Reason("filesystem_unavailable")
	errFailed      = rt.Reason("io_error")
)

// Locator is the host's service that gives a resource's folder on disk. Without one there are no files.
type Locator func(bundle *catalog.Bundle) (dir string, err error)

// Folder is one that no path or symbolic link leads out of. Paths must come from Clean.
type Folder struct{ *os.Root }

// Clean gives a script's path as a Folder takes it.
func Clean(name string) (string, error) {
	cleaned := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	switch {
	case len(name) > maxPathBytes || path.IsAbs(cleaned) || strings.ContainsAny(name, ":\x00") || path.Base(cleaned) == DraftName:
		return "", ErrPath
	case strings.HasPrefix(cleaned+"/", "../"):
		return "", ErrOutside
	}
	return cleaned, nil
}

// Access is which folder to use, and how.
type Access int

// The kinds of Access.
const (
	Shipped Access = iota // the resource's whole folder, for reading
	Reading
	Writing
)

// Use runs work in a resource's folder, and gives its error as a Reason.
func Use(i *host.Instance, access Access, work func(Folder) error) error {
	err := use(i, access, work)
	switch _, isReason := errors.AsType[rt.Reason](err); {
	case err == nil || isReason:
		return err
	case errors.Is(err, fs.ErrNotExist):
		return ErrNotFound
	case errors.Is(err, syscall.ENOTDIR):
		return ErrNotFolder
	case strings.HasSuffix(err.Error(), "path escapes from parent"): // package os has no value for it
		return ErrOutside
	}
	return fmt.Errorf("%w: %w", errFailed, err)
}

func use(i *host.Instance, access Access, work func(Folder) error) error {
	locate := host.Service[Locator](i.Host, nil)
	if locate == nil {
		return errUnavailable
	}
	dir, err := locate(i.Bundle())
	if err != nil {
		return err
	}
	own, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer own.Close()
	if access == Shipped {
		return work(Folder{own})
	}
	if access == Writing {
		_ = own.Mkdir(DataDir, 0o755) // if it is still missing, OpenRoot says so
	}
	data, err := own.OpenRoot(DataDir)
	if err != nil {
		return err
	}
	defer data.Close()
	return work(Folder{data})
}

// size gives that of a plain file.
func (f Folder) size(name string) (int64, error) {
	info, err := f.Stat(name)
	if err != nil {
		return 0, err
	} else if !info.Mode().IsRegular() {
		return 0, errNotFile
	}
	return info.Size(), nil
}

// Read gives a file's bytes.
func (f Folder) Read(name string) ([]byte, error) {
	if size, err := f.size(name); err != nil || size > MaxBytes {
		return nil, cmp.Or[error](err, ErrTooLarge)
	}
	return f.ReadFile(name)
}

// prepare makes the folders for a file. A resource writes no Lua, which a glob of its manifest might run.
func (f Folder) prepare(name string, size int64) error {
	if name == "." || strings.EqualFold(path.Ext(name), ".lua") {
		return ErrPath
	} else if size > MaxBytes {
		return ErrTooLarge
	}
	if info, err := f.Lstat(name); err == nil && info.IsDir() {
		return errNotFile
	}
	return f.MakeDirectory(path.Dir(name))
}

// MakeDirectory makes a folder and its parents, any of which may be there already.
func (f Folder) MakeDirectory(name string) error {
	err := f.MkdirAll(name, 0o755)
	if errors.Is(err, fs.ErrExist) {
		return ErrNotFolder
	}
	return err
}

// List describes what is in a folder, by name. It leaves out a link that cannot be followed.
func (f Folder) List(dir string) (infos []fs.FileInfo, err error) {
	if info, err := f.Stat(dir); err != nil || !info.IsDir() {
		return nil, cmp.Or[error](err, ErrNotFolder)
	}
	entries, err := fs.ReadDir(f.FS(), dir)
	for _, entry := range entries {
		info, unreadable := entry.Info()
		if entry.Type() == fs.ModeSymlink {
			info, unreadable = f.Stat(path.Join(dir, entry.Name()))
		}
		if unreadable == nil && entry.Name() != DraftName {
			infos = append(infos, info)
		}
	}
	return infos, err
}

// CheckAbsent refuses a name that is taken.
func (f Folder) CheckAbsent(name string) error {
	_, err := f.Lstat(name)
	switch {
	case err == nil:
		return errExists
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return err
}

// RemoveFile removes a file, and never a folder.
func (f Folder) RemoveFile(name string) error {
	if info, err := f.Lstat(name); err != nil || info.IsDir() {
		return cmp.Or[error](err, errNotFile)
	}
	return f.Remove(name)
}

// Write replaces a file in one step, so that a crash leaves the old one or the new.
func (f Folder) Write(name string, data []byte) error {
	if err := f.prepare(name, int64(len(data))); err != nil {
		return err
	}
	err := f.WriteFile(DraftName, data, 0o644)
	if err == nil {
		err = f.Rename(DraftName, name)
	}
	if err != nil {
		_ = f.Remove(DraftName)
	}
	return err
}

// Append adds to a file, which need not exist.
func (f Folder) Append(name, text string) error {
	size, err := f.size(name)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = f.prepare(name, size+int64(len(text)))
	}
	if err != nil {
		return err
	}
	file, err := f.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, text)
	return errors.Join(err, file.Close())
}

// Move renames a file or folder. Only with overwrite does it replace a file.
func (f Folder) Move(from, to string, overwrite bool) error {
	if _, err := f.Lstat(from); err != nil {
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
	return f.Rename(from, to)
}
