package storage

import (
	"errors"
	"testing"
)

func TestATurnIsRefusedWholeOrNotAtAll(t *testing.T) {
	s := Memory()
	full := errors.New("the disk is full")
	for _, failure := range []struct{ before, after error }{{after: full}, {before: full}} {
		s.failure = failure.before
		first := s.Refusal()
		s.failure = failure.after
		if second := s.Refusal(); !errors.Is(first, failure.before) || !errors.Is(second, first) {
			t.Errorf("one turn got %v and then %v", first, second)
		}
		s.Commit()
	}
}
