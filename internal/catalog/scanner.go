package catalog

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"sync"
)

// Scanner makes catalogs of one folder. It is safe for concurrent use, and hosts that share a scanner share its
// compiled code.
type Scanner struct {
	root       fs.FS
	builtIn    map[string]*Bundle // by name
	followData func(folder string)
	fixed      bool // set by Fixed

	mutex  sync.Mutex
	byDir  map[string]*Bundle // the bundles of root as they were read, before they were linked
	latest *Catalog           // nil until the first scan
}

// NewScanner returns a scanner of root, whose resources override those of the same name in builtIn. Either
// may be nil.
func NewScanner(root, builtIn fs.FS) *Scanner {
	ignore := func(string) {}
	s := &Scanner{root: root, builtIn: map[string]*Bundle{}, followData: ignore}
	for _, dir := range findResources(builtIn).dirs {
		bundle := readBundle(builtIn, dir, nil, ignore)
		bundle.BuiltIn = true
		s.builtIn[bundle.Name] = bundle
	}
	return s
}

// Fixed returns a scanner whose every scan finds the same catalog.
func Fixed(c *Catalog) *Scanner { return &Scanner{fixed: true, latest: c} }

// FollowData has the scanner call follow for each folder of a resource's data in which code has been looked for,
// with the path from the root. That may happen on any goroutine, so follow must not block. Call FollowData
// before the first scan.
func (s *Scanner) FollowData(follow func(folder string)) { s.followData = follow }

// Latest returns the catalog of the last scan. It scans if there has been none.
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

// Rescan finds the resources that have come or gone. Of the others, it reads only those again that contain one
// of the changed paths or lie below one.
func (s *Scanner) Rescan(changed []string) *Catalog {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.fixed {
		return s.latest
	}

	found := findResources(s.root)
	catalog := &Catalog{Bundles: maps.Clone(s.builtIn), Problems: found.problems}
	if s.latest != nil {
		catalog.Revision = s.latest.Revision + 1
	}

	byDir := map[string]*Bundle{}
	isChanged := touchedBy(changed)
	for _, dir := range found.dirs {
		bundle := s.byDir[dir]
		if bundle == nil || isChanged(dir) {
			bundle = readBundle(s.root, dir, bundle, s.followData)
			bundle.compile()
		}
		byDir[dir] = bundle
		catalog.Bundles[bundle.Name] = choose(catalog.Bundles[bundle.Name], bundle)
	}
	catalog.link()

	s.byDir = byDir
	s.latest = catalog
	return catalog
}

// choose decides which of two resources with one name counts. The first may be nil. A stand-in gives way to the
// real resource, so that installing the real one is enough.
func choose(first, second *Bundle) *Bundle {
	switch {
	case first == nil, first.BuiltIn, first.IsStandIn() && !second.IsStandIn():
		return second
	case second.IsStandIn() && !first.IsStandIn():
		return first
	}
	clash := fmt.Errorf("two folders have this name: %s and %s", first.Dir, second.Dir)
	return &Bundle{Location: second.Location, Err: clash}
}

// touchedBy returns a test for whether a folder contains one of the changed paths or lies below one.
func touchedBy(changed []string) func(dir string) bool {
	isChanged := map[string]bool{}
	containsChange := map[string]bool{}
	for _, name := range changed {
		isChanged[name] = true
		for outer := name; !containsChange[outer]; outer = path.Dir(outer) {
			containsChange[outer] = true
		}
	}

	return func(dir string) bool {
		for outer := dir; outer != "."; outer = path.Dir(outer) {
			if isChanged[outer] {
				return true
			}
		}
		return isChanged["."] || containsChange[dir]
	}
}
