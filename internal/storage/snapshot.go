package storage

import (
	"bufio"
	"io"
)

// snapshot is a copy of a file that is still being made.
type snapshot struct {
	io.Reader
	io.Closer
}

// OpenSnapshot returns a copy of the file with all that has been stored up to this call, and nothing later. It
// waits for the pending write, if any. Any goroutine may read the copy, and must close it soon, since the file
// cannot grow until then.
func (s *Store) OpenSnapshot() (io.ReadCloser, error) {
	s.Commit()
	if err := s.Flush(); err != nil {
		return nil, err
	}

	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(s.file.Snapshot(writer)) }()
	// Once the first byte has come, the moment of the copy is fixed.
	buffered := bufio.NewReader(reader)
	if _, err := buffered.Peek(1); err != nil {
		return nil, err
	}
	return snapshot{Reader: buffered, Closer: reader}, nil
}
