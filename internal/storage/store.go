// Package storage is a host's stored data. What one turn of the loop changes is stored whole or not at all, and the
// loop never waits for the disk.
//
// A [Store] has named buckets of records. It stages the changes of a turn, and at Commit hands them to a goroutine
// that writes them to its [File]. The package host/store has the real File, and [Memory] returns a store without one.
//
// A [Table] is a typed bucket that is also kept in memory. A bucket whose name starts with LogPrefix stays on disk,
// and is read with [Store.Scan]. [Store.Try] undoes the changes of a load that fails.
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

// Store is a host's stored data. Its methods are for the loop, unless they say otherwise. Hosts may use a Store one
// after another, but not from two goroutines at once.
type Store struct {
	file   File           // It is nil for a store in memory.
	staged batch          // It has the changes of the current turn.
	trial  *trial         // It is nil unless Try is running.
	tables map[string]any // It has the *Table of each bucket that has been opened.

	// refusal is what Refusal returns for the rest of the turn, once refusalKnown is set.
	refusal      error
	refusalKnown bool

	wake      chan struct{} // It tells the writer that something is queued.
	closing   chan struct{} // Close closes it.
	closed    chan struct{} // The writer closes it as it ends.
	closeOnce sync.Once

	mutex sync.Mutex // It guards the rest, which the writer shares.
	// records has everything for a store in memory. With a file, it has the buckets that no Table has taken.
	records      Records
	queued       batch // It has what is committed, and waits for the writer.
	writingBytes int   // It is the size of the batch that the writer has.
	failure      error // It is why the last write failed, or nil.
	unreadable   error // It names the first record that a Table could not decode.
}

// Memory returns a store that has no file and no goroutine. What it commits counts as stored at once.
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

// Put stages a value, which must not change afterwards. A nil value deletes the record.
func (s *Store) Put(bucket, key string, value []byte) { s.staged.put(Address{bucket, key}, value) }

// WhenStored calls done with nil once all changes up to the end of this turn are
// on disk, and before that with the error of each attempt that fails. done may be
// called on another goroutine, and must not block.
func (s *Store) WhenStored(done func(error)) { s.staged.waiters = append(s.staged.waiters, done) }

// Commit ends a turn, and hands its changes to the writer. It does not wait for the disk.
func (s *Store) Commit() {
	s.refusalKnown = false
	if !s.staged.isEmpty() {
		s.enqueue(&s.staged)
	}
}

// PutNow commits one change apart from the turn's. It is safe from any goroutine.
func (s *Store) PutNow(bucket, key string, value []byte) {
	var one batch
	one.put(Address{bucket, key}, value)
	s.enqueue(&one)
}

// Flush waits until all that has been committed is on disk, or a write fails. It is safe from any goroutine.
func (s *Store) Flush() error {
	outcome := make(chan error, 1)
	keepFirst := func(err error) {
		select {
		case outcome <- err:
		default:
		}
	}
	s.enqueue(&batch{waiters: []func(error){keepFirst}})

	select {
	case err := <-outcome:
		return err
	case <-s.closed:
		return s.Err()
	}
}

// enqueue hands a batch to the writer, and leaves the batch empty.
func (s *Store) enqueue(b *batch) {
	if s.file == nil {
		s.storeInMemory(b)
		return
	}

	s.mutex.Lock()
	s.queued.absorb(b)
	s.mutex.Unlock()
	select {
	case s.wake <- struct{}{}:
	default: // The writer has been woken already.
	}
}

// storeInMemory is enqueue for a store that has no file.
func (s *Store) storeInMemory(b *batch) {
	s.mutex.Lock()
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

// write is the writer's goroutine. While writes fail, it tries again after each retryDelay and no sooner.
func (s *Store) write(report func(error)) {
	defer close(s.closed)
	failing := false
	for {
		wake := s.wake
		var retry <-chan time.Time
		if failing {
			wake = nil
			retry = time.After(retryDelay)
		}
		select {
		case <-wake:
		case <-retry:
		case <-s.closing:
			_ = s.writeQueued() // Close returns the failure.
			return
		}

		wasFailing := failing
		err := s.writeQueued()
		failing = err != nil
		if failing != wasFailing {
			report(err)
		}
	}
}

// writeQueued writes all that is queued as one batch. If that fails, the batch goes back in the queue.
func (s *Store) writeQueued() (err error) {
	var b batch
	s.mutex.Lock()
	b.absorb(&s.queued)
	s.writingBytes = b.bytes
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
	s.failure = err
	s.writingBytes = 0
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

// Err returns why the last write failed, or nil. It is safe from any goroutine.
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

// Backlog returns how many bytes are not on disk yet.
func (s *Store) Backlog() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.staged.bytes + s.queued.bytes + s.writingBytes
}

// Unopened lists, in order, the buckets that have had records and have no Table yet.
func (s *Store) Unopened() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	names := slices.Sorted(maps.Keys(s.records))
	return slices.DeleteFunc(names, func(name string) bool { return s.tables[name] != nil })
}

// take returns a bucket's records. A store with a file then forgets them, since their Table keeps them.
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

// Close writes what was committed, and returns an error if any of it is lost. A second call does nothing.
func (s *Store) Close() (err error) {
	if s.file == nil {
		return nil
	}
	s.closeOnce.Do(func() {
		close(s.closing)
		<-s.closed
		err = errors.Join(s.Err(), s.file.Close())
	})
	return err
}
