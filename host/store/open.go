package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/readyroom/readyroom/internal/disk"
	"github.com/readyroom/readyroom/internal/storage"
)

const (
	// markerSuffix ends the name of an empty file beside the store, which tells a deleted store from a new folder.
	markerSuffix = ".created"

	// currentFormat is the version of the file, and of every bucket in it.
	currentFormat = "2"
	// formatWithoutDigest has the same records, and is upgraded as it is opened.
	formatWithoutDigest = "1"

	// lockTimeout is how long to wait for another program to let go of the file.
	lockTimeout = time.Second
	// ownerOnly is the mode of the files, which hold players' data.
	ownerOnly = 0o600
)

func openDB(path string, readOnly bool) (*bbolt.DB, error) {
	options := bbolt.Options{Timeout: lockTimeout, ReadOnly: readOnly, FreelistType: bbolt.FreelistMapType}
	return bbolt.Open(path, ownerOnly, &options)
}

func inUse(path string) error {
	return fmt.Errorf("%s is in use; is a server running in this folder?", path)
}

// damaged returns the error that tells the owner what to do about a damaged file.
func damaged(path string, cause error) error {
	return fmt.Errorf("%s is damaged (%w). It was not changed: "+
		"restore a backup, or move it and %s away to start empty", path, cause, filepath.Base(path)+markerSuffix)
}

// CheckUnused returns an error if a program has a store's file open. Call it before you replace the file.
func CheckUnused(path string) error {
	db, err := openDB(path, true)
	if errors.Is(err, bolterrors.ErrTimeout) {
		return inUse(path)
	}
	if err != nil {
		return nil // The file is missing or damaged, so nobody is using it.
	}
	return db.Close()
}

// openFile checks a store's file and opens it for writing. It makes the file first if the folder never had one.
// It puts all but the logs in records.
func openFile(path string, records storage.Records) (*file, error) {
	if err := createIfNew(path); err != nil {
		return nil, err
	}
	found, err := load(path, records)
	if err != nil {
		return nil, explain(path, err)
	}
	if found.format != currentFormat && found.format != formatWithoutDigest {
		return nil, fmt.Errorf("%s has format %q, and this release reads formats %s and %s; use a later release",
			path, found.format, formatWithoutDigest, currentFormat)
	}

	db, err := openDB(path, false)
	if err != nil {
		return nil, explain(path, err)
	}
	f := &file{path: path, db: db}
	if found.format == formatWithoutDigest {
		err = stampFormat(db, found.sum)
	}
	if err == nil {
		err = ensureMarker(path)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot write %s: %w", path, err), f.Close())
	}
	return f, nil
}

// explain turns an error from reading a file into one that says what to do.
func explain(path string, err error) error {
	if errors.Is(err, bolterrors.ErrTimeout) {
		return inUse(path)
	}
	if _, fromSystem := errors.AsType[*fs.PathError](err); fromSystem {
		return err
	}
	return damaged(path, err)
}

// createIfNew makes an empty store in a folder that never had one. The file gets its name only
// once it is whole, and before its marker, so no interruption leaves what looks like damage.
func createIfNew(path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if _, err := os.Lstat(path + markerSuffix); err == nil {
		return fmt.Errorf("%s is missing, though this folder has had one: put it back, restore a backup, "+
			"or delete %s to start empty", path, path+markerSuffix)
	}

	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := draft.Close(); err != nil {
		return err
	}

	db, err := openDB(draft.Name(), false)
	if err == nil {
		err = errors.Join(stampFormat(db, 0), db.Close())
	}
	if err == nil {
		err = disk.Publish(draft.Name(), path)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) { // Another process may have been quicker.
		return fmt.Errorf("cannot make %s: %w", path, err)
	}
	return nil
}

// stampFormat sets a file to the current format in one transaction. sum is the digest of the records that it has.
func stampFormat(db *bbolt.DB, sum digest) error {
	return db.Update(func(tx *bbolt.Tx) error {
		bucket, err := tx.CreateBucketIfNotExists([]byte(formatAt.Bucket))
		if err != nil {
			return err
		}
		if err := replaceRecord(bucket, formatAt, []byte(currentFormat), &sum); err != nil {
			return err
		}
		return writeDigest(tx, sum)
	})
}

// ensureMarker makes the marker of a file if it has none, once the file's own name is on disk.
func ensureMarker(path string) error {
	if _, err := os.Lstat(path + markerSuffix); err == nil {
		return nil
	}
	if err := syncFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.WriteFile(path+markerSuffix, nil, ownerOnly); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

// syncFolder waits until the names in a folder are on disk.
func syncFolder(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot sync a folder.
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()

	err = folder.Sync()
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil // Some shared folders cannot sync a folder either.
	}
	return err
}
