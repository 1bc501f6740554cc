package server

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/host/files"
	"github.com/readyroom/readyroom/host/secrets"
	"github.com/readyroom/readyroom/host/store"
)

// A backup is a zip file whose comment gives its format, with three folders.
const (
	backupFormat = "readyroom backup 1"

	privatePart   = "private"   // .readyroom
	resourcesPart = "resources" // each resource's data/
	accessPart    = "access"    // the access list, as aclName
	aclName       = "acl.jsonc"
)

func (s *server) backupCommand() console.Command {
	return console.Command{
		Usage: "backup FILE", Help: "write all stored data and secrets to a new zip file, from the server's folder",
		Aside: func(ctx context.Context, call *console.Call) error {
			target, _ := filepath.Abs(s.Path(call.Args[0]))
			count, err := s.backUp(ctx, target)
			if err == nil {
				call.Printf("wrote %d files to %s", count, target)
			}
			return err
		},
	}
}

// held is an open file, and how much of it there was. Scripts replace a file or
// add to its end, so that part never changes.
type held struct {
	name string
	*os.File
	size int64
}

type snapshot struct {
	files []held
	err   error
}

func (s *snapshot) hold(name string, file *os.File, err error) {
	var info fs.FileInfo
	if err == nil {
		info, err = file.Stat()
	}
	if err == nil {
		s.files = append(s.files, held{name, file, info.Size()})
	} else if !errors.Is(err, fs.ErrNotExist) {
		s.err = cmp.Or(s.err, err)
	}
}

func (s *snapshot) holdFolder(part, dir string, wanted func(name string) bool) {
	s.err = cmp.Or(s.err, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case entry.IsDir() && name != "." && !wanted(name):
			return fs.SkipDir
		case entry.Type().IsRegular() && wanted(name):
			file, err := os.Open(filepath.Join(dir, name))
			s.hold(path.Join(part, name), file, err)
		}
		return nil
	}))
}

// takeSnapshot opens the files between two tasks, so that they are all of one moment.
func (s *server) takeSnapshot() (taken snapshot) {
	taken.holdFolder(privatePart, s.private, func(name string) bool {
		return !slices.Contains([]string{store.FileName, addressFile, historyFile, replacedDir, "format", ".gitignore"}, name)
	})
	for _, r := range s.host.Resources() {
		if dir := path.Join(r.Bundle.Dir, files.DataDir); !r.Bundle.BuiltIn {
			// A resource writes no Lua, so any that is there is code and no data.
			taken.holdFolder(path.Join(resourcesPart, dir), filepath.Join(s.Root(), dir), func(name string) bool {
				return name != files.DraftName && !strings.EqualFold(path.Ext(name), ".lua")
			})
		}
	}
	file, err := os.Open(s.host.Rights.Path)
	taken.hold(path.Join(accessPart, aclName), file, err)
	return taken
}

func (s *server) backUp(ctx context.Context, target string) (count int, err error) {
	if _, err := os.Lstat(target); err == nil {
		return 0, fmt.Errorf("%s exists; a backup never overwrites a file", target)
	}
	var taken snapshot
	if err := s.host.Do(context.WithoutCancel(ctx), func() { taken = s.takeSnapshot() }); err != nil {
		return 0, err
	}
	for _, file := range taken.files {
		defer file.Close()
	}
	if err := cmp.Or(taken.err, s.host.Store.Flush()); err != nil {
		return 0, err
	}
	return len(taken.files) + 1, secrets.Create(target, func(out io.Writer) error {
		archive := zip.NewWriter(out)
		add := func(name string, write func(io.Writer) error) error {
			header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
			header.SetMode(0o600)
			entry, err := archive.CreateHeader(header)
			if err != nil {
				return err
			}
			return write(entry)
		}
		err := add(path.Join(privatePart, store.FileName), s.host.Store.Snapshot)
		for _, file := range taken.files {
			err = cmp.Or(err, add(file.name, func(entry io.Writer) error {
				_, err := io.CopyN(entry, file, file.size)
				return err
			}))
		}
		return cmp.Or(err, archive.SetComment(backupFormat), archive.Close())
	})
}
