//go:build !linux

package quake3

import "errors"

// checkSystem refuses a system on which the game's writes cannot be kept apart, since players could forge them.
func checkSystem() error {
	return errors.New("game.kind: quake3 needs Linux; on this system, run Readyroom in WSL or in a container")
}

func startChild(string, []string, string) (*child, error) { return nil, checkSystem() }
