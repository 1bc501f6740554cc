package server

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/readyroom/readyroom/internal/datafiles"
	"github.com/readyroom/readyroom/internal/disk"
)

// copyTree copies the wanted files, links and folders that are not in the target yet. Each appears whole.
func copyTree(from, to string, wanted func(path string, entry fs.DirEntry) bool) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case datafiles.IsReserved(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case datafiles.IsReserved(entry.Name()) || !wanted(filepath.Join(from, name), entry):
			return nil
		}
		source := filepath.Join(from, name)
		target := filepath.Join(to, name)
		if _, err := os.Lstat(target); err == nil {
			return nil
		}
		if entry.IsDir() {
			return os.MkdirAll(target, 0o755)
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if disk.Kind(source, entry.Type()) == fs.ModeSymlink {
			return disk.CopyLink(source, target)
		}
		return copyFile(source, target)
	})
}

// copyFile copies a regular file with its mode and time, and passes over anything else.
func copyFile(source, target string) error {
	info, err := os.Stat(source)
	if err != nil || !disk.Followed(info).IsRegular() {
		return err
	}
	in, err := disk.Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	draft := filepath.Join(filepath.Dir(target), datafiles.DraftName)
	if err := writeFile(draft, in, info.Mode().Perm()); err != nil {
		return err
	}
	_ = os.Chtimes(draft, info.ModTime(), info.ModTime()) // A disk whose files all have one owner refuses others.
	return disk.Rename(draft, target)
}

func writeFile(name string, content io.Reader, mode fs.FileMode) error {
	out, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Close())
}
