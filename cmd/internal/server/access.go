package server

func (s *server) openAccess() error { return nil }
