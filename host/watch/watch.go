// Package watch reports changes to the Lua files in a folder of resources, for hot reload.
//
// Pass what a [Watcher] reports to the scanner, and the new catalog to the host:
//
//	watcher.Run(ctx, func(paths []string) {
//		scan := scanner.Rescan(paths)
//		h.Post(func() { h.Sync(scan) })
//	})
//
// Changes are reported in bursts, so that a host does not load half of an update. One saved file is reported after
// the quiet period. Anything more counts as a deploy, which must rest for a second longer, and is not over while
// rsync or a copy is still at work.
//
// A watcher relies on the operating system's events, and slowly checks them against the disk. If a change comes
// without an event, as on many shared folders, the watcher polls from then on.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/disk"
)

// eventDelay is how long an event may take to arrive after its change.
const eventDelay = 5 * time.Millisecond

// Watcher reports bursts of changes to the Lua files and folders below a root. It follows symbolic links and
// junctions. It leaves out hidden files, and each resource's data folder.
type Watcher struct {
	source *source
	poller *poller
	warn   func(error)
	tree   *tree
	burst  *burst
	// apply is what the reader has returned for the burst. It waits here for events that are still on their way.
	apply func()

	mutex    sync.Mutex
	included []string      // the folders of Include that Run has not taken yet
	wake     chan struct{} // tells Run of them
}

// New starts to watch a root, which need not exist yet. From then on, changes are kept for Run, which must be called
// to release the watcher. The time quiet is how long a saved file must rest before it is reported. The function
// warn hears of any problem that may make the watcher miss changes, and once if it starts to poll. It may be nil.
func New(root string, quiet time.Duration, warn func(error)) (*Watcher, error) {
	if warn == nil {
		warn = func(error) {}
	}
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	return newWatcher(root, quiet, warn, systemSource()), nil
}

// newWatcher is New for an absolute root and any source of events.
func newWatcher(root string, quiet time.Duration, warn func(error), events *source) *Watcher {
	w := &Watcher{source: events, warn: warn, burst: newBurst(quiet), wake: make(chan struct{}, 1)}
	stamps := &snapshot{
		folders:    map[string]*folderStamps{},
		isArriving: func(onDisk string) bool { return w.burst.arriving[onDisk] },
	}
	w.poller = &poller{snapshot: stamps}
	w.tree = newTree(root, events, stamps, w.watchFailed)
	w.tree.addQuietly(".")
	return w
}

// watchFailed handles a folder for which the system will send no events, as when its limit of watches is reached.
func (w *Watcher) watchFailed(err error) {
	if errors.Is(err, fs.ErrPermission) {
		w.warn(fmt.Errorf("saves may be missed: %w", err)) // Polling could not list the folder either.
		return
	}
	w.startPolling(err)
}

func (w *Watcher) startPolling(reason error) {
	if !w.poller.polling {
		w.poller.polling = true
		w.warn(fmt.Errorf("polling %s for changes, which is a little slower than events: %w", w.tree.root, reason))
	}
}

// Include also watches one folder of a resource's data, because there is code in it. The path is from the root.
// Include is safe from any goroutine and does not block, so it suits catalog.Scanner.FollowData.
func (w *Watcher) Include(folder string) {
	w.mutex.Lock()
	w.included = append(w.included, folder)
	w.mutex.Unlock()
	signal(w.wake)
}

// Run calls changed at the end of each burst, with the sorted paths from the root. The path "." stands for
// everything. When ctx ends, Run closes the watcher and returns.
func (w *Watcher) Run(ctx context.Context, changed func(paths []string)) {
	w.RunReading(ctx, func(paths []string) func() {
		return func() { changed(paths) }
	})
}

// RunReading is Run in two steps: read scans the files, and the function that it returns hands the result to the
// host. If code changes while read runs, it may have read half of a copy. Its result is then dropped, and the burst
// goes on.
func (w *Watcher) RunReading(ctx context.Context, read func(paths []string) (apply func())) {
	defer w.source.close()
	timer := time.NewTimer(0)
	defer timer.Stop()
	pollTimer := time.NewTimer(w.poller.pause())
	defer pollTimer.Stop()

	for {
		changesBefore := w.burst.changes
		isDue := false
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
			// The burst is over only if no change is waiting to be noticed.
			isDue = true
			w.takeEvents()
			if w.poller.polling && len(w.burst.paths) > 0 {
				w.handleAll(w.poller.poll())
			}
		case <-w.wake:
			w.takeIncluded()
		case <-w.source.ready:
			w.takeEvents()
		case <-pollTimer.C:
			w.takeEvents()
			w.auditOrPoll()
			pollTimer.Reset(w.poller.pause())
		}

		if w.burst.changes != changesBefore {
			w.prolong(timer)
			isDue = isDue && w.burst.isOverdue()
		}
		if isDue {
			w.advance(timer, read)
		}
	}
}

// takeEvents handles what the operating system has sent.
func (w *Watcher) takeEvents() {
	events, errs := w.source.take()
	w.handleAll(events)
	for _, err := range errs {
		if !errors.Is(err, fsnotify.ErrEventOverflow) {
			w.warn(fmt.Errorf("saves may be missed: %w", err))
		}
	}
	if len(errs) > 0 {
		// Events may have been lost, so everything counts as changed.
		w.rewatch([]string{"."})
	}
}

// auditOrPoll looks for changes that have had no event.
func (w *Watcher) auditOrPoll() {
	if !w.poller.polling {
		missed := w.poller.audit()
		if missed == "" {
			return
		}
		w.startPolling(fmt.Errorf("the system sent no event when %s changed", missed))
	}
	w.handleAll(w.poller.poll())
}

func (w *Watcher) handleAll(events []fsnotify.Event) {
	for _, event := range events {
		w.tree.snapshot.refresh(event.Name)
		w.handle(event)
	}
}

// advance takes the burst to its next stage when the timer has fired: from waiting to read, and from read to applied.
func (w *Watcher) advance(timer *time.Timer, read func(paths []string) (apply func())) {
	switch {
	case w.apply != nil:
		w.apply()
		w.apply = nil
		w.burst = newBurst(w.burst.quiet)
	case len(w.burst.paths) == 0:
		w.burst = newBurst(w.burst.quiet)
	case w.burst.isOver():
		w.apply = read(slices.Sorted(maps.Keys(w.burst.paths)))
		timer.Reset(eventDelay)
	default:
		timer.Reset(w.burst.remaining())
	}
}

// prolong starts the wait again after a change, and drops anything that was read before it.
func (w *Watcher) prolong(timer *time.Timer) {
	if w.apply != nil && w.burst.isOverdue() {
		// The files never rest. What was read counts after all, and the paths stay for the next report.
		w.apply()
		w.burst.lastNewPath = time.Now()
	}
	w.apply = nil
	timer.Reset(w.burst.remaining())
}

func (w *Watcher) takeIncluded() {
	w.mutex.Lock()
	folders := w.included
	w.included = nil
	w.mutex.Unlock()
	for _, folder := range folders {
		w.tree.include(folder)
	}
}

// handle adds an event to the burst, and follows the folders that it changed.
func (w *Watcher) handle(event fsnotify.Event) {
	replaced := event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename)
	if replaced {
		w.rewatch(w.tree.dependantsOf(event.Name))
	} else {
		for _, linked := range w.tree.linksThrough(event.Name) {
			if catalog.IsLua(linked) {
				w.burst.luaChanged(linked, event.Name, true)
			}
		}
	}

	parent, name := filepath.Split(event.Name)
	for _, folder := range slices.Clone(w.tree.folders[filepath.Clean(parent)]) {
		if w.tree.nodes[folder] != nil {
			w.handleEntry(event, path.Join(folder, name), replaced)
		}
	}
}

// handleEntry handles an event as one about a name in a watched folder.
func (w *Watcher) handleEntry(event fsnotify.Event, fromRoot string, replaced bool) {
	parent := w.tree.nodes[path.Dir(fromRoot)]
	name := path.Base(fromRoot)
	info, err := os.Lstat(event.Name)
	known := w.tree.nodes[fromRoot]
	isFile := known == nil && (err != nil || disk.Kind(event.Name, info.Mode()).IsRegular())

	switch {
	case isFile && catalog.IsLua(name):
		w.burst.luaChanged(fromRoot, event.Name, parent.lua[name])
		w.tree.noteLua(path.Dir(fromRoot), name, err == nil)
	case w.tree.isData(fromRoot):
		if event.Has(fsnotify.Create) && !parent.inData {
			w.burst.dataArrived(event.Name)
		}
	case isFile:
		w.burst.otherFileChanged(event.Name, event.Has(fsnotify.Create))
	case catalog.IsHidden(name):
		// A hidden folder is never scanned.
	case replaced || (known != nil && known.unreadable):
		// A change of permissions may have made an unreadable folder readable.
		w.rewatch([]string{fromRoot})
	}
}

// rewatch reports paths that came, went or were replaced, and watches what is there.
func (w *Watcher) rewatch(paths []string) {
	for _, fromRoot := range paths {
		w.tree.drop(fromRoot)
	}
	for _, fromRoot := range paths {
		w.tree.add(fromRoot, w.burst)
		if catalog.IsLua(fromRoot) {
			w.burst.luaChanged(fromRoot, filepath.Join(w.tree.root, fromRoot), true)
		} else {
			w.burst.folderChanged(fromRoot)
		}
	}
}
