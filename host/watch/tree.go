package watch

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/manifest"
)

// maxDepth ends the descent into a loop of symbolic links.
const maxDepth = 22

// node is a folder or a symbolic link below the root.
type node struct {
	folder   string          // its real path, or "" if it leads to no folder
	way      []string        // for the root or a link, the real paths whose replacement changes where it leads
	children map[string]bool // the names that are nodes
	lua      map[string]bool // the names of its Lua files

	isResource, inResource, inData, unreadable bool
}

// tree keeps the watches. A change costs as much as the folders that it touches, however many others there are.
type tree struct {
	root   string
	events *fsnotify.Watcher
	warn   func(error)

	nodes    map[string]*node    // by path from the root
	folders  map[string][]string // the nodes of each real folder
	included map[string]bool     // the folders of data that have code in or below them
	// ways maps a real folder to names in it, and those to the nodes that lead through them.
	ways map[string]map[string][]string
}

func newTree(root string, events *fsnotify.Watcher, warn func(error)) *tree {
	t := &tree{
		root: root, events: events, warn: warn, nodes: map[string]*node{}, folders: map[string][]string{},
		included: map[string]bool{}, ways: map[string]map[string][]string{},
	}
	t.add(".", newBurst(0))
	return t
}

// linksThrough gives the nodes that lead through a real path.
func (t *tree) linksThrough(onDisk string) []string {
	return slices.Clone(t.ways[filepath.Dir(onDisk)][filepath.Base(onDisk)])
}

// dependantsOf gives the nodes that may lead elsewhere once a real path has been replaced.
func (t *tree) dependantsOf(onDisk string) []string {
	dependants := t.linksThrough(onDisk)
	for _, name := range slices.Sorted(maps.Keys(t.ways[onDisk])) {
		dependants = append(dependants, t.ways[onDisk][name]...)
	}
	return dependants
}

// isData reports a path, whose parent is a node, that is left out as a resource's data.
func (t *tree) isData(fromRoot string) bool {
	parent := t.nodes[path.Dir(fromRoot)]
	return (parent.inData || parent.isResource && path.Base(fromRoot) == catalog.DataDir) && !t.included[fromRoot]
}

func (t *tree) include(folder string) {
	if folder != "." && !t.included[folder] {
		t.include(path.Dir(folder))
		t.included[folder] = true
		t.add(folder, newBurst(0))
	}
}

// noteLua records whether a Lua file is there. A manifest may arrive after the data folder beside it.
func (t *tree) noteLua(folder, name string, present bool) {
	n := t.nodes[folder]
	if !present {
		delete(n.lua, name)
		return
	}
	n.lua[name] = true
	if strings.EqualFold(name, manifest.FileName) && folder != "." && !n.inResource {
		n.isResource, n.inResource = true, true
		data := path.Join(folder, catalog.DataDir)
		t.drop(data)
		t.add(data, newBurst(0))
	}
}

// add watches what is at a path, and tells a burst of the files that it finds there.
func (t *tree) add(fromRoot string, b *burst) {
	parent := t.nodes[path.Dir(fromRoot)]
	if t.nodes[fromRoot] != nil || strings.Count(fromRoot, "/") > maxDepth {
		return
	}
	n := &node{children: map[string]bool{}, lua: map[string]bool{}}
	onDisk := t.root
	if fromRoot != "." {
		if parent == nil || parent.folder == "" {
			return
		}
		name := path.Base(fromRoot)
		onDisk = filepath.Join(parent.folder, name)
		if t.isData(fromRoot) && !catalog.IsLua(name) {
			if !parent.inData {
				b.dataArrived(onDisk)
			}
			return
		}
		if info, err := os.Lstat(onDisk); err != nil || info.Mode().IsRegular() {
			return
		}
		parent.children[name] = true
		n.inResource = parent.inResource
		n.inData = parent.inData || parent.isResource && name == catalog.DataDir
	}
	t.nodes[fromRoot] = n
	if _, err := os.Readlink(onDisk); err == nil || fromRoot == "." {
		onDisk = t.watchWay(fromRoot, onDisk, 0)
	}
	encloses := func(other string) bool { return other == "." || strings.HasPrefix(fromRoot, other+"/") }
	if info, err := os.Stat(onDisk); err == nil && info.IsDir() && !slices.ContainsFunc(t.folders[onDisk], encloses) {
		n.folder = onDisk
		t.addEntries(fromRoot, b)
	}
}

func (t *tree) addEntries(fromRoot string, b *burst) {
	n := t.nodes[fromRoot]
	t.folders[n.folder] = append(t.folders[n.folder], fromRoot)
	t.watch(n.folder) // It comes before the listing, so that no file falls between the two.
	entries, err := os.ReadDir(n.folder)
	n.unreadable = err != nil // The scan reports it.
	for _, entry := range entries {
		if catalog.IsLua(entry.Name()) {
			t.noteLua(fromRoot, entry.Name(), true)
		} else if entry.Type().IsRegular() && !n.inData {
			b.otherFile(filepath.Join(n.folder, entry.Name()), true)
		}
	}
	for _, entry := range entries {
		if !entry.Type().IsRegular() && !catalog.IsHidden(entry.Name()) {
			t.add(path.Join(fromRoot, entry.Name()), b)
		}
	}
}

// watchWay gives where a path leads. It watches each link on the way, and the last name that is or could be there.
func (t *tree) watchWay(fromRoot, name string, links int) (resolved string) {
	resolved = filepath.VolumeName(name) + string(filepath.Separator)
	parts := strings.Split(strings.TrimPrefix(name, resolved), string(filepath.Separator))
	for at, part := range parts {
		parent := resolved
		resolved = filepath.Join(parent, part)
		target, err := os.Readlink(resolved)
		missing := errors.Is(err, fs.ErrNotExist)
		if err != nil && !missing && at < len(parts)-1 {
			continue
		}
		if t.ways[parent] == nil {
			t.ways[parent] = map[string][]string{}
		}
		t.ways[parent][part] = append(t.ways[parent][part], fromRoot)
		t.nodes[fromRoot].way = append(t.nodes[fromRoot].way, resolved)
		t.watch(parent)
		if _, err := os.Lstat(resolved); err != nil || links > maxDepth {
			return ""
		}
		if err == nil {
			if !filepath.IsAbs(target) {
				target = filepath.Join(parent, target)
			}
			return t.watchWay(fromRoot, filepath.Join(target, filepath.Join(parts[at+1:]...)), links+1)
		}
	}
	return resolved
}

func (t *tree) watch(folder string) {
	if err := t.events.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.warn(&fs.PathError{Op: "watch", Path: folder, Err: err})
	}
}

// drop forgets a path and all below it.
func (t *tree) drop(fromRoot string) {
	n := t.nodes[fromRoot]
	if n == nil {
		return
	}
	for name := range n.children {
		t.drop(path.Join(fromRoot, name))
	}
	delete(t.nodes, fromRoot)
	if parent := t.nodes[path.Dir(fromRoot)]; parent != nil {
		delete(parent.children, path.Base(fromRoot))
	}
	if n.folder != "" {
		unlist(t.folders, n.folder, fromRoot)
		t.release(n.folder)
	}
	for _, onDisk := range n.way {
		unlist(t.ways[filepath.Dir(onDisk)], filepath.Base(onDisk), fromRoot)
		t.release(filepath.Dir(onDisk))
	}
}

func unlist(lists map[string][]string, key, value string) {
	if rest := slices.DeleteFunc(lists[key], func(other string) bool { return other == value }); len(rest) > 0 {
		lists[key] = rest
	} else {
		delete(lists, key)
	}
}

// release ends the watch of a folder that nothing needs.
func (t *tree) release(folder string) {
	if len(t.folders[folder]) == 0 && len(t.ways[folder]) == 0 {
		delete(t.ways, folder)
		_ = t.events.Remove(folder) // It fails only when the watch has gone with its folder.
	}
}
