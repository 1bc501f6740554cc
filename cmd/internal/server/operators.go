package server

func (s *server) openOperators() error { return nil }
