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

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/disk"
	"github.com/readyroom/readyroom/internal/manifest"
)

// maxDepth ends the descent into a loop of symbolic links.
const maxDepth = 22

// node is the root, or a folder or a link below it. A link is a symbolic link or a junction.
type node struct {
	// folder is the node's real path, or "" if it leads to no folder.
	folder string
	// route is set for the root and for a link. It has the real paths whose replacement would change where the
	// node leads.
	route    []string
	children map[string]bool // the names in it that are nodes
	lua      map[string]bool // the names of its Lua files

	isResource bool // It has a manifest, and is not inside another resource.
	inResource bool // It is a resource, or lies below one.
	inData     bool // It is a resource's data folder, or lies below one.
	unreadable bool // It could not be listed.
}

// tree keeps a watch on every folder that can hold code. A change costs as much as the folders that it touches,
// however many others there are.
//
// A path named fromRoot is as a scanner sees it, with slashes. A path named onDisk is a real one, as events have it.
// Through symbolic links, one real folder can be several nodes.
type tree struct {
	root     string
	events   backend
	snapshot *snapshot
	// unwatched hears why a folder could not be watched.
	unwatched func(error)

	nodes    map[string]*node    // by path from the root
	folders  map[string][]string // the nodes of each real folder
	included map[string]bool     // the folders of data that have code in or below them
	// routes maps a real folder to names in it, and each name to the nodes whose route passes through it.
	routes map[string]map[string][]string
}

// newTree returns a tree with no nodes. Add "." to fill it.
func newTree(root string, events backend, stamps *snapshot, unwatched func(error)) *tree {
	return &tree{
		root:      root,
		events:    events,
		snapshot:  stamps,
		unwatched: unwatched,
		nodes:     map[string]*node{},
		folders:   map[string][]string{},
		included:  map[string]bool{},
		routes:    map[string]map[string][]string{},
	}
}

// linksThrough returns the nodes that lead through a real path.
func (t *tree) linksThrough(onDisk string) []string {
	return slices.Clone(t.routes[filepath.Dir(onDisk)][filepath.Base(onDisk)])
}

// dependantsOf returns the nodes that may lead elsewhere once a real path has been replaced.
func (t *tree) dependantsOf(onDisk string) []string {
	dependants := t.linksThrough(onDisk)
	for _, name := range slices.Sorted(maps.Keys(t.routes[onDisk])) {
		dependants = append(dependants, t.routes[onDisk][name]...)
	}
	return dependants
}

// hasDataAt reports whether a name in the node is a resource's data folder, or lies below one.
func (n *node) hasDataAt(name string) bool {
	return n.inData || (n.isResource && name == catalog.DataDir)
}

// isData reports whether a path is left out as a resource's data. Its parent must be a node.
func (t *tree) isData(fromRoot string) bool {
	parent := t.nodes[path.Dir(fromRoot)]
	return parent.hasDataAt(path.Base(fromRoot)) && !t.included[fromRoot]
}

// include watches a folder of data, and the folders that lead to it.
func (t *tree) include(folder string) {
	if folder == "." || t.included[folder] {
		return
	}
	t.include(path.Dir(folder))
	t.included[folder] = true
	t.addQuietly(folder)
}

// noteLua records whether a Lua file is in a folder.
func (t *tree) noteLua(folder, name string, present bool) {
	n := t.nodes[folder]
	if !present {
		delete(n.lua, name)
		return
	}
	n.lua[name] = true

	becomesResource := strings.EqualFold(name, manifest.FileName) && folder != "." && !n.inResource
	if becomesResource {
		n.isResource = true
		n.inResource = true
		// The data folder may have arrived before the manifest, and then it was watched as any other.
		data := path.Join(folder, catalog.DataDir)
		t.drop(data)
		t.addQuietly(data)
	}
}

// addQuietly is add for files that are not news.
func (t *tree) addQuietly(fromRoot string) { t.add(fromRoot, newBurst(0)) }

// add watches what is at a path, and tells a burst of the files that it finds there.
func (t *tree) add(fromRoot string, b *burst) {
	if t.nodes[fromRoot] != nil || strings.Count(fromRoot, "/") > maxDepth {
		return
	}
	if fromRoot == "." {
		t.addNode(fromRoot, t.root, &node{}, b)
		return
	}

	parent := t.nodes[path.Dir(fromRoot)]
	if parent == nil || parent.folder == "" {
		return
	}
	name := path.Base(fromRoot)
	onDisk := filepath.Join(parent.folder, name)
	if t.isData(fromRoot) && !catalog.IsLua(name) {
		if !parent.inData {
			b.dataArrived(onDisk)
		}
		return
	}
	if info, err := os.Lstat(onDisk); err != nil || disk.Kind(onDisk, info.Mode()).IsRegular() {
		return
	}

	parent.children[name] = true
	t.addNode(fromRoot, onDisk, &node{inResource: parent.inResource, inData: parent.hasDataAt(name)}, b)
}

// addNode puts a new node in the tree, follows it if it is a link, and adds the entries of its folder.
func (t *tree) addNode(fromRoot, onDisk string, n *node, b *burst) {
	n.children = map[string]bool{}
	n.lua = map[string]bool{}
	t.nodes[fromRoot] = n
	if _, err := os.Readlink(onDisk); err == nil || fromRoot == "." {
		onDisk = t.watchRoute(fromRoot, onDisk, 0)
	}

	encloses := func(other string) bool { return other == "." || strings.HasPrefix(fromRoot, other+"/") }
	leadsBackUp := slices.ContainsFunc(t.folders[onDisk], encloses)
	if info, err := os.Stat(onDisk); err == nil && info.IsDir() && !leadsBackUp {
		n.folder = onDisk
		t.addEntries(fromRoot, b)
	}
}

// addEntries watches a node's folder, and adds what is in it.
func (t *tree) addEntries(fromRoot string, b *burst) {
	n := t.nodes[fromRoot]
	t.folders[n.folder] = append(t.folders[n.folder], fromRoot)
	t.watch(n.folder) // The watch comes before the listing, so that no file falls between the two.
	entries, err := disk.ReadDir(n.folder)
	n.unreadable = err != nil // The scan reports the error.
	t.snapshot.addListing(n.folder, entries)

	// The files come first, since a manifest among them decides whether a folder named data is left out.
	for _, entry := range entries {
		if catalog.IsLua(entry.Name()) {
			t.noteLua(fromRoot, entry.Name(), true)
		} else if entry.Type().IsRegular() && !n.inData {
			b.otherFileChanged(filepath.Join(n.folder, entry.Name()), true)
		}
	}
	for _, entry := range entries {
		if !entry.Type().IsRegular() && !catalog.IsHidden(entry.Name()) {
			t.add(path.Join(fromRoot, entry.Name()), b)
		}
	}
}

// watchRoute returns the real path to which an absolute path leads, or "" if it leads nowhere. It watches each link
// on the way, and the last name that is there or could be, as the route of a node. The argument links counts the
// links that have been followed so far.
func (t *tree) watchRoute(fromRoot, name string, links int) (resolved string) {
	resolved = filepath.VolumeName(name) + string(filepath.Separator)
	parts := strings.Split(strings.TrimPrefix(name, resolved), string(filepath.Separator))
	for at, part := range parts {
		parent := resolved
		resolved = filepath.Join(parent, part)
		target, err := os.Readlink(resolved)
		isLink := err == nil
		isMissing := errors.Is(err, fs.ErrNotExist)
		isLast := at == len(parts)-1
		if !isLink && !isMissing && !isLast {
			continue
		}

		if t.routes[parent] == nil {
			t.routes[parent] = map[string][]string{}
		}
		t.routes[parent][part] = append(t.routes[parent][part], fromRoot)
		t.nodes[fromRoot].route = append(t.nodes[fromRoot].route, resolved)
		t.watch(parent)
		t.snapshot.addRoute(parent, part)

		// The name is checked again, since it may have come or gone before the watch began.
		if _, err := os.Lstat(resolved); err != nil || links > maxDepth {
			return ""
		}
		if isLink {
			if !filepath.IsAbs(target) {
				target = filepath.Join(parent, target)
			}
			rest := filepath.Join(parts[at+1:]...)
			return t.watchRoute(fromRoot, filepath.Join(target, rest), links+1)
		}
	}
	return resolved
}

func (t *tree) watch(folder string) {
	if err := t.events.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.unwatched(&fs.PathError{Op: "watch", Path: folder, Err: err})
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
	for _, onDisk := range n.route {
		unlist(t.routes[filepath.Dir(onDisk)], filepath.Base(onDisk), fromRoot)
		t.release(filepath.Dir(onDisk))
	}
}

// unlist removes a value from one of the lists, and the list if that leaves it empty.
func unlist(lists map[string][]string, key, value string) {
	if rest := slices.DeleteFunc(lists[key], func(other string) bool { return other == value }); len(rest) > 0 {
		lists[key] = rest
	} else {
		delete(lists, key)
	}
}

// release ends the watch of a folder that nothing needs.
func (t *tree) release(folder string) {
	t.snapshot.trim(folder, len(t.folders[folder]) > 0, t.routes[folder])
	if len(t.folders[folder]) == 0 && len(t.routes[folder]) == 0 {
		delete(t.routes, folder)
		_ = t.events.Remove(folder) // It fails only when the watch has gone with its folder.
	}
}
