package jsonc

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/agnivade/levenshtein"
)

// LoadOptional is Load for a file that need not exist. It refuses to go on if the folder has a file
// that seems meant to be this one, such as server.json for server.jsonc, since whoever wrote that
// believes it to be in force.
func LoadOptional(path string, target any) error {
	if path == "" {
		return nil
	}
	if err := checkNeighbours(path); err != nil {
		return err
	}
	err := Load(path, target)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if destination, err := os.Readlink(path); err == nil {
		return fmt.Errorf("%s is a link to %s, which does not exist", path, destination)
	}
	return nil
}

// checkNeighbours returns an error if another file in the folder seems meant to be the file at path.
func checkNeighbours(path string) error {
	dir := filepath.Dir(path)
	wanted := filepath.Base(path)
	actual, _ := os.Stat(path)
	if actual != nil && filepath.Ext(wanted) != ".jsonc" {
		return nil // Someone chose this name on purpose.
	}
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed may still let the file be read.
	for _, entry := range entries {
		name := entry.Name()
		if name == wanted {
			continue
		}
		suspect := isRespelling(name, wanted) || actual == nil && isTypoOrCopy(name, wanted)
		if !suspect {
			continue
		}
		// A link, or a disk that ignores letter case, makes two names one file.
		other, err := os.Stat(filepath.Join(dir, name))
		if err != nil || other.IsDir() || actual != nil && os.SameFile(actual, other) {
			continue
		}
		advice := "rename it to " + wanted
		if actual != nil {
			advice = "put what it says in " + wanted
		}
		return fmt.Errorf("%s would be ignored, since only %s is read: %s, or move it away",
			filepath.Join(dir, name), wanted, advice)
	}
	return nil
}

var (
	// jsonEnding matches the extensions that people and their editors give a JSON file.
	jsonEnding = regexp.MustCompile(`(\.json[c5]?)+(\.txt|\.rtf)*\.?$`)
	// copyEnding matches what browsers and file managers add to the name of a copy.
	copyEnding = regexp.MustCompile(`( ?\(\d+\)|( -)? copy( \d+)?)$`)
)

// splitName returns a name in lower case without its JSON extensions, and whether it had any.
func splitName(name string) (stem string, isJSON bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	stem = jsonEnding.ReplaceAllString(name, "")
	return strings.TrimSpace(strings.TrimPrefix(stem, ".")), stem != name
}

// isRespelling reports whether two names differ only in letter case, spaces at their ends or JSON extensions.
func isRespelling(name, wanted string) bool {
	stem, isJSON := splitName(name)
	wantedStem, _ := splitName(wanted)
	return isJSON && stem == wantedStem || strings.EqualFold(name, wanted)
}

// isTypoOrCopy reports whether a name is a mistyping of the wanted name, or the name of a copy. Beside the real
// file, such a name is more likely to be another file, so it counts only when the real file is missing.
func isTypoOrCopy(name, wanted string) bool {
	stem, isJSON := splitName(name)
	wantedStem, _ := splitName(wanted)
	isCopy := isJSON && copyEnding.ReplaceAllString(stem, "") == wantedStem
	if isCopy || stem == wantedStem+".txt" {
		return true
	}
	name, wanted = strings.ToLower(name), strings.ToLower(wanted)
	if name == wanted+"~" {
		return false // An editor left it behind.
	}
	return levenshtein.ComputeDistance(name, wanted) <= 1 || isSwap(name, wanted)
}

// isSwap reports whether exchanging two neighbouring bytes of one name gives the other.
func isSwap(name, wanted string) bool {
	for n := 1; n < len(wanted); n++ {
		if name == wanted[:n-1]+wanted[n:n+1]+wanted[n-1:n]+wanted[n+1:] {
			return true
		}
	}
	return false
}
