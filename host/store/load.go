package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"go.etcd.io/bbolt"

	"github.com/readyroom/readyroom/internal/storage"
)

// contents is what load has learned of a file.
type contents struct {
	format string
	sum    digest // It is the digest of the records that are there.
}

// load checks a whole file without opening it for writing, and puts all but its logs in records.
func load(path string, records storage.Records) (found contents, err error) {
	// bbolt maps the file into memory, so damage can show as a memory fault or a panic.
	previous := debug.SetPanicOnFault(true)
	defer debug.SetPanicOnFault(previous)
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
		// The check must be read to its end, or its goroutine would be left behind.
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

// readRecords checks every record and the digest, and puts all but the logs in records.
func readRecords(tx *bbolt.Tx, records storage.Records) (found contents, err error) {
	const lastIDOfNewFile = 1
	if tx.ID() <= lastIDOfNewFile {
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
