// Package resources holds the gamemodes that are bundled with Readyroom. The gamemode match runs a competitive
// match from its lobby to its result, and practice is for aim training in the arena.
//
// Give them to a scanner as its built-in resources:
//
//	scanner := catalog.NewScanner(os.DirFS("resources"), resources.Bundled())
//
// A bundled gamemode runs only when it is asked for by name, in the setting resources.load or with the console
// command ensure. A resource of your own with the same name takes its place. The gamemode practice also needs
// the game of the package arena.
package resources

import (
	"embed"
	"io/fs"
)

//go:embed match practice
var bundled embed.FS

// Bundled returns the gamemodes as a folder of resources.
func Bundled() fs.FS { return bundled }
