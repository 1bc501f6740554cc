package storage

import "slices"

// trial is what one Try has changed.
type trial struct {
	remembered map[any]bool
	undos      []func()
	cleanups   []func()
}

// Try runs work, and if that fails undoes what it changed in Tables, and
// whatever else it has told Remember of.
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

// TrialChanged reports that the running Try has something to undo.
func (s *Store) TrialChanged() bool { return s.Trying() && len(s.trial.undos) > 0 }

// Remember tells a running Try how to put something back as it is now. Only the first
// call for a key counts, unless that is nil. The undos run last to first.
func (s *Store) Remember(key any, undo func()) {
	if s.Trying() && (key == nil || !s.trial.remembered[key]) {
		s.trial.remembered[key] = true
		s.trial.undos = append(s.trial.undos, undo)
	}
}

// AfterTrial runs cleanup when the running Try has ended, and any undos have run.
func (s *Store) AfterTrial(cleanup func()) { s.trial.cleanups = append(s.trial.cleanups, cleanup) }
