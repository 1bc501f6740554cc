package stdlib

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// descriptionFiles hold the API in LuaLS annotations, one file for each topic. They do not name aliases or
// permissions, which come from the Go definitions.
//
//go:embed api/*.lua
var descriptionFiles embed.FS

// firstTopics open the manual, in this order. The other topics follow by name.
const firstTopics = `ready events threads promise exports chat players life stats nearby presentation
	rights resource log kvp files tunables statebags mysql http vectors controller game`

// arenaTopic is the file that describes what InstallArena adds. Install has all the others.
const arenaTopic = "api/world.lua"

// standardDescriptions returns the descriptions of what Install adds, in the order of the manual.
func standardDescriptions() (descriptions []string) {
	order := strings.Fields(firstTopics)
	rank := func(file string) int {
		if at := slices.Index(order, strings.TrimSuffix(path.Base(file), ".lua")); at >= 0 {
			return at
		}
		return len(order)
	}
	files, _ := fs.Glob(descriptionFiles, "api/*.lua") // The pattern is valid, and the result is sorted.
	slices.SortStableFunc(files, func(a, b string) int { return rank(a) - rank(b) })

	for _, file := range files {
		if file != arenaTopic {
			descriptions = append(descriptions, readDescription(file))
		}
	}
	return descriptions
}

func readDescription(file string) string {
	text, _ := descriptionFiles.ReadFile(file) // The file is in the binary.
	return string(text)
}
