package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const (
	// FileName is the store's, in a server's private folder.
	FileName = "data.db"
	// Format is the version of the file, and of every bucket in it.
	Format = "1"
)

var formatAt = address{"store", "format"}

// file is a bbolt file in which every value starts with a checksum, since bbolt
// itself checks only its own structure.
type file struct {
	path string
	db   *bbolt.DB
}

func checksum(key, value []byte) []byte {
	return binary.BigEndian.AppendUint32(nil, crc32.Update(crc32.ChecksumIEEE(key), crc32.IEEETable, value))
}

func openDB(path string, readOnly bool) (*bbolt.DB, error) {
	return bbolt.Open(path, 0o600, &bbolt.Options{Timeout: time.Second, ReadOnly: readOnly, FreelistType: bbolt.FreelistMapType})
}

func inUse(path string) error {
	return fmt.Errorf("%s is in use; is a server running in this folder?", path)
}

// CheckUnused refuses a file that a server has open.
func CheckUnused(path string) error {
	db, err := openDB(path, true)
	if errors.Is(err, bolterrors.ErrTimeout) {
		return inUse(path)
	} else if err == nil {
		return db.Close()
	}
	return nil // it is missing or damaged
}

func openFile(path string, records buckets) (f *file, err error) {
	f = &file{path: path}
	if info, missing := os.Stat(path); missing == nil && info.Size() > 0 {
		err = load(path, info.Size(), records)
	}
	format, used := records[formatAt.bucket][formatAt.key]
	if err == nil && len(records) > 0 && string(format) != Format {
		return nil, fmt.Errorf("%s has format %q, and this release reads format %s", path, format, Format)
	}
	if err == nil {
		f.db, err = openDB(path, false)
	}
	switch _, ofSystem := errors.AsType[*fs.PathError](err); {
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, inUse(path)
	case ofSystem:
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("%s is damaged (%w). It was not changed: restore a backup, or move it away to start empty", path, err)
	case !used:
		if err = f.write(map[address][]byte{formatAt: []byte(Format)}); err != nil {
			return nil, f.close(err)
		}
	}
	return f, nil
}

// load checks a whole file without opening it for writing, and reads all but its logs.
func load(path string, size int64, records buckets) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
	}()
	db, err := openDB(path, true)
	if err != nil {
		return err
	}
	defer db.Close()
	return db.View(func(tx *bbolt.Tx) error {
		if tx.Size() > size {
			return errors.New("it is cut short")
		}
		err := tx.ForEach(func(name []byte, bucket *bbolt.Bucket) error {
			return bucket.ForEach(func(key, value []byte) error {
				if len(value) < crc32.Size || !bytes.Equal(value[:crc32.Size], checksum(key, value[crc32.Size:])) {
					return fmt.Errorf("a record of %q has changed", name)
				}
				if !bytes.HasPrefix(name, []byte(LogPrefix)) {
					records.put(address{string(name), string(key)}, bytes.Clone(value[crc32.Size:]))
				}
				return nil
			})
		})
		if err == nil {
			for fault := range tx.Check() {
				err = cmp.Or(err, fault)
			}
		}
		return err
	})
}

func (f *file) write(changes map[address][]byte) error {
	order := slices.SortedFunc(maps.Keys(changes), func(a, b address) int {
		return cmp.Or(strings.Compare(a.bucket, b.bucket), strings.Compare(a.key, b.key))
	})
	err := f.db.Update(func(tx *bbolt.Tx) (err error) {
		var bucket *bbolt.Bucket
		for n, at := range order {
			if n == 0 || at.bucket != order[n-1].bucket {
				if bucket, err = tx.CreateBucketIfNotExists([]byte(at.bucket)); err != nil {
					return err
				}
				if strings.HasPrefix(at.bucket, LogPrefix) {
					bucket.FillPercent = 1 // a log grows only at its end
				}
			}
			if key, value := []byte(at.key), changes[at]; value == nil {
				err = bucket.Delete(key)
			} else {
				err = bucket.Put(key, append(checksum(key, value), value...))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.path, err)
	}
	return nil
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
		if found := tx.Bucket([]byte(bucket)); found != nil {
			cursor := found.Cursor()
			for key, value := cursor.Seek([]byte(from)); key != nil && visit(string(key), value[crc32.Size:]); {
				key, value = cursor.Next()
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
