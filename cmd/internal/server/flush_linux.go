package server

import (
	"os"

	"golang.org/x/sys/unix"
)

// flushTree waits until all below a folder is on the disk. One call for
// the whole file system takes far less time than one for each of many files.
func flushTree(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	return unix.Syncfs(int(folder.Fd()))
}
