package linkserver

import (
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// A session ends when the game leaves more than this unacknowledged.
	maxPendingMessages = 65_536
	maxPendingBytes    = 16 << 20
	// maxAnswerBytes limits the messages of one answer, unless it has only one. Such an answer fits the 64 KiB
	// that some engines give a WebSocket.
	maxAnswerBytes = 60 << 10
)

// stream has the numbering of one session in both directions, and the messages that the game has yet to
// acknowledge. It is safe for concurrent use.
type stream struct {
	id string

	mutex sync.Mutex
	// received is the number of the last message that was taken from the game.
	received int64
	// acknowledged is the number of the last message that the game has had. Those after it are pending.
	acknowledged int64
	pending      []jsontext.Value
	pendingBytes int
	// changed is closed and replaced when there is something new to tell the game.
	changed chan struct{}
}

func newStream(id string) *stream { return &stream{id: id, changed: make(chan struct{})} }

// lastReceived returns the number of the last message that was taken from the game.
func (s *stream) lastReceived() int64 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.received
}

// countReceived notes that the game's next message has been taken.
func (s *stream) countReceived() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.received++
}

// push adds a message for the game, and reports false if there is no room for it.
func (s *stream) push(message jsontext.Value) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.pending) >= maxPendingMessages || s.pendingBytes+len(message) > maxPendingBytes {
		return false
	}
	s.pending = append(s.pending, message)
	s.pendingBytes += len(message)
	return true
}

// notify wakes the connections that wait for something to send.
func (s *stream) notify() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	close(s.changed)
	s.changed = make(chan struct{})
}

// acknowledge forgets the messages up to a number, and reports false if no message has had that number.
func (s *stream) acknowledge(number int64) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	count := max(number-s.acknowledged, 0)
	if count > int64(len(s.pending)) {
		return false
	}
	for _, message := range s.pending[:count] {
		s.pendingBytes -= len(message)
	}
	clear(s.pending[:count])
	s.pending = s.pending[count:]
	s.acknowledged += count
	return true
}

// answerAfter returns a batch of the pending messages whose numbers are above sent, and a channel that is closed
// when a later call may return more.
func (s *stream) answerAfter(sent int64) (answer, <-chan struct{}) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	sent = max(sent, s.acknowledged)
	unsent := s.pending[sent-s.acknowledged:]

	size := 0
	for n, message := range unsent {
		size += len(message) + len(",")
		if size > maxAnswerBytes && n > 0 {
			unsent = unsent[:n]
			break
		}
	}
	return answer{Session: s.id, Ack: s.received, First: sent + 1, Messages: slices.Clone(unsent)}, s.changed
}
