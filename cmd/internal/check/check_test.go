package check

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/readyroom/readyroom/cmd/internal/server"
)

// expectation starts a comment that gives a part of the finding on its line.
const expectation = "--> "

// TestServers checks each server in testdata. It must have exactly the findings that its comments expect.
func TestServers(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			dir := t.TempDir()
			wanted := unpack(t, name, dir)
			folder, err := new(server.Program).OpenFolder(dir)
			findings, _ := Folder(folder, err, "")
			for _, finding := range findings {
				place := fmt.Sprint(finding.File, ":", finding.Line)
				part, isWanted := wanted[place]
				if !isWanted || !strings.Contains(finding.Rule+": "+finding.Message, part) {
					t.Errorf("unexpected: %s (%s)", finding, finding.Rule)
				}
				delete(wanted, place)
			}
			for _, place := range slices.Sorted(maps.Keys(wanted)) {
				t.Errorf("missing: %s: %s", place, wanted[place])
			}
		})
	}
}

// unpack writes an archive's files, and gives what they expect by FILE:LINE.
func unpack(t *testing.T, name, dir string) map[string]string {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	wanted := map[string]string{}
	for _, file := range archive.Files {
		for n, line := range strings.Split(string(file.Data), "\n") {
			if _, part, found := strings.Cut(line, expectation); found {
				wanted[fmt.Sprint(filepath.Join(dir, file.Name), ":", n+1)] = part
			}
		}
	}
	return wanted
}
