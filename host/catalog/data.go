package catalog

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
)

// DataDir is the folder, in a resource's own, that it may write.
const DataDir = "data"

// maxMissing bounds how many names of files that are not there a bundle remembers.
const maxMissing = 1024

// dataCode is the Lua that a resource ships in its data folder. That folder may hold any number
// of saved files, so nothing in it is read until a glob or a require asks. An answer never changes.
type dataCode struct {
	mutex   sync.Mutex
	reader  reader
	follow  func(folder string) // hears of each folder, from the root, in which code is looked for
	files   map[string]*File    // nil for one that is not there
	globs   map[string][]string
	missing int
}

func inData(name string) bool { return strings.HasPrefix(name, DataDir+"/") }

// file gives a Lua file below the data folder, or nil.
func (d *dataCode) file(name string) *File {
	if d == nil || !inData(name) || !IsLua(name) || slices.ContainsFunc(strings.Split(name, "/"), IsHidden) {
		return nil
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.read(name)
}

func (d *dataCode) read(name string) *File {
	if file, known := d.files[name]; known {
		return file
	}
	r := &d.reader
	var file *File
	if info, err := fs.Stat(r.fsys, path.Join(r.Dir, name)); err == nil && info.Mode().IsRegular() && r.bytes <= maxBytes {
		_, file = r.readFile(name)
	} else if d.missing++; d.missing > maxMissing {
		return nil
	}
	d.files[name] = file
	d.follow(path.Join(r.Dir, path.Dir(name)))
	return file
}

// matching lists the files below the data folder that a glob takes.
func (d *dataCode) matching(glob string) []string {
	if d == nil {
		return nil
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	names, known := d.globs[glob]
	if !known {
		names = d.search(glob, DataDir)
		d.globs[glob] = names
	}
	return names
}

func (d *dataCode) search(glob, folder string) (names []string) {
	if strings.Count(folder, "/") >= maxDepth || !mayMatchBelow(glob, folder) {
		return nil
	}
	r := &d.reader
	if strings.HasPrefix(glob, folder+"/") {
		d.follow(path.Join(r.Dir, folder))
	}
	entries, _ := fs.ReadDir(r.fsys, path.Join(r.Dir, folder)) // A glob that matches nothing is reported.
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch {
		case IsHidden(entry.Name()):
		case KindOf(r.fsys, path.Join(r.Dir, name), entry).IsDir():
			names = append(names, d.search(glob, name)...)
		case IsLua(name) && (name == glob || doublestar.MatchUnvalidated(glob, name)) && d.read(name) != nil:
			names = append(names, name)
		}
	}
	return names
}

// mayMatchBelow reports false only if a glob can take no file below a folder.
func mayMatchBelow(glob, folder string) bool {
	parts := strings.Split(glob, "/")
	for n, name := range strings.Split(folder, "/") {
		switch part := parts[n]; {
		case part == "**" || strings.Count(part, "{") != strings.Count(part, "}"):
			return true
		case n == len(parts)-1 || part != name && !doublestar.MatchUnvalidated(part, name):
			return false
		}
	}
	return true
}

// askAgain reads what an earlier reading of the resource was asked for.
func (d *dataCode) askAgain(earlier *dataCode) {
	earlier.mutex.Lock()
	names := slices.Sorted(maps.Keys(earlier.files))
	globs := slices.Sorted(maps.Keys(earlier.globs))
	earlier.mutex.Unlock()
	for _, name := range names {
		d.file(name)
	}
	for _, glob := range globs {
		// One that reaches into the folder only by a wildcard is searched when a manifest still has it.
		if inData(glob) {
			d.matching(glob)
		}
	}
}

// FollowData tells follow of each folder below a resource's data folder in which code has been
// looked for, as a path from the root. It may be called on any goroutine, and must not block.
// FollowData must come before the first scan.
func (s *Scanner) FollowData(follow func(folder string)) { s.followData = follow }
