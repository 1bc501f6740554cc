package storage

import (
	"errors"
	"testing"
)

func TestATurnIsRefusedWholeOrNotAtAll(t *testing.T) {
	s := Memory()
	full := errors.New("the disk is full")
	for _, change := range [][2]error{{nil, full}, {full, nil}} {
		s.failure = change[0]
		first := s.Refusal()
		s.failure = change[1]
		if second := s.Refusal(); !errors.Is(first, change[0]) || !errors.Is(second, first) {
			t.Errorf("one turn got %v and then %v", first, second)
		}
		s.Commit()
	}
}
