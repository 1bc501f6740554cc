//go:build unix

package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestOfManyDraftsOnlyOneGetsTheName(t *testing.T) {
	type method = func(draft, name string) error
	lacking := func(string, string) error { return fs.ErrPermission }
	disks := map[string][]method{
		"hard links":         {os.Link},
		"no hard links":      {lacking, renameNew},
		"plain renames only": {lacking, lacking, renameLocked},
	}
	for kind, methods := range disks {
		dir := t.TempDir()
		name := filepath.Join(dir, "name")
		winners := make(chan string, 32)
		var racing sync.WaitGroup
		for n := range cap(winners) {
			draft := filepath.Join(dir, fmt.Sprint(n))
			if err := os.WriteFile(draft, []byte(draft), 0o600); err != nil {
				t.Fatal(err)
			}
			racing.Go(func() {
				if err := publishBy(draft, name, methods...); err == nil {
					winners <- draft
				} else if !errors.Is(err, fs.ErrExist) {
					t.Error(err)
				}
			})
		}
		racing.Wait()

		content, err := os.ReadFile(name)
		if count := len(winners); count != 1 || string(content) != <-winners {
			t.Errorf("%s: %d drafts won, and the file has %q (%v)", kind, count, content, err)
		}
	}
}
