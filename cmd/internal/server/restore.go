package server

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/readyroom/readyroom/host/control"
	"github.com/readyroom/readyroom/host/secrets"
	"github.com/readyroom/readyroom/host/store"
)

// replacedDir is where, in the private folder, a restore puts the files that were in its way.
const replacedDir = "replaced"

// Restore puts a backup into the folder, whose server must not be running. It
// gives the folder to which it moved older files, or "" if there were none.
func (f Folder) Restore(backup string) (replaced string, err error) {
	archive, err := zip.OpenReader(backup)
	if err != nil {
		return "", fmt.Errorf("%s: %w", backup, err)
	}
	defer archive.Close()
	if archive.Comment != backupFormat {
		return "", fmt.Errorf("%s is not a backup of format 1", backup)
	}
	private, err := secrets.Dir(f.Dir)
	if err != nil {
		return "", err
	}
	targets := map[*zip.File]string{}
	for _, entry := range archive.File {
		if targets[entry], err = f.targetOf(entry, private); err != nil {
			return "", fmt.Errorf("%s: %s: %w; nothing was changed", backup, entry.Name, err)
		}
	}
	database := filepath.Join(private, store.FileName)
	if err := store.CheckUnused(database); err != nil {
		return "", err
	}
	aside := filepath.Join(private, replacedDir, time.Now().UTC().Format("2006-01-02T15-04-05.000"))
	for _, entry := range archive.File {
		moved, err := extract(entry, targets[entry], filepath.Join(aside, entry.Name))
		if moved {
			replaced = aside
		}
		if err != nil {
			return replaced, err
		}
	}
	data, err := store.Open(database, func(error) {}) // Close reports it
	if err != nil {
		return replaced, err
	}
	control.Rename(data)
	return replaced, data.Close()
}

func copyEntry(entry *zip.File, out io.Writer) error {
	in, err := entry.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	_, err = io.Copy(out, in)
	return err
}

// targetOf checks an entry, and gives where it belongs.
func (f Folder) targetOf(entry *zip.File, private string) (string, error) {
	part, name, _ := strings.Cut(entry.Name, "/")
	target := map[string]string{
		privatePart: filepath.Join(private, name), resourcesPart: filepath.Join(f.Root(), name), accessPart: f.Path(f.Config.AccessControl.File),
	}[part]
	if target == "" || !filepath.IsLocal(name) {
		return "", errors.New("no backup has such a file")
	}
	return target, copyEntry(entry, io.Discard)
}

func extract(entry *zip.File, target, aside string) (moved bool, err error) {
	if old, err := os.Open(target); err == nil {
		// It is copied, since the resources may be on another disk.
		err = errors.Join(os.MkdirAll(filepath.Dir(aside), 0o700), secrets.Create(aside, func(out io.Writer) error {
			_, err := io.Copy(out, old)
			return err
		}), old.Close())
		if err == nil {
			err = os.Remove(target)
		}
		if moved = true; err != nil {
			return moved, err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return moved, err
	}
	return moved, secrets.Create(target, func(out io.Writer) error { return copyEntry(entry, out) })
}
