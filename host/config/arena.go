package config

// Arena is the bundled game.
type Arena struct{}

func defaultArena() Arena { return Arena{} }
