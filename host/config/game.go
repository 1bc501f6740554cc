package config

// Game chooses the game that the players are in. It has no effect in a program that brings a game of its own.
type Game struct {
	// Kind is the bundled arena, no game, a game that attaches over the game link, or a Quake 3 engine game that the
	// server runs itself.
	Kind string `json:"kind" oneof:"arena,none,link,quake3"`
	// LostAfterSeconds is how long the game link may be broken before the game counts as lost, and its players are
	// disconnected.
	LostAfterSeconds Seconds `json:"lostAfterSeconds" range:"1,600"`
	// Command is the program and the arguments of a quake3 game's dedicated server, which runs in the server's folder.
	Command []string `json:"command"`
	// RosterByName gives a quake3 player who has no ticket the identifier name:NAME. Anyone can take any name, so it
	// is for players who trust each other.
	RosterByName bool `json:"rosterByName"`
}
