// Package catalog finds the resources that a host runs, and reads them into memory.
//
// A [Scanner] reads any fs.FS, such as a folder on disk or an embed.FS. Give it to a host:
//
//	scanner := catalog.NewScanner(os.DirFS("resources"), nil)
//	h := host.New(host.Options{Resources: scanner})
//
// Each folder with an open77.lua is a resource. Up to four category folders may stand between it and the root.
//
// Each scan makes a [Catalog], which never changes, so a running resource never sees a folder that is half
// saved. For hot reload, pass the paths that a watch.Watcher reports to [Scanner.Rescan], and the result to
// host.Host.Sync. A scan reads and compiles files, so do it away from the host's loop.
package catalog

import (
	"io/fs"
	"slices"

	"github.com/readyroom/readyroom/internal/catalog"
)

// Scanner makes catalogs of one folder. It is safe for concurrent use, and hosts that share a scanner share its
// compiled code.
type Scanner catalog.Scanner

// NewScanner returns a scanner of root. The resources of builtIn, such as resources.Bundled, run only when they
// are asked for by name, and a resource of the same name in root overrides them. Either may be nil.
func NewScanner(root, builtIn fs.FS) *Scanner { return (*Scanner)(catalog.NewScanner(root, builtIn)) }

func (s *Scanner) inner() *catalog.Scanner { return (*catalog.Scanner)(s) }

// Scan reads every resource anew.
func (s *Scanner) Scan() *Catalog { return (*Catalog)(s.inner().Scan().Seal()) }

// Rescan finds the resources that have come or gone. Of the others, it reads only those again that contain one
// of the changed paths or lie below one. The paths are from the root, with slashes.
func (s *Scanner) Rescan(changed []string) *Catalog {
	return (*Catalog)(s.inner().Rescan(changed).Seal())
}

// Latest returns the catalog of the last scan. It scans if there has been none.
func (s *Scanner) Latest() *Catalog { return (*Catalog)(s.inner().Latest().Seal()) }

// FollowData has the scanner call follow for each folder of a resource's data in which code has been looked for.
// Pass watch.Watcher.Include, so that saving such code reloads the resource. The call may come on any
// goroutine, so follow must not block. Call FollowData before the first scan.
func (s *Scanner) FollowData(follow func(folder string)) { s.inner().FollowData(follow) }

// Catalog is every resource as one scan found it. It never changes.
type Catalog catalog.Sealed

func (c *Catalog) inner() *catalog.Catalog { return (*catalog.Sealed)(c).Open() }

// Names returns the names of the resources, sorted.
func (c *Catalog) Names() []string { return c.inner().Names() }

// Problems describes the folders that could not be read, or that look like resources and are not. A host logs
// these itself.
func (c *Catalog) Problems() []string { return slices.Clone(c.inner().Problems) }

// Bundle tells a files.Locator which resource is asking for its folder. Its fields are for reading:
//
//	Name    string // the name of the resource
//	Dir     string // the path of its folder from the scanner's root, with slashes
//	BuiltIn bool   // it comes from the scanner's built-in resources, and not from its root
type Bundle = catalog.Location
