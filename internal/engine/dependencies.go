package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/manifest"
)

// want records that a resource should run, and so should all that it depends on.
func (h *Host) want(r *Resource) {
	needed := []*Resource{r}
	for at := 0; at < len(needed); at++ {
		next := needed[at]
		next.intent = wanted
		if next.Instance == nil && next.State == Failed {
			next.State = Stopped // This has it tried again, even with the same files.
		}
		if next.Bundle.Manifest == nil {
			continue
		}
		for _, d := range next.Bundle.Manifest.Dependencies {
			dependency := h.resources[d.Name]
			if dependency != nil && h.isAvailable(dependency) && !slices.Contains(needed, dependency) {
				needed = append(needed, dependency)
			}
		}
	}
}

// isAvailable reports whether a resource may be started for another that depends on it.
func (h *Host) isAvailable(r *Resource) bool {
	return r.intent != bySettings || slices.Contains(h.selected, r.Name)
}

// startDependencies starts what a resource depends on. Its error names the manifest's line for the first that fails.
func (h *Host) startDependencies(r *Resource) error {
	m := r.Bundle.Manifest
	if m == nil {
		return nil
	}
	for _, d := range m.Dependencies {
		if problem := h.startDependency(r, d); problem != "" {
			return m.Fault(d.Pos, "%s", problem)
		}
	}
	return nil
}

// startDependency makes sure that one dependency of a resource runs. It returns why that cannot be, or "".
func (h *Host) startDependency(r *Resource, d manifest.Dependency) (problem string) {
	dependency, err := h.FindResource(d.Name)
	if err != nil {
		return "missing dependency: " + err.Error()
	}
	if cycle := h.pathTo(r, dependency, map[*Resource]bool{}); cycle != nil {
		return "dependency cycle: " + strings.Join(append(cycle, d.Name), " -> ")
	}
	switch {
	case dependency.gone:
		return fmt.Sprintf("missing dependency: the folder of %s has gone", d.Name)
	case dependency.Instance == nil && !h.isAvailable(dependency):
		return fmt.Sprintf("the dependency %s is not in resources.load", d.Name)
	case dependency.Instance == nil && (dependency.intent == unwanted || h.start(dependency) != nil):
		return fmt.Sprintf("the dependency %s is %s", d.Name, dependency.State)
	case !d.Accepts(dependency.Manifest().Version):
		return fmt.Sprintf("needs %s %s, but its version is %s", d.Name, d.Versions, dependency.Manifest().Version)
	}
	dependency.Instance.startFirstThreads()
	return ""
}

// pathTo returns the names on a path of dependencies from a resource to a goal, or nil if there is no such path.
func (h *Host) pathTo(goal, from *Resource, seen map[*Resource]bool) []string {
	if from == goal {
		return []string{goal.Name}
	}
	if from == nil || seen[from] || from.Bundle.Manifest == nil {
		return nil
	}
	seen[from] = true
	for _, d := range from.Bundle.Manifest.Dependencies {
		if rest := h.pathTo(goal, h.resources[d.Name], seen); rest != nil {
			return append([]string{from.Name}, rest...)
		}
	}
	return nil
}
