// Package files lets a host's scripts read and write files, with Open77.io and LoadResourceFile. A host reads
// its resources from any fs.FS, so it has to be told where they are on disk. Until then those calls fail with
// filesystem_unavailable.
//
// Provide a Locator before the host starts:
//
//	host.Provide[files.Locator](h, func(bundle *catalog.Bundle) (string, error) {
//		return filepath.Join("resources", bundle.Dir), nil
//	})
//
// A resource may then read its own folder, and write in the folder "data" inside it. No path or symbolic link
// leads out of those. What a resource writes while its scripts load is undone if the load fails.
package files

import "github.com/readyroom/readyroom/host/catalog"

// Locator returns the folder of a resource on disk, which must exist. The loop calls it each time that a script
// uses a file. An error fails the script's call.
type Locator func(bundle *catalog.Bundle) (dir string, err error)
