package storage

import "slices"

// trial records how to undo the changes of one call of Try.
type trial struct {
	remembered map[any]bool // It has the keys that Remember has been given.
	undos      []func()
	cleanups   []func()
}

// Try runs work. If work fails, Try undoes its changes to Tables, and calls each undo that was passed to Remember.
func (s *Store) Try(work func() error) error {
	running := &trial{remembered: map[any]bool{}}
	s.trial = running
	err := work()
	s.trial = nil

	if err != nil {
		for _, undo := range slices.Backward(running.undos) {
			undo()
		}
	}
	for _, cleanup := range running.cleanups {
		cleanup()
	}
	return err
}

// Trying reports whether Try is running.
func (s *Store) Trying() bool { return s.trial != nil }

// TrialChanged reports whether the running Try has something to undo.
func (s *Store) TrialChanged() bool { return s.Trying() && len(s.trial.undos) > 0 }

// Remember tells a running Try how to put something back as it is at present. Only the first
// call for a key counts, but every call with a nil key does. The undos run last to first.
func (s *Store) Remember(key any, undo func()) {
	if s.Trying() && (key == nil || !s.trial.remembered[key]) {
		s.trial.remembered[key] = true
		s.trial.undos = append(s.trial.undos, undo)
	}
}

// AfterTrial runs cleanup when the running Try has ended, and any undos have run.
func (s *Store) AfterTrial(cleanup func()) { s.trial.cleanups = append(s.trial.cleanups, cleanup) }
