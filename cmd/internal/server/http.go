package server

func (s *server) openHTTP() error { return nil }
