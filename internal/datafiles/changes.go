package datafiles

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/readyroom/readyroom/internal/disk"
	"github.com/readyroom/readyroom/internal/engine"
)

// Changes collects the paths that scripts change, so that a copy which is made
// beside the loop can be brought up to date. It belongs to the loop.
type Changes struct {
	host  *engine.Host
	paths map[string]bool
}

// changesOf returns the place of the Changes that is collecting for a host. The place holds nil if there is none.
func changesOf(h *engine.Host) **Changes { return engine.Shared[*Changes](h) }

// FollowChanges starts to collect. It returns nil if someone else is collecting.
func FollowChanges(h *engine.Host) *Changes {
	if *changesOf(h) != nil {
		return nil
	}
	c := &Changes{host: h, paths: map[string]bool{}}
	*changesOf(h) = c
	return c
}

// Take returns the files and folders that have changed since the last call, as RealPath
// returns them. For a folder, anything below it may have changed.
func (c *Changes) Take() []string {
	paths := slices.Sorted(maps.Keys(c.paths))
	clear(c.paths)
	return paths
}

// Close ends the collecting.
func (c *Changes) Close() { *changesOf(c.host) = nil }

// note records a change to a name in a folder. On a nil Changes it does nothing.
func (c *Changes) note(dir, name string) {
	if c != nil {
		parent, base := filepath.Split(filepath.Join(dir, name))
		c.paths[filepath.Join(RealPath(parent), base)] = true
	}
}

// RealPath returns an absolute path with no symbolic link or junction in the part of it that exists.
func RealPath(name string) string { return disk.RealPath(name) }
