package catalog

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/readyroom/readyroom/internal/disk"
	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// These are the limits of one resource's folder.
const (
	maxDepth   = 16
	maxEntries = 50000
	maxBytes   = 64 << 20
)

// reader fills a bundle from its folder.
type reader struct {
	*Bundle
	fsys     fs.FS
	previous map[string]*File // the files of the last reading, whose compiled code can be kept
	entries  int              // how many files and folders have been listed so far
	bytes    int              // how much Lua has been read so far
}

func newReader(fsys fs.FS, name, dir string) reader {
	return reader{
		Bundle: &Bundle{Location: Location{Name: name, Dir: dir}, Files: map[string]*File{}},
		fsys:   disk.Sharing(fsys),
	}
}

// readBundle reads a resource's folder. The previous bundle may be nil. Files that are the same in it keep
// their compiled code.
func readBundle(fsys fs.FS, dir string, previous *Bundle, followData func(folder string)) *Bundle {
	r := newReader(fsys, path.Base(dir), dir)
	r.data = newDataCode(r, followData)
	if previous != nil {
		r.previous = previous.Files
		r.data.askAgain(previous.data)
	}

	r.Err = r.read()
	for name, file := range r.data.files {
		if file != nil {
			r.Files[name] = file
		}
	}

	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		fmt.Fprintf(sum, "%q %x\n", name, r.Files[name].Hash)
	}
	fmt.Fprint(sum, r.Err)
	r.Hash = Hash(sum.Sum(nil))
	return r.Bundle
}

// ReadFolder reads the Lua files of a folder that is not a resource, such as a server's tests.
func ReadFolder(fsys fs.FS, dir string) (*Bundle, error) {
	r := newReader(fsys, dir, dir)
	return r.Bundle, r.readFolder(".", 0)
}

// read reads the resource's files and its manifest. It returns the reason why the resource cannot start, if any.
func (r *reader) read() error {
	if err := CheckName(r.Name); err != nil {
		return fmt.Errorf("%s: rename the folder; %w", r.Dir, err)
	}
	if err := r.readFolder(".", 0); err != nil {
		return err
	}

	file := r.Files[manifest.FileName]
	if file == nil {
		return fmt.Errorf("%s: %w", path.Join(r.Dir, manifest.FileName), fs.ErrNotExist)
	}
	// A manifest is never compiled, so this is only the error from reading it.
	_, err := file.Chunk()
	if err != nil {
		return err
	}
	r.Manifest, err = manifest.Parse(r.Name, file.Source)
	if err != nil {
		return err
	}
	return r.expandScripts()
}

// readFolder reads the Lua files in and below a folder, whose path is from the bundle's own.
func (r *reader) readFolder(folder string, depth int) error {
	entries, err := fs.ReadDir(r.fsys, path.Join(r.Dir, folder))
	r.entries += len(entries)
	if r.entries > maxEntries || r.bytes > maxBytes || depth > maxDepth {
		return fmt.Errorf("%s: over the limit of %d files, %d MiB of Lua or %d folders deep",
			r.Dir, maxEntries, maxBytes>>20, maxDepth)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		kind := kindOf(r.fsys, path.Join(r.Dir, name), entry)
		switch {
		case name == DataDir && r.data != nil:
			// The data folder is read only on demand.
		case kind.IsDir() && !IsHidden(entry.Name()):
			if err := r.readFolder(name, depth+1); err != nil {
				return err
			}
		case kind.IsRegular() && IsLua(entry.Name()) && r.bytes <= maxBytes:
			key, file := r.readFile(name)
			r.Files[key] = file
		}
	}
	return nil
}

// kindOf returns the type of a folder's entry. It follows a symbolic link or a junction.
func kindOf(fsys fs.FS, name string, entry fs.DirEntry) fs.FileMode {
	if disk.MayBeLink(entry.Type()) {
		if info, err := fs.Stat(fsys, name); err == nil {
			return disk.Followed(info)
		}
	}
	return entry.Type()
}

// readFile returns a file with its key in Bundle.Files. An error is kept until the file is run, so that a
// broken file that nothing uses does not stop the resource.
func (r *reader) readFile(name string) (key string, file *File) {
	key = name
	limit := syntax.MaxSourceBytes
	isManifest := strings.EqualFold(name, manifest.FileName)
	if isManifest {
		key = manifest.FileName
		limit = manifest.MaxBytes
	}

	data, err := text.ReadFile(r.fsys, path.Join(r.Dir, name), limit)
	r.bytes += len(data)
	hash := Hash(sha256.Sum256(fmt.Append(data, err)))
	if old := r.previous[key]; old != nil && old.Hash == hash {
		return key, old
	}

	file = &File{Name: path.Join(r.Name, name), Source: string(data), Hash: hash}
	file.Chunk = sync.OnceValues(func() (*rt.Chunk, error) {
		if err != nil || isManifest {
			return nil, err
		}
		return rt.Compile(file.Name, file.Source)
	})
	return key, file
}
