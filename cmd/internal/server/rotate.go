package server

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/readyroom/readyroom/console"
)

// datedSuffix ends the name of a dated backup. Its time is in UTC, so that the names sort by age.
const datedSuffix = "-2006-01-02T150405Z.zip"

func (s *server) datedBackupCommand() console.Command {
	return console.Command{
		Usage:      "backup keep COUNT PREFIX",
		Help:       "write a backup to PREFIX-DATE.zip, then delete all but the newest COUNT of those",
		RunOffLoop: s.backUpAndRotate,
	}
}

func (s *server) backUpAndRotate(ctx context.Context, call *console.Call) error {
	keep, err := strconv.Atoi(call.Args[0])
	if err != nil || keep < 1 {
		return errors.New("COUNT must be a whole number from 1, as in: backup keep 7 backups/nightly")
	}
	prefix, _ := filepath.Abs(s.Path(call.Args[1]))
	if _, name := filepath.Split(call.Args[1]); name == "" || isFolder(prefix) {
		example := filepath.Join(call.Args[1], "nightly")
		return fmt.Errorf("PREFIX must end in the start of a file's name, as in %s", example)
	}
	dir := filepath.Dir(prefix)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}

	s.backingUp.Lock()
	defer s.backingUp.Unlock()
	now := s.host.Now().UTC().Truncate(time.Second)
	if err := s.backUpAndReport(ctx, call, prefix+now.Format(datedSuffix)); err != nil {
		return err
	}

	older, err := backupsBefore(now, prefix)
	if err != nil || len(older) < keep {
		return err
	}
	// The new backup's name must be on the disk before an old backup leaves it.
	if err := flushTree(dir); err != nil {
		return err
	}
	for _, path := range older[:len(older)-keep+1] {
		if removeErr := os.Remove(path); removeErr != nil {
			err = errors.Join(err, removeErr)
		} else {
			call.Printf("deleted %s", path)
		}
	}
	return err
}

// backupsBefore returns the paths of the dated backups with a prefix that are older than a moment, oldest first.
// It leaves out a file that only has such a name, so that the file is neither deleted nor counted as a backup.
func backupsBefore(moment time.Time, prefix string) (paths []string, err error) {
	dir, start := filepath.Split(prefix)
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		suffix, hasPrefix := strings.CutPrefix(entry.Name(), start)
		made, parseErr := time.Parse(datedSuffix, suffix)
		isDated := hasPrefix && parseErr == nil && made.Format(datedSuffix) == suffix

		path := filepath.Join(dir, entry.Name())
		if isDated && made.Before(moment) && entry.Type().IsRegular() && isBackup(path) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// isBackup reports whether a file is a complete zip that says it is a backup.
func isBackup(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer archive.Close()
	return archive.Comment == backupFormat
}
