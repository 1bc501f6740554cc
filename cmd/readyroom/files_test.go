package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/enginetest"
)

const filesManifest = `server_script "main.lua" permission "filesystem.read" permission "filesystem.write"`

// withFiles returns a server's folder with one resource, keeper, that may use files.
func withFiles(t *testing.T, code string) (dir string) {
	dir = t.TempDir()
	write(t, filepath.Join(dir, "resources/keeper/open77.lua"), filesManifest)
	write(t, filepath.Join(dir, "resources/keeper/main.lua"), code)
	return dir
}

func contentOf(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(content)
}

// The system treats a write past the process's limit on file size like a write to a full disk: it takes a part,
// and then fails.
func TestAFailedAppendLeavesNoHalfRecord(t *testing.T) {
	enginetest.NeedProgram(t, "prlimit")
	dir := withFiles(t, "")
	p := start(t, dir)
	must(t, exec.Command("prlimit", "--pid", strconv.Itoa(p.Process.Pid), "--fsize=1000000").Run())
	p.typeLine(`lua keeper local r = ("x"):rep(600000) ` +
		`print("got", Open77.io.append("log", r), Open77.io.append("log", r), (Open77.io.append("new", r .. r)))`)
	line, _ := p.await(p.log, "got")
	expectText(t, strings.Join(strings.Fields(line), " "), "got true false false")
	if size := len(contentOf(t, dir, "resources/keeper/data/log")); size != 600000 {
		t.Errorf("the log has %d bytes", size)
	}
	if _, err := os.Stat(filepath.Join(dir, "resources/keeper/data/new")); err == nil {
		t.Error("a file was left by an append that failed")
	}
}
