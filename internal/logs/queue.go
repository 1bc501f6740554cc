package logs

import (
	"bytes"
	"io"
	"sync"
	"time"
)

const (
	// queueBytes is how much may wait for a reader before lines are dropped.
	queueBytes = 8 << 20
	// chunkBytes is the most that is written at once, so that a slow reader can be told from one that is stuck.
	chunkBytes = 4 << 10
	// Flush gives up when the reader has taken nothing for stuckAfter, and in any case after flushLimit.
	stuckAfter = time.Second
	flushLimit = 10 * time.Second
)

// Queue is a writer that never blocks, for a pipe or a terminal that nobody may be reading.
// It is safe for concurrent use.
type Queue struct {
	out    io.Writer
	onDrop func(lines int)
	// progress tells Flush that out has taken another chunk.
	progress chan struct{}

	// mutex guards the fields below.
	mutex   sync.Mutex
	pending []byte
	// dropped counts the lines that were lost since pending was last taken.
	dropped int
	// idle is closed when the writing goroutine ends. It is nil while there is no such goroutine.
	idle chan struct{}
}

// NewQueue makes a queue in front of out. Once out takes data again, onDrop is told how many lines were
// lost. It may write to the queue.
func NewQueue(out io.Writer, onDrop func(lines int)) *Queue {
	return &Queue{out: out, onDrop: onDrop, progress: make(chan struct{}, 1)}
}

// Write queues whole lines, or drops them if too much is waiting.
func (q *Queue) Write(lines []byte) (int, error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.dropped > 0 || len(q.pending) >= queueBytes {
		q.dropped += bytes.Count(lines, []byte("\n"))
		return len(lines), nil
	}
	q.pending = append(q.pending, lines...)
	if q.idle == nil {
		q.idle = make(chan struct{})
		go q.drain()
	}
	return len(lines), nil
}

// drain is the writing goroutine. It ends when nothing is waiting.
func (q *Queue) drain() {
	for {
		batch, dropped := q.take()
		if len(batch) == 0 {
			return
		}
		if dropped > 0 {
			q.onDrop(dropped)
		}
		for len(batch) > 0 {
			size := chunkSize(batch)
			_, _ = q.out.Write(batch[:size]) // There is nowhere left to report a failure.
			batch = batch[size:]
			select {
			case q.progress <- struct{}{}:
			default:
			}
		}
	}
}

// chunkSize returns how many bytes of a batch to write next. It cuts at the end of a line, so that lines stay whole
// where two queues share a terminal.
func chunkSize(batch []byte) int {
	if end := bytes.LastIndexByte(batch[:min(len(batch), chunkBytes)], '\n'); end >= 0 {
		return end + 1
	}
	if end := bytes.IndexByte(batch, '\n'); end >= 0 {
		return end + 1
	}
	return len(batch)
}

// take removes and returns all that is waiting. If that is nothing, the writing goroutine must end.
func (q *Queue) take() (batch []byte, dropped int) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	batch = q.pending
	dropped = q.dropped
	q.pending = nil
	q.dropped = 0
	if len(batch) == 0 {
		close(q.idle)
		q.idle = nil
	}
	return batch, dropped
}

// Flush waits until all is written, as long as the reader keeps taking it. It reports whether all was.
func (q *Queue) Flush() bool {
	q.mutex.Lock()
	idle := q.idle
	q.mutex.Unlock()
	if idle == nil {
		return true
	}
	limit := time.After(flushLimit)
	for {
		select {
		case <-idle:
			return true
		case <-q.progress:
		case <-time.After(stuckAfter):
			return false
		case <-limit:
			return false
		}
	}
}
