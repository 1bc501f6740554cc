package store

// Try runs work, and if that fails undoes what it changed in Tables, and
// whatever else it has told Remember of.
func (s *Store) Try(work func() error) error {
	s.trial = map[any]func(){}
	err := work()
	undos := s.trial
	if s.trial = nil; err != nil {
		for _, undo := range undos {
			undo()
		}
	}
	return err
}

// Trying reports whether Try is running.
func (s *Store) Trying() bool { return s.trial != nil }

// Remember tells a running Try how to put something back as it is now. Only the
// first call for a key counts, and undos run in any order.
func (s *Store) Remember(key any, undo func()) {
	if s.Trying() && s.trial[key] == nil {
		s.trial[key] = undo
	}
}
