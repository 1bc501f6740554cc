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
	"unicode"

	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// Limits of one resource's folder.
const (
	maxDepth   = 16
	maxEntries = 50000
	maxBytes   = 64 << 20
)

// Hash identifies content. The zero Hash is a file that is not there.
type Hash [sha256.Size]byte

// File is one Lua file as it was read.
type File struct {
	Name   string // with the resource's name in front, as errors show it
	Source string
	Hash   Hash
	// Chunk compiles the file, once.
	Chunk func() (*rt.Chunk, error)
}

// Bundle is the Lua files of one resource, read at one moment. It never changes,
// so a running resource sees no half-saved folder.
type Bundle struct {
	Name, Dir string
	BuiltIn   bool
	Manifest  *manifest.Manifest // nil if Err is about it
	Scripts   []string           // paths as File takes them, in the order they run
	Files     map[string]*File   // its own, without those of DataDir that nothing had asked for by then
	Hash      Hash               // of all Files, and those of its dependencies
	Err       error              // why it cannot start

	dependencies []*Bundle // those that the same scan found
	data         *dataCode
}

// File gives one of the bundle's files or, for a path such as "@lib/util.lua", one
// of a resource that it depends on. It gives nil if there is none.
func (b *Bundle) File(name string) *File {
	resource, name, shared := manifest.CutShared(name)
	if !shared {
		return b.ownFile(name)
	}
	if owner := b.Dependency(resource); owner != nil {
		return owner.ownFile(name)
	}
	return nil
}

func (b *Bundle) ownFile(name string) *File {
	if file := b.Files[name]; file != nil {
		return file
	}
	return b.data.file(name)
}

// HashOf gives the hash of what File gives.
func (b *Bundle) HashOf(name string) Hash {
	if file := b.File(name); file != nil {
		return file.Hash
	}
	return Hash{}
}

// IsStandIn reports a resource whose manifest says that it only imitates a part of the game.
func (b *Bundle) IsStandIn() bool { return b.Manifest != nil && b.Manifest.StandIn }

// IsLua reports the name of a Lua file that is not an editor's hidden copy.
func IsLua(name string) bool { return strings.EqualFold(path.Ext(name), ".lua") && !IsHidden(name) }

// IsHidden reports a file or folder that is never looked at.
func IsHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

type reader struct {
	*Bundle
	fsys           fs.FS
	previous       map[string]*File
	entries, bytes int
}

// readBundle reads a resource's folder. Files that previous has unchanged keep their compiled code.
func readBundle(fsys fs.FS, dir string, previous *Bundle, followData func(string)) *Bundle {
	r := reader{Bundle: &Bundle{Name: path.Base(dir), Dir: dir, Files: map[string]*File{}}, fsys: fsys}
	r.data = &dataCode{reader: r, follow: followData, files: map[string]*File{}, globs: map[string][]string{}}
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

// ReadFolder reads the Lua files of a folder that is no resource.
func ReadFolder(fsys fs.FS, dir string) (*Bundle, error) {
	r := reader{Bundle: &Bundle{Name: dir, Dir: dir, Files: map[string]*File{}}, fsys: fsys}
	return r.Bundle, r.readFolder(".", 0)
}

// CheckName refuses what cannot be the name of a resource.
func CheckName(name string) error {
	forbidden := func(c rune) bool {
		return !unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("_-.", c)
	}
	if name == "" || IsHidden(name) || strings.ContainsFunc(name, forbidden) {
		return errors.New("a resource's name has only letters, digits, '_', '-' and '.', and starts with no '.'")
	}
	return nil
}

func (r *reader) read() (err error) {
	if err = CheckName(r.Name); err != nil {
		return fmt.Errorf("%s: rename the folder; %w", r.Dir, err)
	}
	if err = r.readFolder(".", 0); err != nil {
		return err
	}
	file := r.Files[manifest.FileName]
	if file == nil {
		return fmt.Errorf("%s: %w", path.Join(r.Dir, manifest.FileName), fs.ErrNotExist)
	}
	_, err = file.Chunk()
	if err != nil {
		return err
	}
	r.Manifest, err = manifest.Parse(r.Name, file.Source)
	if err != nil {
		return err
	}
	return r.expandScripts()
}

func (r *reader) readFolder(folder string, depth int) error {
	entries, err := fs.ReadDir(r.fsys, path.Join(r.Dir, folder))
	r.entries += len(entries)
	if r.entries > maxEntries || r.bytes > maxBytes || depth > maxDepth {
		return fmt.Errorf("%s: over the limit of %d files, %d MiB of Lua or %d folders deep", r.Dir, maxEntries, maxBytes>>20, maxDepth)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch kind := KindOf(r.fsys, path.Join(r.Dir, name), entry); {
		case name == DataDir && r.data != nil:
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

// KindOf gives the type of a folder's entry, following a symbolic link.
func KindOf(fsys fs.FS, name string, entry fs.DirEntry) fs.FileMode {
	if entry.Type()&fs.ModeSymlink != 0 {
		if info, err := fs.Stat(fsys, name); err == nil {
			return info.Mode().Type()
		}
	}
	return entry.Type()
}

// readFile keeps a file's fault for whoever runs it, so that a stray one harms nobody.
func (r *reader) readFile(name string) (key string, file *File) {
	key, limit, isManifest := name, syntax.MaxSourceBytes, strings.EqualFold(name, manifest.FileName)
	if isManifest {
		key, limit = manifest.FileName, manifest.MaxBytes
	}
	data, err := text.ReadFile(r.fsys, path.Join(r.Dir, name), limit)
	r.bytes += len(data)
	file = &File{Name: path.Join(r.Name, name), Source: string(data), Hash: sha256.Sum256(fmt.Append(data, err))}
	file.Chunk = sync.OnceValues(func() (*rt.Chunk, error) {
		if err != nil || isManifest {
			return nil, err
		}
		return rt.Compile(file.Name, file.Source)
	})
	if old := r.previous[key]; old != nil && old.Hash == file.Hash {
		return key, old
	}
	return key, file
}

// IsServerSide reports a script, or a file that one may require: any that is not the client's, a test or the manifest.
func (b *Bundle) IsServerSide(name string) bool {
	return slices.Contains(b.Scripts, name) || name != manifest.FileName && !strings.HasPrefix(name, "client") && !strings.HasPrefix(name, "tests/")
}

// compile does ahead of time what the loop would otherwise pause for.
func (b *Bundle) compile() {
	for name, file := range b.Files {
		if b.IsServerSide(name) {
			_, _ = file.Chunk() // a fault is reported when the file is run
		}
	}
}
