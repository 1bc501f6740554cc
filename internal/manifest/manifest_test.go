package manifest_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/manifest"
)

func FuzzParse(f *testing.F) {
	f.Add(`resource "a" auto_start false dependencies { "b >=1.0.0", 'c' } server_script("**/*.lua") -- note`)
	f.Add(`shared_script "..\\x.lua"`)
	f.Fuzz(func(t *testing.T, source string) {
		m, err := manifest.Parse("a", source)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "a/open77.lua:") {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		for _, script := range m.Scripts {
			if !fs.ValidPath(script.Value) {
				t.Fatalf("%q leaves the folder", script.Value)
			}
		}
	})
}
