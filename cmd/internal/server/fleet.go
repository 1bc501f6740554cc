package server

func (s *server) openFleet() error { return nil }
