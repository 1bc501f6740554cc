package stub

import (
	"regexp"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/readyroom/readyroom/internal/manifest"
)

var versionInRange = regexp.MustCompile(`\d+(\.\d+){0,2}(-[0-9A-Za-z.]+)?`)

// versionFor returns a version that satisfies every resource that depends on a stand-in, or "" if there is none.
// It need only try each bound, the versions just above it, and 0.0.0: if any version fits, one of those does.
func versionFor(demands []manifest.Dependency) string {
	candidates := []string{"1.0.0"}
	for _, demand := range demands {
		if demand.Versions == nil {
			continue
		}
		for _, written := range versionInRange.FindAllString(demand.Versions.String(), -1) {
			if bound, err := semver.NewVersion(written); err == nil {
				candidates = append(candidates,
					bound.String(), bound.IncPatch().String(), bound.IncMinor().String(), bound.IncMajor().String())
			}
		}
	}
	for _, candidate := range append(candidates, "0.0.0") {
		refuses := func(demand manifest.Dependency) bool { return !demand.Accepts(candidate) }
		if !slices.ContainsFunc(demands, refuses) {
			return candidate
		}
	}
	return ""
}
