package jsonc_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/jsonc"
)

// loadAmong loads a file from a folder of empty files.
func loadAmong(t *testing.T, wanted string, names ...string) error {
	dir := t.TempDir()
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return jsonc.LoadOptional(filepath.Join(dir, wanted), &struct{}{})
}

func TestAFileThatWouldBeIgnoredIsNamed(t *testing.T) {
	for _, names := range [][]string{
		{"server.json"}, {"SERVER.JSON"},
		{"server.jsonc.txt"}, {"server.json.txt"}, {"server.jsonc.jsonc"},
		{"server.json5"}, {"server.txt"}, {" server.jsonc"}, {".server.jsonc"}, {"server (1).jsonc"},
		{"server - Copy.jsonc"}, {"sever.jsonc"}, {"server.jsnoc"}, {"server.json", "server.jsonc"},
	} {
		err := loadAmong(t, "server.jsonc", names...)
		if err == nil || !strings.Contains(err.Error(), names[0]+" would be ignored") {
			t.Errorf("%q gives %v", names, err)
		}
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	for _, names := range [][]string{
		{"server", "server.js", "server.log", "servers.json", "server.schema.json", "server.example.jsonc"},
		{"server.jsonc~", "server.jsonc.bak", ".server.jsonc.swp"},
		{"server.jsonc", "server2.jsonc", "server (1).jsonc", "server.txt"},
	} {
		if err := loadAmong(t, "server.jsonc", names...); err != nil {
			t.Error(err)
		}
	}
	if err := loadAmong(t, "acl.json", "acl.json", "acl.jsonc"); err != nil {
		t.Error(err)
	}
}

func TestALinkMustLeadSomewhere(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "server.jsonc")
	if err := os.Symlink("server.json", path); err != nil {
		t.Skip("no symbolic links:", err)
	}
	if err := jsonc.LoadOptional(path, &struct{}{}); err == nil || !strings.Contains(err.Error(), "is a link") {
		t.Errorf("a broken link gives %v", err)
	}
	if err := os.WriteFile(filepath.Join(dir, "server.json"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := jsonc.LoadOptional(path, &struct{}{}); err != nil {
		t.Error(err)
	}
}

func TestOtherLetterCaseIsReadOrRefused(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "Server.jsonc"), []byte(`{"set": true}`), 0o600); err != nil {
		t.Fatal(err)
	}
	var got struct {
		Set bool `json:"set"`
	}
	// Which of the two happens depends on whether the disk ignores letter case.
	if err := jsonc.LoadOptional(filepath.Join(dir, "server.jsonc"), &got); err == nil && !got.Set {
		t.Error("it is ignored")
	}
}
