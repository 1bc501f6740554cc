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
	// readBytes and writeBytes size the buffers that the WebSocket library reads and writes through.
	// Each connection keeps both. A frame that fits in one packet is read with one system call.
	readBytes  = 2 << 10
	writeBytes = 256
)

// outbox stands between a WebSocket and its socket, so that a write never
// blocks the loop. Frames that pile up go out in one system call.
type outbox struct {
	net.Conn
	limit         int
	buffers       *bufferPool
	deadlineMoved time.Time // the flusher's
	flusher       func()    // flush, bound once

	mutex    sync.Mutex
	pending  *bytes.Buffer // nil while nothing waits
	holds    int           // calls of hold that have not been released
	flushing bool
	closing  bool
	stalled  bool
}

// Write queues data, and drops a client that is too far behind.
func (o *outbox) Write(data []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.closing {
		return 0, net.ErrClosed
	}
	if o.pending == nil {
		o.pending = o.buffers.get()
	}
	if o.pending.Len()+len(data) > o.limit {
		o.abort()
		return 0, net.ErrClosed
	}
	o.pending.Write(data)
	if o.holds == 0 {
		o.startFlush()
	}
	return len(data), nil
}

// hold keeps writes from starting a flush until release is called. The library
// writes a long frame in two parts, which would otherwise go out separately.
func (o *outbox) hold() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.holds++
}

func (o *outbox) release() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.holds--
	o.startFlush()
}

// startFlush is called with the mutex held.
func (o *outbox) startFlush() {
	if o.pending != nil && !o.flushing {
		o.flushing = true
		go o.flusher()
	}
}

// abort is called with the mutex held.
func (o *outbox) abort() {
	o.closing, o.stalled, o.pending = true, true, nil
	go o.Conn.Close() // which may wait, under TLS, for a write that is stuck
}

func (o *outbox) flush() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for o.pending != nil {
		batch := o.pending
		o.pending = nil
		o.mutex.Unlock()
		// Moving the deadline costs a tenth of a write, so that is done once a second.
		if time.Since(o.deadlineMoved) > time.Second {
			o.deadlineMoved = time.Now()
			_ = o.SetWriteDeadline(o.deadlineMoved.Add(writeTimeout)) // a closed socket fails the write too
		}
		_, err := o.Conn.Write(batch.Bytes())
		o.buffers.put(batch)
		o.mutex.Lock()
		if err != nil {
			o.closing, o.pending = true, nil
			o.stalled = o.stalled || errors.Is(err, os.ErrDeadlineExceeded)
		}
	}
	o.flushing = false
	if o.closing {
		_ = o.Conn.Close()
	}
}

// Close closes the socket once what is queued has gone out.
func (o *outbox) Close() error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.closing = true
	o.startFlush()
	if o.flushing {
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
	reader := bufio.NewReaderSize(io.MultiReader(bytes.NewReader(early), socket), max(readBytes, len(early)))
	_, _ = reader.Peek(len(early))
	return u.outbox, bufio.NewReadWriter(reader, bufio.NewWriterSize(u.outbox, writeBytes)), nil
}
