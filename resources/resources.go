// Package resources holds the bundled gamemodes.
package resources

import (
	"embed"
	"io/fs"
)

//go:embed match practice
var bundled embed.FS

// Bundled gives the gamemodes as a folder of resources.
func Bundled() fs.FS { return bundled }
