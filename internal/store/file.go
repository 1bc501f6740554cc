package store

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.etcd.io/bbolt"
)

// file is a bbolt file with the checksums that record.go describes.
type file struct {
	path string
	db   *bbolt.DB
}

// write stores changes, and the digest that follows from them, in one transaction.
func (f *file) write(changes map[address][]byte) error {
	byBucket := map[string][]string{}
	for at := range changes {
		byBucket[at.bucket] = append(byBucket[at.bucket], at.key)
	}
	err := f.db.Update(func(tx *bbolt.Tx) error {
		sum, err := readDigest(tx)
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(byBucket)) {
			bucket, err := tx.CreateBucketIfNotExists([]byte(name))
			if err != nil {
				return err
			}
			if strings.HasPrefix(name, LogPrefix) {
				bucket.FillPercent = 1 // A log grows only at its end.
			}
			// bbolt takes quadratic time over many keys that are not in order.
			slices.Sort(byBucket[name])
			for _, key := range byBucket[name] {
				at := address{name, key}
				if err := replaceRecord(bucket, at, changes[at], &sum); err != nil {
					return err
				}
			}
		}
		return writeDigest(tx, sum)
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.path, err)
	}
	return nil
}

// replaceRecord puts a value, or with nil deletes one, and keeps a digest in step.
func replaceRecord(bucket *bbolt.Bucket, at address, value []byte, sum *digest) error {
	key := []byte(at.key)
	if old := bucket.Get(key); old != nil {
		*sum -= digestOf(at, old)
	}
	if value == nil {
		return bucket.Delete(key)
	}
	record := seal(key, value)
	*sum += digestOf(at, record)
	return bucket.Put(key, record)
}

func (f *file) close(failure error) error { return errors.Join(failure, f.db.Close()) }

// Scan visits the stored records of a log in order, from a key on, until visit
// reports false. The value is valid only during the call. It is for any goroutine.
func (s *Store) Scan(bucket, from string, visit func(key string, value []byte) bool) error {
	if s.file == nil {
		records := s.take(bucket)
		for _, key := range slices.Sorted(maps.Keys(records)) {
			if key >= from && !visit(key, records[key]) {
				break
			}
		}
		return nil
	}
	return s.file.db.View(func(tx *bbolt.Tx) error {
		found := tx.Bucket([]byte(bucket))
		if found == nil {
			return nil
		}
		cursor := found.Cursor()
		for key, record := cursor.Seek([]byte(from)); key != nil; key, record = cursor.Next() {
			value, err := unseal(bucket, key, record)
			if err != nil {
				return damaged(s.file.path, err)
			}
			if !visit(string(key), value) {
				break
			}
		}
		return nil
	})
}

// Snapshot writes a copy of the file as it is at one moment. It is for any goroutine.
func (s *Store) Snapshot(out io.Writer) error {
	return s.file.db.View(func(tx *bbolt.Tx) error {
		_, err := tx.WriteTo(out)
		return err
	})
}
