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
	rt "github.com/readyroom/readyroom/runtime"
)

// Coverage counts how often each line was entered. A nil one counts nothing.
type Coverage struct {
	mutex sync.Mutex
	hits  map[rt.Site]int
}

// counter gives a counter for one goroutine, and a function that adds its counts in.
func (c *Coverage) counter() (count func(rt.Site), merge func()) {
	if c == nil {
		return nil, func() {}
	}
	hits, previous := map[rt.Site]int{}, rt.Site{}
	return func(site rt.Site) {
			if site != previous {
				hits[site]++
				previous = site
			}
		}, func() {
			c.mutex.Lock()
			defer c.mutex.Unlock()
			if c.hits == nil {
				c.hits = map[rt.Site]int{}
			}
			for site, n := range hits {
				c.hits[site] += n
			}
		}
}

// Report writes each server-side file's share of lines that ran, with those that did not, and gives lcov's format.
func (c *Coverage) Report(out io.Writer, plan *rig.Plan, resource string) (lcov []byte) {
	var tracefile bytes.Buffer
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	allLines, allHit := 0, 0
	for _, name := range plan.Catalog.Names() {
		b := plan.Catalog.Bundles[name]
		if b.BuiltIn || resource != "" && name != resource {
			continue
		}
		for _, path := range slices.Sorted(maps.Keys(b.Files)) {
			chunk, _ := b.Files[path].Chunk()
			if chunk == nil || !b.IsServerSide(path) {
				continue
			}
			lines, missed := chunk.Lines(), []int(nil)
			fmt.Fprintf(&tracefile, "TN:\nSF:%s\n", plan.PathOf(b.Files[path].Name))
			for _, line := range lines {
				hits := c.hits[rt.Site{File: b.Files[path].Name, Line: line}]
				fmt.Fprintf(&tracefile, "DA:%d,%d\n", line, hits)
				if hits == 0 {
					missed = append(missed, line)
				}
			}
			hit := len(lines) - len(missed)
			fmt.Fprintf(&tracefile, "LF:%d\nLH:%d\nend_of_record\n", len(lines), hit)
			fmt.Fprintf(table, "%s\t%s\t%s\n", percent(hit, len(lines)), plan.PathOf(b.Files[path].Name), listOf(missed))
			allLines, allHit = allLines+len(lines), allHit+hit
		}
	}
	fmt.Fprintf(table, "%s\tof %d lines ran\t\n", percent(allHit, allLines), allLines)
	_ = table.Flush() // as for the rest of the report
	return tracefile.Bytes()
}

func percent(part, whole int) string {
	if whole == 0 {
		return "100%"
	}
	return fmt.Sprintf("%3d%%", 100*part/whole)
}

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
