package storage

import (
	"bufio"
	"io"
)

// OpenSnapshot gives a copy of the file with all that has been stored up to this call, and nothing
// later. It waits for the pending write, if any. The copy is for any goroutine, and must be closed soon,
// since the file cannot grow until then.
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
	return struct {
		io.Reader
		io.Closer
	}{buffered, reader}, nil
}
