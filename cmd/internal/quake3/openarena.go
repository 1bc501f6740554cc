package quake3

import "fmt"

// dialect has the commands that differ between games.
type dialect struct {
	// title is the name of the game, for people.
	title string
	// showReason returns the command that comes just before a kick, and shows the player a line of safe text.
	showReason func(slot int, reason string) string
	// rename returns the command that gives a client a name of safe text. It is nil if the game has none.
	rename func(slot int, name string) string
}

// dialectOf returns the dialect of the game code that calls itself mod.
func dialectOf(mod string) dialect {
	if mod != "baseoa" {
		return dialect{title: mod, showReason: tellCommand}
	}
	return dialect{
		title:      "OpenArena",
		showReason: func(slot int, reason string) string { return fmt.Sprintf(`eject %d "%s"`, slot, reason) },
		rename:     func(slot int, name string) string { return fmt.Sprintf(`!rename %d "%s"`, slot, name) },
	}
}
