// Package watch follows a folder of resources with fsnotify.
package watch

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/readyroom/readyroom/host/catalog"
)

const (
	// maxDepth ends the descent into a loop of symbolic links.
	maxDepth = 22
	// patience bounds, in quiet periods, how long files that never rest delay a report.
	patience = 25
)

// Watcher reports bursts of changes to the Lua files and folders below a root,
// which need not exist yet.
type Watcher struct {
	root   string
	quiet  time.Duration
	warn   func(error)
	events *fsnotify.Watcher
	// watched maps each real folder to its paths from the root, or a linked
	// file's real path to the same.
	watched map[string][]string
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
	w := &Watcher{root: root, quiet: quiet, warn: warn, events: events}
	w.follow()
	return w, nil
}

// Run calls changed with the paths, from the root, of each burst once it has
// been quiet. It closes the watcher when ctx ends.
func (w *Watcher) Run(ctx context.Context, changed func(paths []string)) {
	defer w.events.Close()
	timer := time.NewTimer(0)
	timer.Stop()
	pending := map[string]bool{}
	var deadline time.Time
	note := func(paths ...string) {
		for _, p := range paths {
			if len(pending) == 0 {
				deadline = time.Now().Add(patience * w.quiet)
			}
			pending[p] = true
			timer.Reset(min(w.quiet, time.Until(deadline)))
		}
	}
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-w.events.Events:
			note(w.affected(event)...)
		case err := <-w.events.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				w.warn(err)
			}
			note(".")
		case <-timer.C:
			changed(slices.Sorted(maps.Keys(pending)))
			clear(pending)
		}
	}
}

// affected gives the paths that an event bears on, and follows the folders it changed.
func (w *Watcher) affected(event fsnotify.Event) []string {
	parent, name := filepath.Split(event.Name)
	paths := slices.Clone(w.watched[event.Name])
	wasWatched := len(paths) > 0
	for _, folder := range w.watched[filepath.Clean(parent)] {
		paths = append(paths, path.Join(folder, name))
	}
	if len(paths) == 0 || catalog.IsHidden(name) && !wasWatched {
		return nil
	}
	if info, err := os.Lstat(event.Name); wasWatched || err == nil && !info.Mode().IsRegular() {
		w.follow() // at once, so that files written into a new folder extend the burst
	} else if !catalog.IsLua(name) {
		return nil
	}
	return paths
}

// follow makes the watches match the folders that exist now.
func (w *Watcher) follow() {
	w.watched = map[string][]string{}
	wanted := map[string]bool{}
	w.watchEntry(w.root, ".", wanted)
	w.watchTree(".", 0, wanted)
	for _, folder := range w.events.WatchList() {
		if !wanted[folder] {
			_ = w.events.Remove(folder) // it fails only when the watch has gone with its folder
		}
	}
}

func (w *Watcher) add(folder string, wanted map[string]bool) {
	wanted[folder] = true
	if err := w.events.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.warn(&fs.PathError{Op: "watch", Path: folder, Err: err})
	}
}

// watchEntry watches one name in its parent folder, to hear of it being replaced.
func (w *Watcher) watchEntry(name, fromRoot string, wanted map[string]bool) {
	if parent, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil {
		name = filepath.Join(parent, filepath.Base(name))
		w.watched[name] = append(w.watched[name], fromRoot)
		w.add(parent, wanted)
	}
}

func (w *Watcher) watchTree(folder string, depth int, wanted map[string]bool) {
	target, err := filepath.EvalSymlinks(filepath.Join(w.root, folder))
	encloses := func(other string) bool {
		return other != folder && (other == "." || strings.HasPrefix(folder, other+"/"))
	}
	if err != nil || depth > maxDepth || slices.ContainsFunc(w.watched[target], encloses) {
		return
	}
	w.watched[target] = append(w.watched[target], folder)
	w.add(target, wanted)
	entries, _ := os.ReadDir(target) // the scan reports a folder that cannot be read
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if catalog.KindOf(os.DirFS(w.root), name, entry).IsDir() && !catalog.IsHidden(entry.Name()) {
			w.watchTree(name, depth+1, wanted)
		} else if entry.Type()&fs.ModeSymlink != 0 && catalog.IsLua(entry.Name()) {
			if linked, err := filepath.EvalSymlinks(filepath.Join(target, entry.Name())); err == nil {
				w.watchEntry(linked, name, wanted)
			}
		}
	}
}
