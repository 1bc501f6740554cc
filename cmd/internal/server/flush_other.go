//go:build !linux

package server

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// flushTree waits until the files below a folder are on the disk.
func flushTree(dir string) error {
	return filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		file, err := os.OpenFile(name, os.O_WRONLY, 0)
		if errors.Is(err, fs.ErrPermission) {
			return nil // Only a file that may be written can be flushed.
		}
		if err != nil {
			return err
		}
		return errors.Join(file.Sync(), file.Close())
	})
}
