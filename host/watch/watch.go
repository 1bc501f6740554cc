// Package watch follows a folder of resources with fsnotify.
package watch

import (
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/readyroom/readyroom/internal/catalog"
)

// eventDelay is how long an event may take to arrive after its change.
const eventDelay = 5 * time.Millisecond

// Watcher reports bursts of changes to the Lua files and folders below a root,
// which need not exist yet. A resource's data folder is left out.
type Watcher struct {
	tree  *tree
	burst *burst

	mutex    sync.Mutex
	included []string      // the folders of Include that Run has not taken
	wake     chan struct{} // tells Run of them
}

// New starts watching. Changes are kept for Run from now on.
func New(root string, quiet time.Duration, warn func(error)) (*Watcher, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	return &Watcher{tree: newTree(root, events, warn), burst: newBurst(quiet), wake: make(chan struct{}, 1)}, nil
}

// Include also watches one folder in a resource's data, given from the root, since
// there is code in it. It is for any goroutine, and does not block.
func (w *Watcher) Include(folder string) {
	w.mutex.Lock()
	w.included = append(w.included, folder)
	w.mutex.Unlock()
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// Run calls changed with the paths, from the root, of each burst once it has
// been quiet. It closes the watcher when ctx ends.
func (w *Watcher) Run(ctx context.Context, changed func(paths []string)) {
	w.RunReading(ctx, func(paths []string) func() {
		return func() { changed(paths) }
	})
}

// RunReading is Run in two steps. If code changes while read runs, what it has read may be half
// of a copy. Its apply is then dropped, and the burst goes on.
func (w *Watcher) RunReading(ctx context.Context, read func(paths []string) (apply func())) {
	defer w.tree.events.Close()
	timer := time.NewTimer(0)
	defer timer.Stop()
	var apply func()
	for {
		changes := w.burst.changes
		select {
		case <-ctx.Done():
			return
		case <-w.wake:
			w.takeIncluded()
		case event := <-w.tree.events.Events:
			w.handle(event)
		case err := <-w.tree.events.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				w.tree.warn(err)
			}
			w.refollow([]string{"."})
		case <-timer.C:
			switch {
			case apply != nil:
				apply()
				apply, w.burst = nil, newBurst(w.burst.quiet)
			case len(w.burst.paths) == 0:
				w.burst = newBurst(w.burst.quiet)
			case w.burst.isOver():
				apply = read(slices.Sorted(maps.Keys(w.burst.paths)))
				timer.Reset(eventDelay)
			default:
				timer.Reset(w.burst.remaining())
			}
			continue
		}
		if w.burst.changes != changes && (apply == nil || !w.burst.isOverdue()) {
			apply = nil
			timer.Reset(w.burst.remaining())
		} else if w.burst.changes != changes {
			// The files never rest. What was read counts, and the paths stay for the next report.
			apply()
			apply = nil
			w.burst.progressed = time.Now()
			timer.Reset(w.burst.remaining())
		}
	}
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
		w.refollow(w.tree.dependantsOf(event.Name))
	} else {
		for _, linked := range w.tree.linksThrough(event.Name) {
			if catalog.IsLua(linked) {
				w.burst.save(linked, true, event.Name)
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

func (w *Watcher) handleEntry(event fsnotify.Event, fromRoot string, replaced bool) {
	parent, name := w.tree.nodes[path.Dir(fromRoot)], path.Base(fromRoot)
	info, err := os.Lstat(event.Name)
	known := w.tree.nodes[fromRoot]
	isFile := known == nil && (err != nil || info.Mode().IsRegular())
	switch {
	case isFile && catalog.IsLua(name):
		w.burst.save(fromRoot, parent.lua[name], event.Name)
		w.tree.noteLua(path.Dir(fromRoot), name, err == nil)
	case w.tree.isData(fromRoot):
		if event.Has(fsnotify.Create) && !parent.inData {
			w.burst.dataArrived(event.Name)
		}
	case isFile:
		w.burst.otherFile(event.Name, event.Has(fsnotify.Create))
	case catalog.IsHidden(name):
	case replaced || known != nil && known.unreadable:
		w.refollow([]string{fromRoot})
	}
}

// refollow reports paths that came, went or were replaced, and watches what is there.
func (w *Watcher) refollow(paths []string) {
	for _, fromRoot := range paths {
		w.tree.drop(fromRoot)
	}
	for _, fromRoot := range paths {
		w.tree.add(fromRoot, w.burst)
		if catalog.IsLua(fromRoot) {
			w.burst.save(fromRoot, true, filepath.Join(w.tree.root, fromRoot))
		} else {
			w.burst.folder(fromRoot)
		}
	}
}
