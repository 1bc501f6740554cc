package catalog

import (
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"
)

// junctionFS lists each link as Go lists a junction on Windows, which is as an irregular file.
type junctionFS struct{ fstest.MapFS }

type junctionEntry struct{ fs.DirEntry }

func (junctionEntry) Type() fs.FileMode { return fs.ModeIrregular }

func (j junctionFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := j.MapFS.ReadDir(name)
	for n, entry := range entries {
		if entry.Type() == fs.ModeSymlink {
			entries[n] = junctionEntry{entry}
		}
	}
	return entries, err
}

func TestAScanFollowsJunctions(t *testing.T) {
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
	}
	root := junctionFS{fstest.MapFS{
		"game":                  link(".away/game"),
		".away/game/open77.lua": {Data: []byte(`server_scripts { "server/*.lua", "data/**/*.lua" }`)},
		".away/game/server":     link("../code"),
		".away/game/data/maps":  link("../../code"),
		".away/code/main.lua":   {},
		// A file that a cloud service keeps is irregular too, and is no link.
		".away/code/synced.lua": {Mode: fs.ModeIrregular},
	}}

	game := NewScanner(root, nil).Scan().Bundles["game"]
	want := []string{"server/main.lua", "server/synced.lua", "data/maps/main.lua", "data/maps/synced.lua"}
	if game == nil || game.Err != nil || !slices.Equal(game.Scripts, want) {
		t.Errorf("found %+v", game)
	}
}
