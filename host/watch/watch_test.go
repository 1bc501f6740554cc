package watch_test

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/readyroom/readyroom/host/watch"
	"github.com/readyroom/readyroom/internal/enginetest"
)

const quiet = 20 * time.Millisecond

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run runs a watcher of root until the test ends, and returns its bursts.
func run(t *testing.T, root string) <-chan []string {
	watcher, err := watch.New(root, quiet, func(err error) { t.Error(err) })
	must(t, err)
	return serve(t, watcher)
}

// serve runs a watcher until the test ends, and returns its bursts.
func serve(t *testing.T, watcher *watch.Watcher) <-chan []string {
	bursts := make(chan []string, 100)
	var running sync.WaitGroup
	running.Go(func() {
		watcher.Run(t.Context(), func(paths []string) { bursts <- paths })
	})
	t.Cleanup(running.Wait)
	return bursts
}

// await returns every path that is reported until one of the wanted paths is.
func await(t *testing.T, bursts <-chan []string, wanted ...string) (seen []string) {
	t.Helper()
	isWanted := func(path string) bool { return slices.Contains(wanted, path) }
	for !slices.ContainsFunc(seen, isWanted) {
		select {
		case burst := <-bursts:
			seen = append(seen, burst...)
		case <-time.After(10 * time.Second):
			t.Fatalf("%s was not reported, only %v", wanted, seen)
		}
	}
	return seen
}

func write(t testing.TB, folder, name string) {
	t.Helper()
	file := filepath.Join(folder, name)
	must(t, os.MkdirAll(filepath.Dir(file), 0o700))
	must(t, os.WriteFile(file, []byte("x"), 0o600))
}

func TestTheWatcherFollowsTheFolderAsItChanges(t *testing.T) {
	root := filepath.Join(t.TempDir(), "mes données")
	changeEverything(t, root, run(t, root))
}

func TestTheWatcherFollowsALinkOutOfTheRoot(t *testing.T) {
	followLink := func(t *testing.T, root string, bursts <-chan []string) {
		outside := t.TempDir()
		enginetest.LinkFolder(t, outside, filepath.Join(root, "linked"))
		await(t, bursts, "linked")
		write(t, outside, "main.lua")
		await(t, bursts, "linked/main.lua")
	}
	t.Run("events", func(t *testing.T) {
		root := t.TempDir()
		followLink(t, root, run(t, root))
	})
	t.Run("polling", func(t *testing.T) {
		root := t.TempDir()
		bursts, _ := runSilent(t, root, errNoWatches)
		followLink(t, root, bursts)
	})
}

// changeEverything makes each kind of change to a root that does not exist yet, and expects its report.
func changeEverything(t *testing.T, root string, bursts <-chan []string) {
	// The root appears, with folders in it.
	write(t, root, "a/deep/er/one.lua")
	await(t, bursts, ".")
	write(t, root, "a/deep/er/two.lua")
	await(t, bursts, "a/deep/er/two.lua")

	// An editor saves a file by a rename, among its temporary files.
	noise := []string{"a/.main.lua.swp", "a/main.lua~", "a/4913", "a/.#main.lua", "a/store.json", "a/main.tmp"}
	for _, name := range noise {
		write(t, root, name)
	}
	must(t, os.Rename(filepath.Join(root, "a/main.tmp"), filepath.Join(root, "a/main.lua")))
	for _, path := range await(t, bursts, "a/main.lua") {
		if slices.Contains(noise, path) {
			t.Errorf("%s was reported", path)
		}
	}

	// A folder is renamed.
	must(t, os.Rename(filepath.Join(root, "a"), filepath.Join(root, "b")))
	await(t, bursts, "b")
	write(t, root, "b/deep/er/three.lua")
	await(t, bursts, "b/deep/er/three.lua")

	// The root goes, and comes back.
	must(t, os.RemoveAll(root))
	await(t, bursts, ".")
	write(t, root, "c/main.lua")
	await(t, bursts, ".", "c", "c/main.lua")
	write(t, root, "c/last.lua")
	await(t, bursts, "c/last.lua", ".", "c")
}
