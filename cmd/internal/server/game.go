package server

import "github.com/readyroom/readyroom/host"

// Game gives a new world for one host of the folder.
func (f Folder) Game() (host.Game, error) { return nil, nil }
