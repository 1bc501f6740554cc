package server

func (s *server) openPage() error { return nil }
