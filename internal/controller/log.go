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
const Retention = 7 * 24 * time.Hour

// The log's records are a time in Unix milliseconds and then an event, by seq.
// Both numbers are 8 bytes, big-endian.
const (
	eventsBucket  = storage.LogPrefix + "events"
	cursorsBucket = storage.LogPrefix + "cursors"
	stateBucket   = "control/log"
	stateKey      = "state"
)

type logState struct {
	Allocation string `json:"allocation"`
	Next       uint64 `json:"next"`
	// Running is set until a clean exit.
	Running bool `json:"running"`
}

// Log is the sequenced events of a host. Its exported methods are for any
// goroutine, and show only what is on disk.
type Log struct {
	// Allocation names the log.
	Allocation string

	store    *storage.Store
	states   *storage.Table[logState]
	state    logState
	flushing bool

	mutex  sync.Mutex
	stored uint64        // how many events are on disk
	grown  chan struct{} // closed and replaced when that changes
}

func openLog(s *storage.Store, name uuid.UUID) *Log {
	l := &Log{store: s, states: storage.OpenTable(s, stateBucket, storage.JSON[logState]()), grown: make(chan struct{})}
	l.state, _ = l.states.Get(stateKey)
	if l.state.Allocation == "" {
		l.state.Allocation = name.String()
	}
	l.Allocation, l.stored = l.state.Allocation, l.state.Next
	return l
}

// Rename gives the log of a restored store a new allocation. Its seq has gone
// back, so under the old one a receiver would take new events for repeats.
func Rename(s *storage.Store) {
	l := openLog(s, uuid.Nil)
	l.state.Allocation = uuid.NewString()
	l.flush()
	s.Commit()
}

func number(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }

func (l *Log) append(at time.Time, event []byte) {
	l.store.Put(eventsBucket, string(number(l.state.Next)), append(number(uint64(at.UnixMilli())), event...))
	l.state.Next++
}

// flush must follow append in the same turn.
func (l *Log) flush() {
	l.flushing = false
	l.states.Set(stateKey, l.state)
	next := l.state.Next
	l.store.WhenStored(func(err error) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if err == nil && next > l.stored {
			close(l.grown)
			l.stored, l.grown = next, make(chan struct{})
		}
	})
}

// Next gives the seq after the last stored event, and a channel that is closed when that grows.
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

// Batch is a run of frames.
type Batch struct {
	Allocation string  `json:"allocation_id"`
	Frames     []Frame `json:"frames"`
}

// Read gives the events from a seq on, as far as they fit in so many frames and bytes of JSON.
func (l *Log) Read(from uint64, maxFrames, maxBytes int) (Batch, error) {
	const envelopeBytes, frameBytes = 128, 48
	batch, room := Batch{Allocation: l.Allocation}, maxBytes-envelopeBytes
	end, _ := l.Next()
	err := l.store.Scan(eventsBucket, string(number(from)), func(key string, record []byte) bool {
		seq := binary.BigEndian.Uint64([]byte(key))
		room -= len(record) + frameBytes
		if room < 0 || seq >= end {
			return false
		}
		batch.Frames = append(batch.Frames, Frame{seq, bytes.Clone(record[8:])})
		return len(batch.Frames) < maxFrames
	})
	return batch, err
}

// Prune drops the events that are older than Retention.
func (l *Log) Prune(now time.Time) error {
	var old []string
	err := l.store.Scan(eventsBucket, "", func(key string, record []byte) bool {
		expired := now.Sub(time.UnixMilli(int64(binary.BigEndian.Uint64(record)))) > Retention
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
