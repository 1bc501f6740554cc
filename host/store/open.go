package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/readyroom/readyroom/internal/storage"
)

const (
	// markerSuffix ends the name of an empty file beside the store, which tells a deleted store from a new folder.
	markerSuffix = ".created"

	// currentFormat is the version of the file, and of every bucket in it.
	currentFormat = "2"
	// formatWithoutDigest has the same records, and is upgraded as it is opened.
	formatWithoutDigest = "1"
)

func openDB(path string, readOnly bool) (*bbolt.DB, error) {
	options := bbolt.Options{Timeout: time.Second, ReadOnly: readOnly, FreelistType: bbolt.FreelistMapType}
	return bbolt.Open(path, 0o600, &options)
}

func inUse(path string) error {
	return fmt.Errorf("%s is in use; is a server running in this folder?", path)
}

func damaged(path string, cause error) error {
	return fmt.Errorf("%s is damaged (%w). It was not changed: restore a backup, or move it and %s away to start empty",
		path, cause, filepath.Base(path)+markerSuffix)
}

// CheckUnused returns an error if a program has a store's file open. Call it before you replace the file.
func CheckUnused(path string) error {
	db, err := openDB(path, true)
	if errors.Is(err, bolterrors.ErrTimeout) {
		return inUse(path)
	} else if err == nil {
		return db.Close()
	}
	return nil // it is missing or damaged
}

// openFile checks a store's file, making it first if the folder never had one, and reads all but its logs.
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
		err = stamp(db, found.sum)
	}
	if err == nil {
		err = mark(path)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot write %s: %w", path, err), f.Close())
	}
	return f, nil
}

// explain says what to do about an error from reading a file.
func explain(path string, err error) error {
	if errors.Is(err, bolterrors.ErrTimeout) {
		return inUse(path)
	}
	if _, ofSystem := errors.AsType[*fs.PathError](err); ofSystem {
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
		err = errors.Join(stamp(db, 0), db.Close())
	}
	if err == nil {
		err = os.Link(draft.Name(), path)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) { // Another process may have been quicker.
		return fmt.Errorf("cannot make %s: %w", path, err)
	}
	return nil
}

// stamp gives a file the present format in one transaction. sum is the digest of the records that it has.
func stamp(db *bbolt.DB, sum digest) error {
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

// mark makes the marker of a file if it has none, once the file's own name is on disk.
func mark(path string) error {
	if _, err := os.Lstat(path + markerSuffix); err == nil {
		return nil
	}
	if err := syncFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.WriteFile(path+markerSuffix, nil, 0o600); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

func syncFolder(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot sync a folder.
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// contents is what load has learned of a file.
type contents struct {
	format string
	sum    digest // of the records that are there
}

// load checks a whole file without opening it for writing, and reads all but its logs.
func load(path string, records storage.Records) (found contents, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
	}()
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		return found, errors.New("it is empty")
	}
	db, err := openDB(path, true)
	if err != nil {
		return found, err
	}
	defer db.Close()
	if err := checkPages(path, db.Info().PageSize); err != nil {
		return found, err
	}
	err = db.View(func(tx *bbolt.Tx) error {
		for fault := range tx.Check() {
			err = cmp.Or(err, fault)
		}
		if err == nil {
			found, err = readRecords(tx, records)
		}
		return err
	})
	return found, err
}

func readRecords(tx *bbolt.Tx, records storage.Records) (found contents, err error) {
	if tx.ID() <= 1 {
		// Nothing was ever committed. Format 1 left such a file if it was killed as it first started.
		return contents{format: formatWithoutDigest}, nil
	}
	err = tx.ForEach(func(rawName []byte, bucket *bbolt.Bucket) error {
		name := string(rawName)
		return bucket.ForEach(func(key, record []byte) error {
			value, err := unseal(name, key, record)
			if err != nil {
				return err
			}
			at := storage.Address{Bucket: name, Key: string(key)}
			if at != digestAt {
				found.sum += digestOf(at, record)
			}
			if !strings.HasPrefix(name, storage.LogPrefix) {
				records.Put(at, bytes.Clone(value))
			}
			return nil
		})
	})
	if err != nil {
		return found, err
	}
	found.format = string(records[formatAt.Bucket][formatAt.Key])
	switch found.format {
	case "":
		return found, errors.New("its format is lost")
	case currentFormat:
		stored, err := readDigest(tx)
		if err == nil && stored != found.sum {
			err = errors.New("a record is lost or out of place")
		}
		return found, err
	}
	return found, nil
}
