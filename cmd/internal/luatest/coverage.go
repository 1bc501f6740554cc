package luatest

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/internal/catalog"
	rt "github.com/readyroom/readyroom/runtime"
)

// Coverage counts how often each line was entered. The zero value is ready for use, and a nil Coverage counts nothing.
type Coverage struct {
	mutex sync.Mutex // guards hits while files run side by side
	hits  map[rt.Site]int
}

// counter returns a line hook for one goroutine, and a function that adds the hook's counts to the total.
func (c *Coverage) counter() (count func(rt.Site), merge func()) {
	if c == nil {
		return nil, func() {}
	}

	hits := map[rt.Site]int{}
	var previous rt.Site
	count = func(site rt.Site) {
		if site != previous {
			hits[site]++
			previous = site
		}
	}
	return count, func() { c.add(hits) }
}

func (c *Coverage) add(hits map[rt.Site]int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.hits == nil {
		c.hits = map[rt.Site]int{}
	}
	for site, n := range hits {
		c.hits[site] += n
	}
}

// Report writes a table of how much of each server-side file ran, and returns the same counts in lcov's format.
// If resource is not empty, it covers only that resource.
func (c *Coverage) Report(out io.Writer, plan *rig.Plan, resource string) (lcov []byte) {
	var tracefile bytes.Buffer
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	var allLines, allHit int
	for _, file := range serverFiles(plan, resource) {
		chunk, err := file.Chunk()
		if err != nil {
			continue // The tests that load it have failed with this error.
		}
		path := plan.PathOf(file.Name)
		lines := chunk.Lines()
		missed := c.writeRecord(&tracefile, file.Name, path, lines)

		hit := len(lines) - len(missed)
		fmt.Fprintf(table, "%s\t%s\t%s\n", percent(hit, len(lines)), path, listOf(missed))
		allLines += len(lines)
		allHit += hit
	}
	fmt.Fprintf(table, "%s\tof %d lines ran\t\n", percent(allHit, allLines), allLines)
	_ = table.Flush() // Like the rest of the report, it has nowhere else to go.
	return tracefile.Bytes()
}

// serverFiles lists the server-side files of one resource, or of all the folder's resources if resource is empty.
func serverFiles(plan *rig.Plan, resource string) (files []*catalog.File) {
	for _, name := range plan.Catalog.Names() {
		b := plan.Catalog.Bundles[name]
		if b.BuiltIn || resource != "" && name != resource {
			continue
		}
		for _, path := range slices.Sorted(maps.Keys(b.Files)) {
			if b.IsServerSide(path) {
				files = append(files, b.Files[path])
			}
		}
	}
	return files
}

// writeRecord writes the lcov record of a file's lines, and returns the lines that never ran.
func (c *Coverage) writeRecord(out io.Writer, name, path string, lines []int) (missed []int) {
	fmt.Fprintf(out, "TN:\nSF:%s\n", path)
	for _, line := range lines {
		hits := c.hits[rt.Site{File: name, Line: line}]
		fmt.Fprintf(out, "DA:%d,%d\n", line, hits)
		if hits == 0 {
			missed = append(missed, line)
		}
	}
	fmt.Fprintf(out, "LF:%d\nLH:%d\nend_of_record\n", len(lines), len(lines)-len(missed))
	return missed
}

func percent(part, whole int) string {
	if whole == 0 {
		return "100%"
	}
	return fmt.Sprintf("%3d%%", 100*part/whole)
}

// listOf returns the first few lines that did not run, as in "not 3 7 8".
func listOf(missed []int) string {
	const shown = 12
	if len(missed) == 0 {
		return ""
	}
	list := "not " + strings.Trim(fmt.Sprint(missed[:min(len(missed), shown)]), "[]")
	if len(missed) > shown {
		list += " ..."
	}
	return list
}
