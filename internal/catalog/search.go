package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/disk"
	"github.com/readyroom/readyroom/internal/manifest"
)

// maxCategories is how many folders may stand between the root and a resource.
const maxCategories = 4

// fivemManifests mark a folder as a resource of FiveM, the platform that Open77's API takes after.
var fivemManifests = []string{"fxmanifest.lua", "__resource.lua"}

const fivemProblem = "%s is a FiveM resource (it has %s), and is not loaded; to port it, list its scripts " +
	"and permissions in an %s, and run readyroom check for the calls that are not here"

// search is one walk through a root in search of resources.
type search struct {
	fsys     fs.FS
	dirs     []string // the folders that have a manifest
	problems []string // as in Catalog
}

// findResources searches a root, which may be nil.
func findResources(root fs.FS) *search {
	s := &search{fsys: disk.Sharing(root)}
	if root != nil {
		s.visit(".", 0)
	}
	return s
}

func (s *search) visit(dir string, depth int) {
	entries, err := fs.ReadDir(s.fsys, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.problems = append(s.problems, err.Error())
	}
	has := func(file string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), file) })
	}

	isRoot := depth == 0
	if !isRoot && has(manifest.FileName) {
		s.dirs = append(s.dirs, dir)
		return
	}
	if at := slices.IndexFunc(fivemManifests, has); at >= 0 && !isRoot {
		s.problems = append(s.problems, fmt.Sprintf(fivemProblem, dir, fivemManifests[at], manifest.FileName))
		return
	}

	dirsBefore := len(s.dirs)
	problemsBefore := len(s.problems)
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if depth <= maxCategories && !IsHidden(entry.Name()) && kindOf(s.fsys, name, entry).IsDir() {
			s.visit(name, depth+1)
		}
	}

	hasLua := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return IsLua(e.Name()) })
	hasResources := len(s.dirs) > dirsBefore
	if !isRoot && hasLua && !hasResources {
		// One problem for the outermost folder replaces those of the folders in it.
		problem := fmt.Sprintf("%s has Lua files, but no %s makes them a resource", dir, manifest.FileName)
		s.problems = append(s.problems[:problemsBefore], problem)
	}
}
