package storage

import (
	"io"
	"maps"
	"slices"
)

// FileName is the name of the store's file in a server's private folder.
const FileName = "data.db"

// File is the disk behind a Store. Its methods are safe from any goroutine.
type File interface {
	// Write stores all of the changes or none. A nil value deletes its record.
	Write(changes map[Address][]byte) error
	// Scan does what [Store.Scan] describes.
	Scan(bucket, from string, visit func(key string, value []byte) bool) error
	// Snapshot writes a copy of the file as it is at one moment.
	Snapshot(out io.Writer) error
	// Damaged returns the error that tells the owner why the file cannot be used, and what to do about it.
	Damaged(cause error) error
	// Close closes the file.
	Close() error
}

// Scan visits the stored records of a log in order, from a key on, until visit returns false. The value is
// valid only during that call. Scan is safe from any goroutine.
func (s *Store) Scan(bucket, from string, visit func(key string, value []byte) bool) error {
	if s.file != nil {
		return s.file.Scan(bucket, from, visit)
	}

	records := s.take(bucket)
	for _, key := range slices.Sorted(maps.Keys(records)) {
		if key >= from && !visit(key, records[key]) {
			break
		}
	}
	return nil
}
