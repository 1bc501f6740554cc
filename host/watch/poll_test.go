package watch_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/readyroom/readyroom/host/watch"
)

var errNoWatches = errors.New("no watches are left")

// runSilent runs a watcher that gets no events, and returns its bursts and its warnings.
func runSilent(t *testing.T, root string, refusal error) (<-chan []string, chan error) {
	warnings := make(chan error, 100)
	watcher := watch.NewSilent(root, quiet, func(err error) { warnings <- err }, refusal)
	return serve(t, watcher), warnings
}

func expectOneWarning(t *testing.T, warnings chan error, reason string) {
	t.Helper()
	if len(warnings) != 1 {
		t.Fatalf("%d warnings, and not one", len(warnings))
	}
	if text := (<-warnings).Error(); !strings.Contains(text, "polling") || !strings.Contains(text, reason) {
		t.Errorf("the warning is %q", text)
	}
}

// If the goroutine that reads the events called Add or Remove, all goroutines would block, which fails the test.
func TestWatchesChangeWhileTheBackendWaitsToSend(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root, err := filepath.EvalSymlinks(t.TempDir())
		must(t, err)
		watcher, backend := watch.NewOnOneThread(root, quiet, func(err error) { t.Error(err) })
		bursts := serve(t, watcher)

		var created, removed []fsnotify.Event
		for n := range 100 {
			folder := filepath.Join(root, fmt.Sprint(n))
			write(t, folder, "main.lua")
			created = append(created, fsnotify.Event{Name: folder, Op: fsnotify.Create})
			removed = append(removed, fsnotify.Event{Name: folder, Op: fsnotify.Remove})
		}
		backend.Send(created)
		await(t, bursts, "99")

		for _, event := range removed {
			must(t, os.RemoveAll(event.Name))
		}
		backend.Send(removed)
		await(t, bursts, "99")
	})
}

func TestWithoutEventsTheWatcherPollsAndSaysSoOnce(t *testing.T) {
	for reason, refusal := range map[string]error{"sent no event": nil, errNoWatches.Error(): errNoWatches} {
		synctest.Test(t, func(t *testing.T) {
			root := filepath.Join(t.TempDir(), "resources")
			bursts, warnings := runSilent(t, root, refusal)
			changeEverything(t, root, bursts)
			expectOneWarning(t, warnings, reason)
		})
	}
}

func TestTheAuditReachesTheLastOfManyResources(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root := manyResources(t, 100)
		bursts, warnings := runSilent(t, root, nil)
		write(t, root, "99/server/new.lua")
		await(t, bursts, "99/server/new.lua")
		expectOneWarning(t, warnings, "new.lua")
	})
}

func TestOtherFilesStartNoPollingAndNoReload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root := manyResources(t, 1)
		write(t, root, "0/data/old.json")
		bursts, warnings := runSilent(t, root, nil)
		for _, name := range []string{"0/data/new.json", "0/data/x.lua", "0/notes.txt", "0/.git/HEAD"} {
			write(t, root, name)
		}
		time.Sleep(time.Minute)
		if len(bursts) > 0 || len(warnings) > 0 {
			t.Errorf("%d bursts and %d warnings", len(bursts), len(warnings))
		}
	})
}

func TestPollingSeesTwoSavesInOneTickOfACoarseClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root := manyResources(t, 1)
		bursts, _ := runSilent(t, root, errNoWatches)
		file := filepath.Join(root, "0/server/main.lua")
		tick := time.Now().Truncate(2 * time.Second)
		for _, source := range []string{"n = 1", "n = 2"} {
			must(t, os.WriteFile(file, []byte(source), 0o600))
			must(t, os.Chtimes(file, tick, tick))
			await(t, bursts, "0/server/main.lua")
		}
		time.Sleep(time.Minute)
		if len(bursts) > 0 {
			t.Errorf("%v was reported with no change", <-bursts)
		}
	})
}

func TestPollingWaitsForTheEndOfADeploy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root := manyResources(t, 1)
		bursts, _ := runSilent(t, root, errNoWatches)
		write(t, root, "0/first.lua")
		for size := range 10 {
			must(t, os.WriteFile(filepath.Join(root, "0/map.bin"), make([]byte, size), 0o600))
			time.Sleep(900 * time.Millisecond)
		}
		write(t, root, "0/last.lua")
		if burst := <-bursts; !slices.Equal(burst, []string{"0/first.lua", "0/last.lua"}) {
			t.Errorf("the first burst is %v", burst)
		}
	})
}

func manyResources(t testing.TB, count int) (root string) {
	root = t.TempDir()
	for n := range count {
		for _, name := range []string{"open77.lua", "server/main.lua", "server/util.lua", "client/main.lua"} {
			write(t, filepath.Join(root, fmt.Sprint(n)), name)
		}
	}
	return root
}

// BenchmarkIdle reports the share of the time that an idle watcher spends looking at the disk.
func BenchmarkIdle(b *testing.B) {
	measure := func(b *testing.B, count int, refusal error) {
		watcher := watch.NewSilent(manyResources(b, count), quiet, func(error) {}, refusal)
		var pauses time.Duration
		for b.Loop() {
			pauses += watcher.Idle()
		}
		b.ReportMetric(100*b.Elapsed().Seconds()/(b.Elapsed()+pauses).Seconds(), "%busy")
	}
	for _, count := range []int{10, 1000} {
		b.Run(fmt.Sprint("events/", count), func(b *testing.B) { measure(b, count, nil) })
		b.Run(fmt.Sprint("polling/", count), func(b *testing.B) { measure(b, count, errNoWatches) })
	}
}
