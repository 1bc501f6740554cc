package server

func (s *server) openControl() error { return nil }
