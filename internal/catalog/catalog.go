// Package catalog finds resources in a folder and reads them into memory, away from the host's loop.
//
// A Scanner searches the folder and makes a Catalog. That has a Bundle for each resource, with its manifest and
// its Lua files. Catalogs and bundles never change, so the loop can use them while the next scan runs.
//
// Embedders see this package through host/catalog.
package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/readyroom/readyroom/internal/text"
)

// Catalog is every resource as one scan found it. It never changes.
type Catalog struct {
	// Bundles has the resources by name.
	Bundles map[string]*Bundle
	// Problems describes the folders that could not be read, or that look like resources and are not.
	Problems []string
	// Revision grows with each scan of one scanner.
	Revision int
}

// Sealed is a catalog without exported fields. The public type of a catalog is defined from it.
type Sealed struct{ catalog *Catalog }

// Seal returns the catalog in the form that embedders get.
func (c *Catalog) Seal() *Sealed { return &Sealed{c} }

// Open returns the catalog that was sealed.
func (s *Sealed) Open() *Catalog { return s.catalog }

// With returns a later catalog that also has the resources of another.
func (c *Catalog) With(more *Catalog) *Catalog {
	both := &Catalog{Bundles: maps.Clone(c.Bundles), Problems: c.Problems, Revision: c.Revision + 1}
	maps.Copy(both.Bundles, more.Bundles)
	return both
}

// Names returns the names of the resources, sorted.
func (c *Catalog) Names() []string { return slices.Sorted(maps.Keys(c.Bundles)) }

// Select applies the globs of the setting resources.load. It returns the names that they choose, in the order
// of the globs, and a problem for each glob that matches nothing.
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
			at := slices.Index(selected, name)
			switch {
			case removes && at >= 0:
				selected = slices.Delete(selected, at, at+1)
			case !removes && at < 0:
				selected = append(selected, name)
			}
		}

		if !matched && !removes && glob != "*" {
			hint := text.Suggest(glob, names)
			problems = append(problems, fmt.Sprintf("resources.load: nothing matches %q%s", glob, hint))
		}
	}
	return selected, problems
}

// matches reports whether a glob chooses the bundle. A built-in resource is chosen only by its exact name.
func (b *Bundle) matches(glob string) bool {
	if glob == b.Name || glob == b.Dir {
		return true
	}
	if b.BuiltIn {
		return false
	}
	// Category folders are often written [like this], which is not meant as a character class.
	glob = bracketEscaper.Replace(glob)
	return doublestar.MatchUnvalidated(glob, b.Name) || doublestar.MatchUnvalidated(glob, b.Dir)
}

// bracketEscaper makes the brackets of a glob plain characters.
var bracketEscaper = strings.NewReplacer("[", `\[`, "]", `\]`)
