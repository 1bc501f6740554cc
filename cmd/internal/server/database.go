package server

func (s *server) openDatabase() error { return nil }
