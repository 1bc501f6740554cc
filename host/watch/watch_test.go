package watch_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/readyroom/readyroom/host/watch"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheWatcherFollowsTheFolderAsItChanges(t *testing.T) {
	root, outside := filepath.Join(t.TempDir(), "mes données"), t.TempDir()
	watcher, err := watch.New(root, 20*time.Millisecond, func(err error) { t.Error(err) })
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	bursts := make(chan []string, 100)
	go func() {
		defer close(bursts)
		watcher.Run(ctx, func(paths []string) { bursts <- paths })
	}()
	defer func() {
		for stop(); <-bursts != nil; {
			continue
		}
	}()

	write := func(name string) {
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		must(t, os.WriteFile(name, []byte("x"), 0o600))
	}
	// await gives all that is reported until one of the paths is.
	await := func(paths ...string) (seen []string) {
		t.Helper()
		for !slices.ContainsFunc(seen, func(p string) bool { return slices.Contains(paths, p) }) {
			select {
			case burst := <-bursts:
				seen = append(seen, burst...)
			case <-time.After(10 * time.Second):
				t.Fatalf("%s was not reported, only %v", paths, seen)
			}
		}
		return seen
	}
	in := func(name string) string { return filepath.Join(root, name) }

	write(in("a/deep/er/one.lua"))
	await(".")
	write(in("a/deep/er/two.lua"))
	await("a/deep/er/two.lua")

	for _, noise := range []string{"a/.main.lua.swp", "a/main.lua~", "a/4913", "a/.#main.lua", "a/store.json", "a/main.tmp"} {
		write(in(noise))
	}
	must(t, os.Rename(in("a/main.tmp"), in("a/main.lua")))
	if seen := await("a/main.lua"); slices.ContainsFunc(seen, func(p string) bool { return filepath.Dir(p) == "a" && p != "a/main.lua" && p != "a/deep" }) {
		t.Errorf("noise was reported: %v", seen)
	}

	must(t, os.Rename(in("a"), in("b")))
	await("b")
	write(in("b/deep/er/three.lua"))
	await("b/deep/er/three.lua")

	must(t, os.Symlink(outside, in("linked")))
	await("linked")
	write(filepath.Join(outside, "main.lua"))
	await("linked/main.lua")

	must(t, os.RemoveAll(root))
	await(".")
	write(in("c/main.lua"))
	await(".", "c", "c/main.lua")
	write(in("c/last.lua"))
	await("c/last.lua", ".", "c")
}
