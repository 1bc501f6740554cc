package luatest

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/readyroom/readyroom/cmd/internal/rig"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	playersShown = 6
	logsShown    = 12
)

// Options choose the cases, and what is measured.
type Options struct {
	// Resource, if set, leaves out the tests of all others.
	Resource string
	Pattern  *regexp.Regexp // of the cases' names; nil for all
	Coverage *Coverage
	// Progress, if set, is called after each case, from any goroutine.
	Progress func()
}

// Case is the outcome of one.
type Case struct {
	Name string
	Took time.Duration
	// Failure is "" for one that passed. Its first line starts with the file and line.
	Failure string
}

// Suite is the outcome of one file.
type Suite struct {
	Path  string
	Cases []Case
}

// Run runs the files side by side, and gives their outcomes in order.
func Run(ctx context.Context, plan *rig.Plan, options Options) ([]Suite, error) {
	files, err := Find(plan, func(name string) bool { return strings.HasSuffix(name, "_test.lua") })
	exploreFiles, _ := Find(plan, IsExploreFile)
	files = slices.DeleteFunc(files, func(f File) bool { return options.Resource != "" && f.Resource != options.Resource })
	suites := make([]Suite, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for n, file := range files {
		group.Go(func() error {
			lines, merge := options.Coverage.counter()
			defer merge()
			s := NewSession(plan, exploreFiles, lines)
			defer s.Close()
			s.file = file
			suites[n] = Suite{plan.PathOf(file.Name), s.runFile(ctx, options, lines)}
			return ctx.Err()
		})
	}
	return suites, cmp.Or(err, group.Wait())
}

func (s *Session) runFile(ctx context.Context, options Options, lines func(rt.Site)) (cases []Case) {
	const loading = "(loading the file)"
	chunk, err := s.file.Chunk()
	if err != nil {
		return []Case{{Name: loading, Failure: s.plan.WithPath(err.Error())}}
	}
	if _, err := s.call(chunk.Function(s.vm.Globals)); err != nil {
		return []Case{{Name: loading, Failure: s.describe(err)}}
	}
	var declared []struct {
		Name string
		Body *rt.Function
	}
	_ = rt.FromValue(s.exports.Field("cases"), &declared) // `it` has made them
	for n, c := range declared {
		if ctx.Err() != nil || options.Pattern != nil && !options.Pattern.MatchString(c.Name) {
			continue
		}
		start := time.Now()
		s.Use(s.plan.New())
		s.rig.Lines = lines
		failure := s.runCase(n+1, rt.DefinedAt(c.Body.Value()))
		cases = append(cases, Case{c.Name, time.Since(start), failure})
		if options.Progress != nil {
			options.Progress()
		}
	}
	return cases
}

func (s *Session) runCase(number int, at rt.Site) string {
	var problems []string
	if _, err := s.call(s.exports.Field("run"), rt.Int(number)); err != nil {
		problems = append(problems, s.describe(err))
	}
	story := s.story()
	s.rig.Close()
	problems = append(problems, s.unexpectedErrors(at)...)
	if len(problems) == 0 {
		return ""
	}
	return strings.Join(append(problems, story...), "\n")
}

// testLine finds where a traceback or message is in a tests folder.
var testLine = regexp.MustCompile(`(?im)^\t?((?:[^\t\n:]*/)?tests/[^\n:]*\.lua:\d+):`)

func (s *Session) describe(err *rt.Error) string {
	message := regexp.MustCompile(`^\(testing\):\d+: `).ReplaceAllString(err.Error(), "")
	if places := testLine.FindAllStringSubmatch(err.Traceback, -1); places != nil {
		if !testLine.MatchString(message) {
			message = places[0][1] + ": " + message
		}
		for _, place := range places[1:] {
			message += "\ncalled from " + s.plan.PathOf(place[1])
		}
	}
	return s.plan.WithPath(message)
}

func (s *Session) unexpectedErrors(at rt.Site) (problems []string) {
	met := map[string]bool{}
	for _, entry := range s.rig.Recorder.Entries() {
		if entry.Level < zap.ErrorLevel {
			continue
		}
		expected := entry.Printed // Open77.log.error is no Lua error
		for _, text := range s.expectedErrors {
			if strings.Contains(entry.Message, text) {
				met[text], expected = true, true
			}
		}
		if !expected && len(problems) < 3 {
			problems = append(problems, strings.TrimSpace(s.plan.WithPath(fmt.Sprintf("%s: unexpected %s\n%s", at, entry, entry.Stack))))
		}
	}
	for _, text := range s.expectedErrors {
		if !met[text] {
			problems = append(problems, s.plan.WithPath(fmt.Sprintf("%s: no error with %q in it was logged", at, text)))
		}
	}
	return problems
}

func last[T any](items []T, count int) []T { return items[max(len(items)-count, 0):] }

// story gives what helps to see why a case failed: the joins, the log, and what the test printed.
func (s *Session) story() (lines []string) {
	for _, p := range last(s.rig.Players, playersShown) {
		if p.Gate == nil {
			lines = append(lines, fmt.Sprintf("%s was not admitted: %s", p.Name, cmp.Or(p.Gone, "the connection checks have not ended")))
			continue
		}
		lines = append(lines, fmt.Sprintf("timeline of %s, player %d (session %d):", p.Name, p.ID, p.Gate.Session))
		lines = append(lines, p.Timeline()...)
		if p.Life == nil {
			lines = append(lines, "  no body")
		}
		if p.Gone != "" {
			lines = append(lines, "  left: "+p.Gone)
		}
	}
	for n, entry := range last(s.rig.Recorder.Entries(), logsShown) {
		if n == 0 {
			lines = append(lines, "the end of the log:")
		}
		lines = append(lines, "  "+entry.String())
	}
	for _, line := range last(s.printed, logsShown) {
		lines = append(lines, "the test printed: "+line)
	}
	return lines
}
