package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/internal/text"
)

// isShared reports whether a glob names the files of a dependency, as "@lib/*.lua" does.
func isShared(glob manifest.Entry) bool {
	_, _, shared := manifest.CutShared(glob.Value)
	return shared
}

// expandScripts turns the manifest's globs into Scripts. It passes over those of a
// dependency that is not linked, since the host reports that as missing.
func (b *Bundle) expandScripts() error {
	b.Scripts = nil
	listed := map[string]bool{}
	for _, glob := range b.Manifest.Scripts {
		owner := b
		prefix := ""
		resource, pattern, shared := manifest.CutShared(glob.Value)
		if shared {
			owner = b.Dependency(resource)
			prefix = "@" + resource + "/"
		}
		if owner == nil {
			continue
		}

		names := owner.matching(pattern)
		if len(names) == 0 {
			hint := text.Suggest(pattern, owner.scriptNames())
			return b.Manifest.Fault(glob.Pos, "script_pattern_empty:%s (no such file)%s", glob.Value, hint)
		}
		for _, name := range names {
			if !listed[prefix+name] {
				listed[prefix+name] = true
				b.Scripts = append(b.Scripts, prefix+name)
			}
		}
	}
	return nil
}

// scriptNames returns the sorted paths of the bundle's files, without the manifest.
func (b *Bundle) scriptNames() []string {
	names := slices.Sorted(maps.Keys(b.Files))
	return slices.DeleteFunc(names, func(name string) bool { return name == manifest.FileName })
}

// matching returns the sorted paths of the files that a glob matches. A glob matches tests only if it names
// their folder.
func (b *Bundle) matching(glob string) []string {
	if b.ownFile(glob) != nil && glob != manifest.FileName {
		return []string{glob}
	}
	names := slices.DeleteFunc(b.scriptNames(), func(name string) bool {
		isTest := strings.HasPrefix(name, "tests/") && !strings.HasPrefix(glob, "tests/")
		return isTest || !doublestar.MatchUnvalidated(glob, name)
	})
	names = append(names, b.data.matching(glob)...)
	slices.Sort(names)
	return slices.Compact(names)
}
