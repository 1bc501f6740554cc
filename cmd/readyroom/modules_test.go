package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/readyroom/readyroom/internal/clitest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// These folders are modules of their own, so that programs that import Readyroom do not get their dependencies.
const (
	browserModule = clitest.Root + "/internal/browsertest"
	toolsModule   = clitest.Root + "/internal/tools"
)

// An importer's module graph is a part of this module's, so what is absent here is absent there.
func TestImportersDoNotGetTheBrowserDriverOrNATSServer(t *testing.T) {
	graph, err := exec.CommandContext(t.Context(), "go", "mod", "graph").CombinedOutput()
	if err != nil {
		t.Fatalf("go mod graph: %v\n%s", err, graph)
	}
	sums, err := os.ReadFile(filepath.Join(clitest.Root, "go.sum"))
	must(t, err)
	expectText(t, string(graph), "github.com/nats-io/nats.go@")

	for line := range strings.Lines(string(graph) + string(sums)) {
		if strings.Contains(line, "github.com/chromedp/") || strings.Contains(line, "github.com/nats-io/nats-server") {
			t.Errorf("only internal/browsertest or internal/tools may need this: %s", line)
		}
	}
}

// TestThePageInABrowser runs the tests of internal/browsertest, which `go test ./...` would not find.
// It passes on -race, -short, -v and -update. To run only some of those tests, run go test in that folder.
func TestThePageInABrowser(t *testing.T) {
	enginetest.NeedProgram(t, "chromium")
	dependOn(t, browserModule)
	dependOn(t, filepath.Join(clitest.Root, "examples"))
	dependOn(t, filepath.Join(clitest.Root, "docs"))

	args := []string{
		"test",
		"-count=1",
		fmt.Sprint("-race=", hasRaceDetector()),
		fmt.Sprint("-short=", testing.Short()),
		fmt.Sprint("-v=", testing.Verbose()),
	}
	if deadline, ok := t.Deadline(); ok {
		args = append(args, fmt.Sprint("-timeout=", time.Until(deadline)))
	}
	args = append(args, "./...", fmt.Sprint("-update=", *update))

	command := exec.CommandContext(t.Context(), "go", args...)
	command.Dir = browserModule
	command.Stdout = t.Output()
	command.Stderr = t.Output()
	if err := command.Run(); err != nil {
		t.Fatalf("go test in %s: %v (if the main go.mod has changed, run go mod tidy there)", browserModule, err)
	}
}

// dependOn makes go test discard its cached result when a file in a folder changes.
// The cache notices the folders that a test lists, but not the files that another process reads.
func dependOn(t *testing.T, dir string) {
	must(t, filepath.WalkDir(dir, func(_ string, _ fs.DirEntry, err error) error { return err }))
}

func hasRaceDetector() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
