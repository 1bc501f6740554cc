package catalog

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/readyroom/readyroom/internal/disk"
)

// DataDir is the folder, inside a resource's own, that the resource may write to.
const DataDir = "data"

// maxMissing is how many names of missing files a bundle remembers.
const maxMissing = 1024

// dataCode is the Lua that a resource ships in its data folder. That folder may hold any number of saved files,
// so nothing in it is read until a glob or a require asks for it. An answer is remembered, and never changes.
type dataCode struct {
	mutex   sync.Mutex
	reader  reader
	follow  func(folder string) // as in Scanner.FollowData
	files   map[string]*File    // by path; nil for a file that was asked for and is not there
	globs   map[string][]string // the paths that each glob has matched
	missing int                 // how many of the files asked for were not there
}

func newDataCode(r reader, follow func(folder string)) *dataCode {
	return &dataCode{reader: r, follow: follow, files: map[string]*File{}, globs: map[string][]string{}}
}

func inData(name string) bool { return strings.HasPrefix(name, DataDir+"/") }

// file returns a Lua file below the data folder, or nil if there is none of that name.
func (d *dataCode) file(name string) *File {
	if d == nil || !inData(name) || !IsLua(name) || slices.ContainsFunc(strings.Split(name, "/"), IsHidden) {
		return nil
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.read(name)
}

// read is file for a caller that has checked the name and holds the mutex.
func (d *dataCode) read(name string) *File {
	if file, known := d.files[name]; known {
		return file
	}

	r := &d.reader
	var file *File
	info, err := fs.Stat(r.fsys, path.Join(r.Dir, name))
	if err == nil && disk.Followed(info).IsRegular() && r.bytes <= maxBytes {
		_, file = r.readFile(name)
	} else {
		d.missing++
		if d.missing > maxMissing {
			return nil
		}
	}

	d.files[name] = file
	d.follow(path.Join(r.Dir, path.Dir(name)))
	return file
}

// matching returns the paths of the files below the data folder that a glob matches.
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

// search reads the Lua files in and below a folder that a glob matches, and returns their paths.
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
			continue
		case kindOf(r.fsys, path.Join(r.Dir, name), entry).IsDir():
			names = append(names, d.search(glob, name)...)
		case IsLua(name) && (name == glob || doublestar.MatchUnvalidated(glob, name)) && d.read(name) != nil:
			names = append(names, name)
		}
	}
	return names
}

// mayMatchBelow reports false only if a glob can match no file below a folder.
func mayMatchBelow(glob, folder string) bool {
	parts := strings.Split(glob, "/")
	for n, name := range strings.Split(folder, "/") {
		part := parts[n]
		spansFolders := part == "**" || strings.Count(part, "{") != strings.Count(part, "}")
		if spansFolders {
			return true
		}
		isFileName := n == len(parts)-1
		matches := part == name || doublestar.MatchUnvalidated(part, name)
		if isFileName || !matches {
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
		// A glob that reaches into the folder only by a wildcard is searched later, if the manifest still has it.
		if inData(glob) {
			d.matching(glob)
		}
	}
}
