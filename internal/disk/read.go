package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// Open is os.Open, except that others may rename, replace or remove the file while it is open. It waits briefly
// for a file that another program has to itself.
func Open(name string) (file *os.File, err error) {
	err = Retry(BriefWait, func() error {
		file, err = openShared(name)
		return err
	})
	return file, err
}

// ReadDir is os.ReadDir, except that others may rename or remove the folder meanwhile.
func ReadDir(name string) ([]fs.DirEntry, error) {
	folder, err := openFolder(name)
	if err != nil {
		return nil, err
	}
	defer folder.Close()

	entries, err := folder.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// Sharing returns a file system that reads with Open and ReadDir, if fsys is from os.DirFS. It returns any other
// file system as it is.
func Sharing(fsys fs.FS) fs.FS {
	// The type behind os.DirFS is not exported. Its value is the folder's path.
	value := reflect.ValueOf(fsys)
	if value.Kind() != reflect.String || fsys != os.DirFS(value.String()) {
		return fsys
	}
	return sharingFS(value.String())
}

// sharingFS is the files below a folder.
type sharingFS string

// Open implements fs.FS.
func (dir sharingFS) Open(name string) (fs.File, error) {
	file, err := below(dir, name, Open)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// ReadDir implements fs.ReadDirFS.
func (dir sharingFS) ReadDir(name string) ([]fs.DirEntry, error) { return below(dir, name, ReadDir) }

// Stat implements fs.StatFS.
func (dir sharingFS) Stat(name string) (fs.FileInfo, error) { return below(dir, name, os.Stat) }

// below calls read with the path on disk of a name. As with os.DirFS, an error has the name and not that path.
func below[T any](dir sharingFS, name string, read func(path string) (T, error)) (result T, err error) {
	local, err := filepath.Localize(name)
	if err != nil || dir == "" {
		return result, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	result, err = read(filepath.Join(string(dir), local))
	if failure, hasPath := errors.AsType[*fs.PathError](err); hasPath {
		failure.Path = name
	}
	return result, err
}
