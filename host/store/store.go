// Package store keeps a host's data in a file, so that it outlasts the program. That data is what scripts store
// with Open77.kvp, the bans and rights of players, and the controller's events.
//
// Open the store before the host, and close it after the host:
//
//	data, err := store.Open("data.db", func(err error) { log.Print("the disk: ", err) })
//	if err != nil {
//		return err
//	}
//	host.New(host.Options{Store: data}).Run(ctx)
//	return data.Close()
//
// The host never waits for the disk. What one turn of its loop changes is written in the background, whole or
// not at all. If a write fails, the changes wait in memory, and the write is tried again each second.
//
// The file is a bbolt database with checksums. Beside it is an empty marker, such as data.db.created, by which
// Open tells a store that has been deleted from a new one. To start empty, remove both.
package store

import (
	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/internal/storage"
)

// Store is an open file of stored data, for host.Options. Hosts may use it one after another, but not at once.
type Store = host.Store

// Open opens the file at a path, or makes it. It fails, and leaves the file as it is, if the file is damaged,
// in use, or from a later release.
//
// The store calls report, on a goroutine of its own, with the error when writes begin to fail, and with nil when
// they work again. report may be nil.
func Open(path string, report func(error)) (*Store, error) {
	records := storage.Records{}
	opened, err := openFile(path, records)
	if err != nil {
		return nil, err
	}
	if report == nil {
		report = func(error) {}
	}
	return (*Store)(storage.New(opened, records, report)), nil
}
