// Package storage is a server's stored data: one bbolt file, written behind the
// loop's back. What one turn of the loop changes is stored whole or not at all.
//
// A Table is a bucket that is also kept in memory. A bucket whose name starts
// with LogPrefix is not, and is read with Scan.
package storage

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"
)

// LogPrefix starts the name of a bucket that stays on disk.
const LogPrefix = "log/"

// retryDelay is the pause after a write has failed.
const retryDelay = time.Second

// Address says where a record is.
type Address struct{ Bucket, Key string }

// batch is changes, in which a nil value deletes, and those who wait for them.
type batch struct {
	changes map[Address][]byte
	bytes   int
	waiters []func(error)
}

func (b *batch) isEmpty() bool { return len(b.changes) == 0 && len(b.waiters) == 0 }

func (b *batch) put(at Address, value []byte) {
	if b.changes == nil {
		b.changes = map[Address][]byte{}
	}
	b.bytes += len(value) - len(b.changes[at])
	b.changes[at] = value
}

// absorb takes over a later batch.
func (b *batch) absorb(later *batch) {
	if b.isEmpty() {
		*b = *later
	} else {
		for at, value := range later.changes {
			b.put(at, value)
		}
		b.waiters = append(b.waiters, later.waiters...)
	}
	*later = batch{}
}

// Records holds values by bucket and key.
type Records map[string]map[string][]byte

// Put sets a value, or deletes it if it is nil.
func (all Records) Put(at Address, value []byte) {
	switch {
	case value == nil:
		delete(all[at.Bucket], at.Key)
	case all[at.Bucket] == nil:
		all[at.Bucket] = map[string][]byte{at.Key: value}
	default:
		all[at.Bucket][at.Key] = value
	}
}

// Store is stored data. Its methods are the loop's, unless they say otherwise.
// Hosts may use one Store one after another, but not from two goroutines at once.
type Store struct {
	file   File // nil for one in memory
	staged batch
	trial  *trial

	tables map[string]any // the *Table of each bucket that has one

	// refusal is what Refusal answers for the rest of the turn, once refusalKnown is set.
	refusal      error
	refusalKnown bool

	mutex      sync.Mutex
	records    Records // in memory all of them; with a file, those that no Table has taken
	queued     batch
	writing    int // the bytes of the batch that the writer has
	failure    error
	unreadable error // about the first record that a Table could not decode
	wake       chan struct{}
	closing    chan struct{}
	closed     chan struct{}
}

// Memory gives a store that has no file and no goroutine, and stores at once.
func Memory() *Store { return &Store{records: Records{}} }

// New returns a store that writes to a file, which has the given records outside its logs. The store calls
// report with the error when writes begin to fail, and with nil when they work again.
func New(file File, records Records, report func(error)) *Store {
	s := &Store{
		file:    file,
		records: records,
		wake:    make(chan struct{}, 1),
		closing: make(chan struct{}),
		closed:  make(chan struct{}),
	}
	go s.write(report)
	return s
}

// Put stages a value, which must not change afterwards. A nil one deletes.
func (s *Store) Put(bucket, key string, value []byte) { s.staged.put(Address{bucket, key}, value) }

// WhenStored calls done with nil once all changes up to the end of this turn are
// on disk, and before that with the error of each attempt that fails. It may be
// called on another goroutine, and must not block.
func (s *Store) WhenStored(done func(error)) { s.staged.waiters = append(s.staged.waiters, done) }

// Commit ends a turn. It does not wait for the disk.
func (s *Store) Commit() {
	s.refusalKnown = false
	if !s.staged.isEmpty() {
		s.enqueue(&s.staged)
	}
}

// PutNow is Put and Commit for any goroutine.
func (s *Store) PutNow(bucket, key string, value []byte) {
	var one batch
	one.put(Address{bucket, key}, value)
	s.enqueue(&one)
}

// Flush waits until all that has been committed is on disk, or a write fails. It is for any goroutine.
func (s *Store) Flush() error {
	outcomes := make(chan error, 1)
	s.enqueue(&batch{waiters: []func(error){func(err error) {
		select {
		case outcomes <- err:
		default:
		}
	}}})
	select {
	case err := <-outcomes:
		return err
	case <-s.closed:
		return s.Err()
	}
}

func (s *Store) enqueue(b *batch) {
	s.mutex.Lock()
	if s.file != nil {
		s.queued.absorb(b)
		s.mutex.Unlock()
		select {
		case s.wake <- struct{}{}:
		default:
		}
		return
	}
	for at, value := range b.changes {
		s.records.Put(at, value)
	}
	s.mutex.Unlock()
	waiters := b.waiters
	*b = batch{}
	for _, done := range waiters {
		done(nil)
	}
}

func (s *Store) write(report func(error)) {
	defer close(s.closed)
	var retry <-chan time.Time
	for wake := s.wake; ; {
		select {
		case <-wake:
		case <-retry:
		case <-s.closing:
			_ = s.writeQueued() // Close gives the failure
			return
		}
		failed, err := s.Err() != nil, s.writeQueued()
		wake, retry = s.wake, nil
		if err != nil {
			wake, retry = nil, time.After(retryDelay)
		}
		if failed != (err != nil) {
			report(err)
		}
	}
}

func (s *Store) writeQueued() (err error) {
	var b batch
	s.mutex.Lock()
	b.absorb(&s.queued)
	s.writing = b.bytes
	s.mutex.Unlock()
	if len(b.changes) > 0 {
		// A change may rest on the absence of a record that could not be read, or replace it.
		err = s.Unreadable()
		if err == nil {
			err = s.file.Write(b.changes)
		}
	}
	waiters := b.waiters
	s.mutex.Lock()
	s.failure, s.writing = err, 0
	if err != nil {
		b.absorb(&s.queued)
		s.queued = b
	}
	s.mutex.Unlock()
	for _, done := range waiters {
		done(err)
	}
	return err
}

// Err gives why the last write failed, or nil. It is for any goroutine.
func (s *Store) Err() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.failure
}

// Refusal is Err for deciding whether to accept a change. Its answer holds for the
// whole turn, so that a task which moves a value has both of its steps accepted or
// both refused, whenever the disk fills up or recovers.
func (s *Store) Refusal() error {
	if !s.refusalKnown {
		s.refusal = s.Err()
		s.refusalKnown = true
	}
	return s.refusal
}

// Backlog gives the bytes that are not on disk yet.
func (s *Store) Backlog() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.staged.bytes + s.queued.bytes + s.writing
}

// Unopened lists, in order, the buckets that have had records and have no Table yet.
func (s *Store) Unopened() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	names := slices.Sorted(maps.Keys(s.records))
	return slices.DeleteFunc(names, func(name string) bool { return s.tables[name] != nil })
}

// take gives a bucket's records to its Table.
func (s *Store) take(bucket string) map[string][]byte {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	records := s.records[bucket]
	if s.file == nil {
		return maps.Clone(records)
	}
	delete(s.records, bucket)
	return records
}

// Close writes what was committed, and gives an error if any of it is lost.
func (s *Store) Close() error {
	if s.file == nil {
		return nil
	}
	close(s.closing)
	<-s.closed
	return errors.Join(s.Err(), s.file.Close())
}
