package luatest

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/readyroom/readyroom/internal/text"
)

// Report writes the outcomes for people, and counts them.
func Report(out io.Writer, suites []Suite) (passed, failed int) {
	for _, suite := range suites {
		failedBefore := failed
		for _, c := range suite.Cases {
			if c.Failure == "" {
				passed++
				continue
			}
			failed++
			fmt.Fprintf(out, "FAIL %s\n", text.Escape(c.Name))
			for line := range strings.SplitSeq(c.Failure, "\n") {
				fmt.Fprintf(out, "     %s\n", text.Escape(line))
			}
		}
		if failed > failedBefore {
			fmt.Fprintf(out, "FAIL %s (%d of %d)\n", suite.Path, failed-failedBefore, len(suite.Cases))
		} else if len(suite.Cases) > 0 {
			fmt.Fprintf(out, "ok   %s (%d)\n", suite.Path, len(suite.Cases))
		}
	}
	return passed, failed
}

// JUnit gives the outcomes as CI services read them.
func JUnit(suites []Suite) []byte {
	type failure struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
	type testcase struct {
		Name    string   `xml:"name,attr"`
		Class   string   `xml:"classname,attr"`
		Time    string   `xml:"time,attr"`
		Failure *failure `xml:"failure"`
	}
	type testsuite struct {
		Name     string     `xml:"name,attr"`
		Tests    int        `xml:"tests,attr"`
		Failures int        `xml:"failures,attr"`
		Cases    []testcase `xml:"testcase"`
	}
	var all struct {
		XMLName xml.Name    `xml:"testsuites"`
		Suites  []testsuite `xml:"testsuite"`
	}
	for _, suite := range suites {
		written := testsuite{Name: suite.Path, Tests: len(suite.Cases)}
		for _, c := range suite.Cases {
			one := testcase{Name: c.Name, Class: suite.Path, Time: fmt.Sprintf("%.6f", c.Took.Seconds())}
			if first, _, _ := strings.Cut(c.Failure, "\n"); first != "" {
				one.Failure = &failure{first, c.Failure}
				written.Failures++
			}
			written.Cases = append(written.Cases, one)
		}
		all.Suites = append(all.Suites, written)
	}
	data, _ := xml.MarshalIndent(all, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data)
}
