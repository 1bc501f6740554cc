package gateway

import (
	"bytes"
	"sync"
)

// maxPooledBytes is the largest buffer that is used again.
const maxPooledBytes = 128 << 10

// bufferPool lends the buffers of frames on their way in or out, so that a silent connection holds none and
// a busy one allocates none. It is safe from any goroutine.
type bufferPool struct{ pool sync.Pool }

// get returns an empty buffer.
func (p *bufferPool) get() *bytes.Buffer {
	if buffer, ok := p.pool.Get().(*bytes.Buffer); ok {
		return buffer
	}
	return new(bytes.Buffer)
}

// put takes a buffer back. Nothing may refer to its bytes afterwards.
func (p *bufferPool) put(buffer *bytes.Buffer) {
	if buffer.Cap() <= maxPooledBytes {
		buffer.Reset()
		p.pool.Put(buffer)
	}
}
