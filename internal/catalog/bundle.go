package catalog

import (
	"crypto/sha256"
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/readyroom/readyroom/internal/manifest"
	rt "github.com/readyroom/readyroom/runtime"
)

// Hash identifies content. The zero Hash stands for a file that is not there.
type Hash [sha256.Size]byte

// File is one Lua file as it was read.
type File struct {
	// Name is the file's path with the resource's name in front, as errors show it.
	Name   string
	Source string
	Hash   Hash
	// Chunk compiles the file at its first call. It also returns any error from reading the file.
	Chunk func() (*rt.Chunk, error)
}

// Location says which resource a bundle is, and where it was found. Embedders know it as catalog.Bundle.
type Location struct {
	// Name is the name of the resource, which is that of its folder.
	Name string
	// Dir is the path of its folder from the scanner's root, with slashes.
	Dir string
	// BuiltIn says that it comes from the scanner's built-in resources, and not from its root.
	BuiltIn bool
}

// Bundle is the Lua files of one resource, read at one moment. It never changes, so a running resource never
// sees a folder that is half saved.
type Bundle struct {
	Location
	// Manifest is nil if it could not be read or parsed. Err then says why.
	Manifest *manifest.Manifest
	// Scripts has the paths of the server's scripts in the order that they run, in the form that File takes.
	Scripts []string
	// Files has the resource's own Lua files by path. It lacks those in DataDir that nothing had asked for
	// when the bundle was read.
	Files map[string]*File
	// Hash covers all of Files, and the files of the bundle's dependencies.
	Hash Hash
	// Err says why the resource cannot start, or is nil.
	Err error

	dependencies []*Bundle // the direct dependencies that the same scan found
	data         *dataCode // nil for a bundle that is not a resource
}

// File returns one of the bundle's files or, for a path such as "@lib/util.lua", a file of a resource that it
// depends on. It returns nil if there is no such file.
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

// HashOf returns the hash of the file that File finds under a name, or the zero Hash if it finds none.
func (b *Bundle) HashOf(name string) Hash {
	if file := b.File(name); file != nil {
		return file.Hash
	}
	return Hash{}
}

// IsStandIn reports whether the manifest says that the resource only imitates a part of the game.
func (b *Bundle) IsStandIn() bool { return b.Manifest != nil && b.Manifest.StandIn }

// IsServerSide reports whether a file is one of the server's scripts, or a file that a script may require.
// A script may require any file but the manifest, the client's files and the tests.
func (b *Bundle) IsServerSide(name string) bool {
	if slices.Contains(b.Scripts, name) {
		return true
	}
	return name != manifest.FileName && !strings.HasPrefix(name, "client") && !strings.HasPrefix(name, "tests/")
}

// compile compiles the server's files ahead of time, so that the loop need not pause for that.
func (b *Bundle) compile() {
	for name, file := range b.Files {
		if b.IsServerSide(name) {
			_, _ = file.Chunk() // An error is reported when the file is run.
		}
	}
}

// IsLua reports whether a name is that of a Lua file, and not of an editor's hidden copy.
func IsLua(name string) bool { return strings.EqualFold(path.Ext(name), ".lua") && !IsHidden(name) }

// IsHidden reports whether a file or folder of this name is left out of every scan.
func IsHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// CheckName returns an error if a resource cannot have a name.
func CheckName(name string) error {
	forbidden := func(c rune) bool {
		return !unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("_-.", c)
	}
	if name == "" || IsHidden(name) || strings.ContainsFunc(name, forbidden) {
		return errors.New("a resource's name has only letters, digits, '_', '-' and '.', and starts with no '.'")
	}
	return nil
}
