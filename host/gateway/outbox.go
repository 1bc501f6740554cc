package gateway

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"sync"
	"time"
)

const (
	// writeTimeout is how long a client may leave data unread.
	writeTimeout = 10 * time.Second
	// keptBytes is the largest buffer that an idle connection holds on to.
	keptBytes = 4 << 10
	// bufferBytes sizes the buffers that the WebSocket library reads and writes through.
	bufferBytes = 1 << 10
)

// outbox stands between a WebSocket and its socket, so that a write never
// blocks the loop. Frames that pile up go out in one system call.
type outbox struct {
	net.Conn
	limit         int
	deadlineMoved time.Time // the flusher's
	flusher       func()    // flush, bound once

	mutex          sync.Mutex
	pending, spare []byte
	flushing       bool
	closing        bool
	stalled        bool
}

// Write queues data, and drops a client that is too far behind.
func (o *outbox) Write(data []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if !o.closing && len(o.pending)+len(data) > o.limit {
		o.abort()
	}
	if o.closing {
		return 0, net.ErrClosed
	}
	if o.pending = append(o.pending, data...); !o.flushing {
		o.flushing = true
		go o.flusher()
	}
	return len(data), nil
}

// abort is called with the mutex held.
func (o *outbox) abort() {
	o.closing, o.stalled, o.pending = true, true, nil
	go o.Conn.Close() // which may wait, under TLS, for a write that is stuck
}

func (o *outbox) flush() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for len(o.pending) > 0 {
		batch := o.pending
		o.pending, o.spare = o.spare[:0], nil
		o.mutex.Unlock()
		// Moving the deadline costs a tenth of a write, so that is done once a second.
		if time.Since(o.deadlineMoved) > time.Second {
			o.deadlineMoved = time.Now()
			_ = o.SetWriteDeadline(o.deadlineMoved.Add(writeTimeout)) // a closed socket fails the write too
		}
		_, err := o.Conn.Write(batch)
		o.mutex.Lock()
		if err != nil {
			o.closing, o.pending = true, nil
			o.stalled = o.stalled || errors.Is(err, os.ErrDeadlineExceeded)
		}
		if cap(batch) <= keptBytes {
			o.spare = batch
		}
	}
	if o.flushing = false; o.closing {
		_ = o.Conn.Close()
	}
}

// Close closes the socket once what is queued has gone out.
func (o *outbox) Close() error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.closing = true; o.flushing {
		return o.SetReadDeadline(time.Now())
	}
	return o.Conn.Close()
}

func (o *outbox) hasStalled() bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.stalled
}

// upgrader hands the WebSocket library an outbox in place of the socket.
type upgrader struct {
	http.ResponseWriter
	outbox *outbox
}

func (u upgrader) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	socket, buffered, err := http.NewResponseController(u.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	u.outbox.Conn, u.outbox.flusher = socket, u.outbox.flush
	// The library keeps only what the reader has buffered, so early bytes go back in.
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	reader := bufio.NewReaderSize(io.MultiReader(bytes.NewReader(early), socket), max(bufferBytes, len(early)))
	_, _ = reader.Peek(len(early))
	return u.outbox, bufio.NewReadWriter(reader, bufio.NewWriterSize(u.outbox, bufferBytes)), nil
}
