// Package explore plays made-up schedules of joins on the real host, and tells the shortest story that it can of
// each fault.
//
// A run first takes a survey of what the resources respond to (survey.go). Each seed then becomes a schedule of
// steps (schedule.go), which is played on a fresh host (play.go) while hooks watch for faults (fault.go). The steps
// that led to a fault are shrunk (shrink.go), and become a story and a test (report.go). At the end the run names
// the participants that never released (participants.go) and the code that it never reached (landmarks.go).
package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/readyroom/readyroom/cmd/internal/luatest"
	"github.com/readyroom/readyroom/cmd/internal/rig"
)

// Amounts of work are in the units of play.work.
const (
	// A default run ends after defaultSchedules or defaultWork, whichever comes first.
	defaultSchedules = 5000
	defaultWork      = 2_200_000_000
	// shrinkWork is the work that shrinking one story may take.
	shrinkWork = 600_000_000

	// A schedule's waits are cut short once it has taken usualWork. One schedule in deepEvery may take deepWork.
	usualWork = 500_000
	deepWork  = 8_000_000
	deepEvery = 16

	// maxBatch limits the schedules that are played side by side before their faults are looked at.
	maxBatch = 256
	// triesEach is how many occurrences of one fault are shrunk, in search of its shortest story.
	triesEach = 3
	// shortStory is a number of steps at which that search stops early.
	shortStory = 5
	// maxFaults limits the different faults that a run shrinks.
	maxFaults = 40
)

// Options say which schedules to play.
type Options struct {
	// Seed is the seed of the first schedule. The other seeds count up from it.
	Seed uint64
	// Schedules is how many to play. With 0, a run plays as many as take a few seconds.
	Schedules int
	// Progress, if set, is called after each batch with the number of schedules played so far.
	Progress func(played int)
}

// Result is the outcome of a run. It depends on nothing but the folder and the options.
type Result struct {
	// Schedules is how many were played.
	Schedules int
	Findings  []Finding
	// Notes say what could not be judged.
	Notes []string
	// Unreached names the handlers, and the calls that hold, release or place, that no schedule ran.
	Unreached []string
}

// explorer is the state of one run. The plays of a batch only read it.
type explorer struct {
	plan *rig.Plan
	// files are the tests/explore.lua of the server and its resources.
	files []luatest.File
	survey

	// shrinking is the work that replays have taken.
	shrinking int64
	// tries counts how often each fault has been shrunk.
	tries    map[string]int
	findings []finding
	notes    []string
	// released has the resources that have released a player in some schedule.
	released map[string]bool
	// failedReleases has, by resource, the first release that was refused and left its player held.
	failedReleases map[string]fault
}

// Run explores a folder. If ctx ends first, it returns what it has found so far with the context's error.
func Run(ctx context.Context, plan *rig.Plan, options Options) (result Result, err error) {
	e := &explorer{
		plan:           plan,
		tries:          map[string]int{},
		released:       map[string]bool{},
		failedReleases: map[string]fault{},
	}
	e.files, err = luatest.Find(plan, luatest.IsExploreFile)
	if err != nil {
		return result, err
	}
	if err := e.takeSurvey(); err != nil {
		return result, err
	}

	result.Schedules = e.playAll(ctx, options)
	if len(e.resources) == 0 && len(e.findings) == 0 {
		return result, errors.New("no resource runs in " + plan.Dir)
	}

	// A replay, or a run that was interrupted, proves nothing by what it did not see.
	if options.Schedules != 1 && ctx.Err() == nil {
		e.judgeParticipants(options.Seed)
		result.Unreached = e.landmarks.unreached(plan)
	}
	for _, f := range e.findings {
		result.Findings = append(result.Findings, e.present(f))
	}
	result.Notes = e.notes
	return result, ctx.Err()
}

// playAll plays batches of schedules until the options' limit is reached, and returns how many it played.
func (e *explorer) playAll(ctx context.Context, options Options) (played int) {
	limit := cmp.Or(options.Schedules, defaultSchedules)
	var work int64
	for played < limit && ctx.Err() == nil {
		isOverBudget := work+e.shrinking/2 >= defaultWork
		if options.Schedules == 0 && isOverBudget {
			break
		}

		size := min(limit-played, batchSize(played, work))
		work += e.playBatch(options.Seed+uint64(played), size)
		played += size
		if options.Progress != nil {
			options.Progress(played)
		}
	}
	return played
}

// batchSize returns the size of the next batch, after some schedules have taken some work. Batches grow with the
// run, but each should take no more than a tenth of the default budget, so that the budget is never far overshot.
func batchSize(played int, work int64) int {
	const smallest = 2
	affordable := int(defaultWork / 10 * int64(played) / (work + 1))
	return min(maxBatch, max(smallest, played/2), smallest+affordable)
}

// playBatch plays the schedules of consecutive seeds on all cores, and returns the work that they took. It collects
// their outcomes in the order of the seeds, so the number of cores changes nothing.
func (e *explorer) playBatch(first uint64, size int) (total int64) {
	plays := make([]*play, size)
	works := make([]int64, size)
	workers := min(runtime.GOMAXPROCS(0), size)

	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for n := worker; n < size; n += workers {
				seed := first + uint64(n)
				plays[n], works[n] = e.run(seed, e.schedule(seed), playOptions{maxWork: workFor(seed), traced: true})
				plays[n].dropHost()
			}
		})
	}
	group.Wait()

	for n, p := range plays {
		total += works[n]
		e.collect(p, first+uint64(n))
	}
	return total
}

// workFor returns the work that a seed's schedule may take before its waits are cut short.
func workFor(seed uint64) int64 {
	const goldenRatio = 0x9E3779B97F4A7C15 // Multiplying by it scatters consecutive seeds.
	hash := seed * goldenRatio >> 32
	if hash%deepEvery == 0 {
		return deepWork
	}
	return usualWork
}

// collect adds what a traced play saw to the run.
func (e *explorer) collect(p *play, seed uint64) {
	e.landmarks.collect(p.reached)
	for _, r := range p.releases {
		e.released[r.resource] = true
	}
	for resource, f := range p.failedReleases {
		e.failedReleases[resource] = cmp.Or(e.failedReleases[resource], f)
	}
	for _, resource := range p.letThrough {
		e.note("saving %s lets through the players whom it holds; at load, call Open77.ready.hold for those "+
			"of GetPlayers() who still need it", resource)
	}
	for _, f := range p.faults {
		e.collectFault(p, f, seed)
	}
}

// collectFault shrinks one occurrence of a fault, and keeps its story if that is the shortest so far.
func (e *explorer) collectFault(p *play, f fault, seed uint64) {
	known := slices.IndexFunc(e.findings, func(other finding) bool {
		return other.kind == f.kind && other.site == f.site
	})
	isSettled := known >= 0 && (len(e.findings[known].steps) <= shortStory || f.kind == runaway)
	// Occurrences after a made-up row have their own tries, so that they use up none of the others'.
	key := fmt.Sprint(f.key(), f.afterMadeUpRow)
	if isSettled || e.tries[key] >= triesEach || len(e.tries) >= maxFaults {
		return
	}

	e.tries[key]++
	found := e.shrink(p.findingOf(f, seed))
	switch {
	case e.noteGuess(found):
		e.tries[key] = triesEach
	case known < 0:
		e.findings = append(e.findings, found)
	case len(found.steps) < len(e.findings[known].steps):
		e.findings[known] = found
	}
}

// noteGuess reports whether a fault is caused only by made-up arguments or rows. If so, it adds a note instead.
func (e *explorer) noteGuess(f finding) bool {
	site := e.plan.PathOf(f.site)
	if f.kind == uncaught {
		if in := e.blamedGuess(f); in != nil {
			e.note("%s fails on made-up arguments at %s; say what clients send with explore.send in tests/explore.lua",
				cmp.Or(in.event, "a callback's answer"), site)
			return true
		}
	}
	if f.afterMadeUpRow && !e.isAboutTiming(f) {
		e.note("%s fails after a made-up row; give real ones with server.sql in tests/explore.lua", site)
		return true
	}
	return false
}

// note adds a note to the result, unless the same note is there.
func (e *explorer) note(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if !slices.Contains(e.notes, line) {
		e.notes = append(e.notes, line)
	}
}
