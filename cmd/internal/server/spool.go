package server

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/readyroom/readyroom/internal/datafiles"
	"github.com/readyroom/readyroom/internal/disk"
)

// spool holds copies of files in one temporary file. A copy can be renewed, and one file is open at a time.
type spool struct {
	file    *os.File
	size    int64
	buffer  []byte
	content bytes.Buffer       // of the file that is being copied
	trees   map[string]*copied // by real path
}

// copied is a folder, or the place of a file in the spool.
type copied struct {
	entries      map[string]*copied // nil for a file
	offset, size int64
}

func newSpool(dir string) (*spool, error) {
	file, err := os.CreateTemp(dir, datafiles.ReservedPrefix+"spool-*")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // Where the system allows this, a kill leaves nothing behind.
	return &spool{file: file, buffer: make([]byte, 64<<10), trees: map[string]*copied{}}, nil
}

func (s *spool) close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}

func (s *spool) add(content io.Reader) (*copied, error) {
	// The wrappers make the copy use the one buffer.
	size, err := io.CopyBuffer(struct{ io.Writer }{s.file}, struct{ io.Reader }{content}, s.buffer)
	s.size += size
	return &copied{offset: s.size - size, size: size}, err
}

// copy copies a file or folder. It returns nil for what is not there, or is not data.
// A script may change a path while it is read, which does no harm, since that path is then renewed.
func (s *spool) copy(name string) (*copied, error) {
	c, err := s.copyExisting(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.EISDIR) {
		return nil, nil
	}
	return c, err
}

func (s *spool) copyExisting(name string) (*copied, error) {
	info, err := os.Lstat(name)
	switch {
	case err != nil:
		return nil, err
	case datafiles.IsReserved(info.Name()) || isCode(fs.FileInfoToDirEntry(info)):
		return nil, nil
	case disk.Kind(name, info.Mode()).IsRegular():
		return s.copyFile(name, info.Size())
	case !info.IsDir():
		return nil, nil
	}
	entries, err := disk.ReadDir(name)
	if err != nil {
		return nil, err
	}
	folder := &copied{entries: map[string]*copied{}}
	for _, entry := range entries {
		folder.entries[entry.Name()], err = s.copy(filepath.Join(name, entry.Name()))
		if err != nil {
			return nil, err
		}
	}
	return folder, nil
}

// copyFile copies one file. If it is no larger than a script may write, it is closed before the spool is written to.
// On Windows a script cannot rename a folder while a file in it is open, and must not wait for the backup's disk.
func (s *spool) copyFile(name string, size int64) (*copied, error) {
	file, err := disk.Open(name)
	if err != nil {
		return nil, err
	}
	if size > datafiles.MaxBytes {
		defer file.Close()
		return s.add(file)
	}

	s.content.Reset()
	s.content.Grow(int(size) + bytes.MinRead)
	_, err = s.content.ReadFrom(file)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	return s.add(&s.content)
}

// addTree copies a folder, which need not exist yet.
func (s *spool) addTree(dir string) error {
	tree, err := s.copy(dir)
	if tree == nil || tree.entries == nil {
		tree = &copied{entries: map[string]*copied{}}
	}
	s.trees[dir] = tree
	return err
}

// renew copies the changed paths again. They are in order, so a folder comes before what is in it.
func (s *spool) renew(changed []string) error {
	for _, name := range changed {
		for _, folder := range s.foldersAt(filepath.Dir(name)) {
			fresh, err := s.copy(name)
			if err != nil {
				return err
			}
			folder.entries[filepath.Base(name)] = fresh
		}
	}
	return nil
}

// foldersAt returns the copies of a folder. There are several if one tree lies in another.
func (s *spool) foldersAt(dir string) (found []*copied) {
	if tree := s.trees[dir]; tree != nil {
		found = append(found, tree)
	}
	if parent := filepath.Dir(dir); parent != dir {
		for _, outer := range s.foldersAt(parent) {
			if inner := outer.entries[filepath.Base(dir)]; inner != nil && inner.entries != nil {
				found = append(found, inner)
			}
		}
	}
	return found
}
