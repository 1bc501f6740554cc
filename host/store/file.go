package store

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.etcd.io/bbolt"

	"github.com/readyroom/readyroom/internal/storage"
)

// file implements storage.File. It is a bbolt file with the checksums that record.go describes.
type file struct {
	path string
	db   *bbolt.DB
}

// Write implements storage.File. It stores the changes, and the digest that follows from them, in one transaction.
func (f *file) Write(changes map[storage.Address][]byte) error {
	keysByBucket := map[string][]string{}
	for at := range changes {
		keysByBucket[at.Bucket] = append(keysByBucket[at.Bucket], at.Key)
	}

	update := func(tx *bbolt.Tx) error {
		sum, err := readDigest(tx)
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(keysByBucket)) {
			if err := writeBucket(tx, name, keysByBucket[name], changes, &sum); err != nil {
				return err
			}
		}
		return writeDigest(tx, sum)
	}
	if err := f.db.Update(update); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.path, err)
	}
	return nil
}

// writeBucket stores the changes to some keys of one bucket, and updates the digest.
func writeBucket(tx *bbolt.Tx, name string, keys []string, changes map[storage.Address][]byte, sum *digest) error {
	bucket, err := tx.CreateBucketIfNotExists([]byte(name))
	if err != nil {
		return err
	}
	if strings.HasPrefix(name, storage.LogPrefix) {
		bucket.FillPercent = 1 // A log grows only at its end, so its pages can be filled.
	}

	// bbolt takes quadratic time over many keys that are not in order.
	slices.Sort(keys)
	for _, key := range keys {
		at := storage.Address{Bucket: name, Key: key}
		if err := replaceRecord(bucket, at, changes[at], sum); err != nil {
			return err
		}
	}
	return nil
}

// replaceRecord puts a value, or deletes the record if the value is nil, and updates the digest.
func replaceRecord(bucket *bbolt.Bucket, at storage.Address, value []byte, sum *digest) error {
	key := []byte(at.Key)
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

// Close implements storage.File.
func (f *file) Close() error { return f.db.Close() }

// Damaged implements storage.File.
func (f *file) Damaged(cause error) error { return damaged(f.path, cause) }

// Scan implements storage.File.
func (f *file) Scan(bucket, from string, visit func(key string, value []byte) bool) error {
	return f.db.View(func(tx *bbolt.Tx) error {
		found := tx.Bucket([]byte(bucket))
		if found == nil {
			return nil
		}
		cursor := found.Cursor()
		for key, record := cursor.Seek([]byte(from)); key != nil; key, record = cursor.Next() {
			value, err := unseal(bucket, key, record)
			if err != nil {
				return damaged(f.path, err)
			}
			if !visit(string(key), value) {
				break
			}
		}
		return nil
	})
}

// Snapshot implements storage.File.
func (f *file) Snapshot(out io.Writer) error {
	return f.db.View(func(tx *bbolt.Tx) error {
		_, err := tx.WriteTo(out)
		return err
	})
}
