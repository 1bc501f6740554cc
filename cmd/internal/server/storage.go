package server

func (s *server) openStorage() error { return nil }
