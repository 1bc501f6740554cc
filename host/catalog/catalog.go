// Package catalog finds resources in a folder and reads them into memory, off
// the host's loop.
package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/internal/text"
)

// maxCategories is how many folders may stand between the root and a resource.
const maxCategories = 4

// Catalog is every resource as one scan found it. It never changes.
type Catalog struct {
	Bundles  map[string]*Bundle // by name
	Problems []string           // with folders that are no resource
	Revision int                // grows with each scan
}

// Scanner makes catalogs of one folder. It is safe for concurrent use, and hosts
// that share one share its compiled code.
type Scanner struct {
	root       fs.FS
	builtIn    map[string]*Bundle
	followData func(folder string)

	mutex  sync.Mutex
	byDir  map[string]*Bundle
	latest *Catalog
}

// NewScanner scans root, whose resources override those of the same name in
// builtIn. Either may be nil.
func NewScanner(root, builtIn fs.FS) *Scanner {
	s := &Scanner{root: root, builtIn: map[string]*Bundle{}, followData: func(string) {}}
	for _, dir := range (&search{fsys: builtIn}).resources() {
		bundle := readBundle(builtIn, dir, nil, func(string) {})
		bundle.BuiltIn, s.builtIn[bundle.Name] = true, bundle
	}
	return s
}

// Fixed gives a scanner that always finds the same.
func Fixed(c *Catalog) *Scanner { return &Scanner{latest: c} }

// With gives a later catalog, that also has the resources of another.
func (c *Catalog) With(more *Catalog) *Catalog {
	both := &Catalog{Bundles: maps.Clone(c.Bundles), Problems: c.Problems, Revision: c.Revision + 1}
	maps.Copy(both.Bundles, more.Bundles)
	return both
}

// Latest gives the last catalog, scanning if there is none.
func (s *Scanner) Latest() *Catalog {
	s.mutex.Lock()
	latest := s.latest
	s.mutex.Unlock()
	if latest == nil {
		return s.Scan()
	}
	return latest
}

// Scan reads every resource anew.
func (s *Scanner) Scan() *Catalog { return s.Rescan([]string{"."}) }

// Rescan finds the resources that came or went, and reads again only those in or
// around the given paths.
func (s *Scanner) Rescan(changed []string) *Catalog {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.builtIn == nil {
		return s.latest // it is Fixed
	}
	found := search{fsys: s.root}
	dirs := found.resources()
	catalog := &Catalog{Bundles: maps.Clone(s.builtIn), Problems: found.problems}
	if s.latest != nil {
		catalog.Revision = s.latest.Revision + 1
	}
	byDir := map[string]*Bundle{}
	isChanged := touchedBy(changed)
	for _, dir := range dirs {
		bundle := s.byDir[dir]
		if bundle == nil || isChanged(dir) {
			bundle = readBundle(s.root, dir, bundle, s.followData)
			bundle.compile()
		}
		byDir[dir] = bundle
		catalog.Bundles[bundle.Name] = choose(catalog.Bundles[bundle.Name], bundle)
	}
	catalog.link()
	s.byDir, s.latest = byDir, catalog
	return catalog
}

// choose settles which of two resources of one name counts. The first may be nil.
// A stand-in gives way to the real thing, so installing that is enough.
func choose(first, second *Bundle) *Bundle {
	switch {
	case first == nil, first.BuiltIn, first.IsStandIn() && !second.IsStandIn():
		return second
	case second.IsStandIn() && !first.IsStandIn():
		return first
	}
	clash := fmt.Errorf("two folders have this name: %s and %s", first.Dir, second.Dir)
	return &Bundle{Name: second.Name, Dir: second.Dir, Err: clash}
}

// touchedBy gives a test for whether a folder is in or around any of the changed paths.
func touchedBy(changed []string) func(dir string) bool {
	exact, around := map[string]bool{}, map[string]bool{}
	for _, name := range changed {
		exact[name] = true
		for ; !around[name]; name = path.Dir(name) {
			around[name] = true
		}
	}
	return func(dir string) bool {
		for outer := dir; outer != "."; outer = path.Dir(outer) {
			if exact[outer] {
				return true
			}
		}
		return exact["."] || around[dir]
	}
}

// fivemManifests mark a folder as a resource of FiveM, the platform that Open77's API takes after.
var fivemManifests = []string{"fxmanifest.lua", "__resource.lua"}

const fivemProblem = "%s is a FiveM resource (it has %s), and is not loaded; to port it, list its scripts " +
	"and permissions in an %s, and run readyroom check for the calls that are not here"

type search struct {
	fsys           fs.FS
	dirs, problems []string
}

func (s *search) resources() []string {
	if s.fsys != nil {
		s.visit(".", 0)
	}
	return s.dirs
}

func (s *search) visit(dir string, depth int) {
	entries, err := fs.ReadDir(s.fsys, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.problems = append(s.problems, err.Error())
	}
	has := func(file string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), file) })
	}
	if depth > 0 && has(manifest.FileName) {
		s.dirs = append(s.dirs, dir)
		return
	}
	if at := slices.IndexFunc(fivemManifests, has); depth > 0 && at >= 0 {
		s.problems = append(s.problems, fmt.Sprintf(fivemProblem, dir, fivemManifests[at], manifest.FileName))
		return
	}
	resources, problems := len(s.dirs), len(s.problems)
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if depth <= maxCategories && !IsHidden(entry.Name()) && KindOf(s.fsys, name, entry).IsDir() {
			s.visit(name, depth+1)
		}
	}
	hasLua := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return IsLua(e.Name()) })
	if depth > 0 && len(s.dirs) == resources && hasLua {
		s.problems = append(s.problems[:problems], fmt.Sprintf("%s has Lua files, but no %s makes them a resource", dir, manifest.FileName))
	}
}

// Names lists the resources in order.
func (c *Catalog) Names() []string { return slices.Sorted(maps.Keys(c.Bundles)) }

// Select applies resources.load: it gives the names chosen, in order, and a
// problem for each name that matches nothing.
func (c *Catalog) Select(globs []string) (selected, problems []string) {
	names := c.Names()
	for _, written := range globs {
		glob, removes := strings.CutPrefix(written, "!")
		matched := false
		for _, name := range names {
			if !c.Bundles[name].matches(glob) {
				continue
			}
			matched = true
			if at := slices.Index(selected, name); removes && at >= 0 {
				selected = slices.Delete(selected, at, at+1)
			} else if !removes && at < 0 {
				selected = append(selected, name)
			}
		}
		if !matched && !removes && glob != "*" {
			problems = append(problems, fmt.Sprintf("resources.load: nothing matches %q%s", glob, text.Suggest(glob, names)))
		}
	}
	return selected, problems
}

func (b *Bundle) matches(glob string) bool {
	if b.BuiltIn || glob == b.Name || glob == b.Dir {
		return glob == b.Name || glob == b.Dir
	}
	// Category folders are often written [like this], which is no character class.
	glob = bracketEscaper.Replace(glob)
	return doublestar.MatchUnvalidated(glob, b.Name) || doublestar.MatchUnvalidated(glob, b.Dir)
}

// bracketEscaper makes the brackets of a glob plain characters.
var bracketEscaper = strings.NewReplacer("[", `\[`, "]", `\]`)
