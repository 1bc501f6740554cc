// Package datafiles is a resource's data folder, and keeps the resource inside it.
package datafiles

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/readyroom/readyroom/host/files"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// DataDir is the folder, in a resource's own, that it may write.
	DataDir = catalog.DataDir
	// MaxBytes limits one file.
	MaxBytes = 16 << 20
	// ReservedPrefix starts the names of the host's own files in a data folder. Scripts never see those.
	ReservedPrefix = ".readyroom-"
	// DraftName is a file that is being written, and is no part of the data.
	DraftName = ReservedPrefix + "draft"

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

// DataLocator returns the folder of a resource's data, which need not exist yet.
type DataLocator func(bundle *catalog.Location) (dir string, err error)

// SetLocator tells a host where its resources are on disk. A host that has not been told has no files.
func SetLocator(h *engine.Host, locate files.Locator) { *engine.Shared[files.Locator](h) = locate }

// SetDataLocator tells a host where its resources' data is. By default that is DataDir in each resource's folder.
func SetDataLocator(h *engine.Host, locate DataLocator) { *engine.Shared[DataLocator](h) = locate }

// Folder is one that no path or symbolic link leads out of. Paths must come from Clean.
type Folder struct {
	*os.Root
	trial   *trial   // nil unless a load is running, whose changes may have to be undone
	changes *Changes // nil unless a backup is running
}

// IsReserved reports the name of one of the host's own files, which is no part of the data.
func IsReserved(name string) bool { return strings.HasPrefix(strings.ToLower(name), ReservedPrefix) }

// Clean gives a script's path as a Folder takes it.
func Clean(name string) (string, error) {
	cleaned := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	switch {
	case len(name) > maxPathBytes || path.IsAbs(cleaned) || strings.ContainsAny(name, ":\x00"):
		return "", ErrPath
	case slices.ContainsFunc(strings.Split(cleaned, "/"), IsReserved):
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
func Use(i *engine.Instance, access Access, work func(Folder) error) error {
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

func use(i *engine.Instance, access Access, work func(Folder) error) error {
	dir, err := locate(i, access)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) && access != Shipped {
		root, err = openMissing(i.Host, dir, access)
	}
	if err != nil {
		return err
	}
	defer root.Close()
	folder := Folder{Root: root}
	if access == Writing {
		folder.changes = *engine.Shared[*Changes](i.Host)
		folder.trial, err = trialOf(i, dir)
		if err != nil {
			return err
		}
	}
	return work(folder)
}

func locate(i *engine.Instance, access Access) (dir string, err error) {
	if locateData := *engine.Shared[DataLocator](i.Host); locateData != nil && access != Shipped {
		return locateData(&i.Bundle().Location)
	}
	locateOwn := *engine.Shared[files.Locator](i.Host)
	if locateOwn == nil {
		return "", errUnavailable
	}
	dir, err = locateOwn(&i.Bundle().Location)
	if access != Shipped {
		dir = filepath.Join(dir, DataDir)
	}
	return dir, err
}

// openMissing makes a data folder for its first write. A link to nowhere is a fault and not
// an empty folder, since a script would take the data on an unmounted disk for never saved.
func openMissing(h *engine.Host, dir string, access Access) (*os.Root, error) {
	if target, err := os.Readlink(dir); err == nil {
		return nil, fmt.Errorf("%w: %s is a link to %s, which is not there", errFailed, dir, target)
	}
	if access != Writing {
		return nil, ErrNotFound
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return nil, err
	}
	h.Store.Remember(nil, func() { _ = os.Remove(dir) }) // It stays if someone else has put a file in it.
	return os.OpenRoot(dir)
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
		if unreadable == nil && !IsReserved(entry.Name()) {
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
