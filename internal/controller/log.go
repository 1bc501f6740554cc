package controller

import (
	"bytes"
	"encoding/binary"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"github.com/readyroom/readyroom/internal/storage"
)

// Retention is how long an event stays on disk, delivered or not.
const Retention = retentionDays * 24 * time.Hour

const retentionDays = 7

// numberBytes is the size of a stored number, which is big-endian so that keys sort by it.
const numberBytes = 8

// In eventsBucket a key is a seq, and its record is a time in Unix milliseconds followed by the event's JSON.
// In cursorsBucket a key is the name of a feed, and its record is the first seq that the feed has yet to deliver.
const (
	eventsBucket  = storage.LogPrefix + "events"
	cursorsBucket = storage.LogPrefix + "cursors"
	stateBucket   = "control/log"
	stateKey      = "state"
)

// logState is the one record of stateBucket.
type logState struct {
	Allocation string `json:"allocation"`
	// Next is the seq that the next event gets.
	Next uint64 `json:"next"`
	// Running is set from the start of a server until its clean exit, so the next start can tell a crash.
	Running bool `json:"running"`
}

// Log is the numbered events of a host. Its exported methods are safe from any goroutine, and show only what is
// on disk.
type Log struct {
	// Allocation names the log. It lasts as long as the store does.
	Allocation string

	store       *storage.Store
	states      *storage.Table[logState]
	state       logState
	flushQueued bool // A call of flush is due in this turn.

	mutex  sync.Mutex    // It guards stored and grown.
	stored uint64        // It is the seq after the last event on disk.
	grown  chan struct{} // It is closed and replaced whenever stored changes.
}

// openLog returns the log in a store. If the store has none, the new log gets the given name.
func openLog(s *storage.Store, name uuid.UUID) *Log {
	states := storage.OpenTable(s, stateBucket, storage.JSON[logState]())
	state, _ := states.Get(stateKey)
	if state.Allocation == "" {
		state.Allocation = name.String()
	}
	return &Log{
		Allocation: state.Allocation,
		store:      s,
		states:     states,
		state:      state,
		stored:     state.Next,
		grown:      make(chan struct{}),
	}
}

// Rename gives the log of a restored store a new allocation. Its seq has gone
// back, so under the old name a receiver would take new events for repeats.
func Rename(s *storage.Store) {
	l := openLog(s, uuid.Nil)
	l.state.Allocation = uuid.NewString()
	l.flush()
	s.Commit()
}

func encodeNumber(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }

// append stages an event under the next seq. A call of flush must follow in the same turn.
func (l *Log) append(at time.Time, event []byte) {
	record := append(encodeNumber(uint64(at.UnixMilli())), event...)
	l.store.Put(eventsBucket, string(encodeNumber(l.state.Next)), record)
	l.state.Next++
}

// flush stages the log's state, and has readers told of the new events once those are on disk.
func (l *Log) flush() {
	l.flushQueued = false
	l.states.Set(stateKey, l.state)
	next := l.state.Next
	l.store.WhenStored(func(err error) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if err == nil && next > l.stored {
			close(l.grown)
			l.stored = next
			l.grown = make(chan struct{})
		}
	})
}

// Next returns the seq after the last stored event, and a channel that is closed when more events are stored.
func (l *Log) Next() (seq uint64, grown <-chan struct{}) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.stored, l.grown
}

// Frame is an event with its place in the log.
type Frame struct {
	Seq   uint64         `json:"seq"`
	Event jsontext.Value `json:"event"`
}

// Batch is consecutive frames of one log.
type Batch struct {
	Allocation string  `json:"allocation_id"`
	Frames     []Frame `json:"frames"`
}

// Read returns the events from a seq on, as many as fit in maxFrames and in maxBytes of JSON.
func (l *Log) Read(from uint64, maxFrames, maxBytes int) (Batch, error) {
	// These are the most that the JSON of a batch, and of each frame, adds to the events.
	const (
		envelopeBytes = 128
		frameBytes    = 48
	)
	batch := Batch{Allocation: l.Allocation}
	room := maxBytes - envelopeBytes
	end, _ := l.Next()

	err := l.store.Scan(eventsBucket, string(encodeNumber(from)), func(key string, record []byte) bool {
		seq := binary.BigEndian.Uint64([]byte(key))
		room -= len(record) + frameBytes
		if room < 0 || seq >= end {
			return false
		}
		batch.Frames = append(batch.Frames, Frame{Seq: seq, Event: bytes.Clone(record[numberBytes:])})
		return len(batch.Frames) < maxFrames
	})
	return batch, err
}

// Prune drops the events that are older than Retention.
func (l *Log) Prune(now time.Time) error {
	var old []string
	err := l.store.Scan(eventsBucket, "", func(key string, record []byte) bool {
		logged := time.UnixMilli(int64(binary.BigEndian.Uint64(record)))
		expired := now.Sub(logged) > Retention
		if expired {
			old = append(old, key)
		}
		return expired
	})
	for _, key := range old {
		l.store.PutNow(eventsBucket, key, nil)
	}
	return err
}

// cursorOf returns the first seq that a feed has yet to deliver, which is 0 for a new feed.
func (l *Log) cursorOf(feed string) (seq uint64, err error) {
	err = l.store.Scan(cursorsBucket, feed, func(key string, value []byte) bool {
		if key == feed {
			seq = binary.BigEndian.Uint64(value)
		}
		return false
	})
	return seq, err
}

func (l *Log) setCursor(feed string, seq uint64) {
	l.store.PutNow(cursorsBucket, feed, encodeNumber(seq))
}
