// Package datafiles gives a resource the files in its data folder, and keeps the resource inside that folder.
//
// A binding passes a script's path through [Clean], and then works on a [Folder] inside [Use]. The host finds the
// folder with the files.Locator that it was given. Changes that a resource makes while it loads are undone if the
// load fails. [Changes] tells a running backup which files it must copy again.
package datafiles

import (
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
	"github.com/readyroom/readyroom/internal/disk"
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// DataDir is the name of the folder that a resource may write, inside its own folder.
	DataDir = catalog.DataDir
	// MaxBytes limits the size of one file.
	MaxBytes = 16 << 20
	// ReservedPrefix starts the names of the host's own files in a data folder. Scripts never see those.
	ReservedPrefix = ".readyroom-"
	// DraftName is the name of a file while it is being written. Such a file is no part of the data.
	DraftName = ReservedPrefix + "draft"

	maxPathBytes = 512

	fileMode   = 0o644
	folderMode = 0o755
)

// These are the reasons for which a call fails.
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

// Folder is an open folder that no path, symbolic link or junction leads out of. The paths for its methods must come
// from Clean.
type Folder struct {
	*os.Root
	trial   *trial   // It is nil unless a load is running, whose changes may have to be undone.
	changes *Changes // It is nil unless a backup is running.
}

// IsReserved reports whether a name belongs to one of the host's own files, which are no part of the data.
func IsReserved(name string) bool { return strings.HasPrefix(strings.ToLower(name), ReservedPrefix) }

// Clean returns a script's path in the form that a Folder takes, or the Reason why scripts may not use it.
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

// Access says which folder to use, and how.
type Access int

// These are the kinds of Access.
const (
	Shipped Access = iota // Shipped reads the resource's whole folder.
	Reading               // Reading reads its data folder.
	Writing               // Writing changes its data folder, and makes that folder if need be.
)

// Use runs work in a resource's folder, and returns its error as a Reason.
func Use(i *engine.Instance, access Access, work func(Folder) error) error {
	err := use(i, access, work)
	_, isReason := errors.AsType[rt.Reason](err)
	switch {
	case err == nil || isReason:
		return err
	case errors.Is(err, fs.ErrNotExist):
		return ErrNotFound
	case errors.Is(err, syscall.ENOTDIR):
		return ErrNotFolder
	case strings.HasSuffix(err.Error(), "path escapes from parent"): // Package os exports no such error.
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
		folder.changes = *changesOf(i.Host)
		folder.trial, err = trialOf(i, dir)
		if err != nil {
			return err
		}
	}
	return work(folder)
}

// locate returns the folder on disk for a kind of access.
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
	if err := os.Mkdir(dir, folderMode); err != nil {
		return nil, err
	}
	h.Store.Remember(nil, func() { _ = os.Remove(dir) }) // It stays if someone else has put a file in it.
	return os.OpenRoot(dir)
}

// size returns the size of a file, or an error if it is not a plain file.
func (f Folder) size(name string) (int64, error) {
	info, err := f.Stat(name)
	if err != nil {
		return 0, err
	}
	if !disk.Followed(info).IsRegular() {
		return 0, errNotFile
	}
	return info.Size(), nil
}

// Read returns a file's bytes.
func (f Folder) Read(name string) ([]byte, error) {
	size, err := f.size(name)
	if err != nil {
		return nil, err
	}
	if size > MaxBytes {
		return nil, ErrTooLarge
	}
	return f.ReadFile(name)
}

// List describes what is in a folder, in the order of the names. It leaves out a link that cannot be followed.
func (f Folder) List(dir string) (infos []fs.FileInfo, err error) {
	folder, err := f.Stat(dir)
	if err != nil {
		return nil, err
	}
	if !folder.IsDir() {
		return nil, ErrNotFolder
	}

	entries, err := fs.ReadDir(f.FS(), dir)
	for _, entry := range entries {
		info, unreadable := entry.Info()
		if disk.MayBeLink(entry.Type()) {
			info, unreadable = f.Stat(path.Join(dir, entry.Name()))
		}
		if unreadable == nil && !IsReserved(entry.Name()) {
			infos = append(infos, info)
		}
	}
	return infos, err
}

// CheckAbsent returns an error if a name is taken.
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
