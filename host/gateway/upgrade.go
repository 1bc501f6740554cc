package gateway

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http"
	"time"
)

// upgrader hands the WebSocket library an outbox in place of the socket.
type upgrader struct {
	http.ResponseWriter
	connection *connection
	// status is that of the response, once the library has written one.
	status int
}

// WriteHeader implements http.ResponseWriter.
func (u *upgrader) WriteHeader(status int) {
	u.status = status
	u.ResponseWriter.WriteHeader(status)
}

// Hijack implements http.Hijacker.
func (u *upgrader) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	socket, buffered, err := http.NewResponseController(u.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	c := u.connection
	c.outbox.listeningSocket = &listeningSocket{Conn: socket, opened: time.Now()}
	c.outbox.flusher = c.outbox.flush

	// The client may have sent bytes right after its request. The library keeps only what the reader has
	// buffered, so those bytes are put into the new reader's buffer.
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	reader := bufio.NewReaderSize(io.MultiReader(bytes.NewReader(early), socket), max(readBytes, len(early)))
	_, _ = reader.Peek(len(early))
	return &c.outbox, bufio.NewReadWriter(reader, bufio.NewWriterSize(&c.outbox, writeBytes)), nil
}
