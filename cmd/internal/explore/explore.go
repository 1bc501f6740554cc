// Package explore plays made-up schedules of joins on the real host, and tells
// the shortest story that it can of each fault.
package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/readyroom/readyroom/cmd/internal/luatest"
	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/internal/wire"
)

const (
	// A default run ends with whichever of these comes first.
	defaultSchedules = 5000
	defaultWork      = 2_200_000_000
	// shrinkWork is what one story may take.
	shrinkWork = 600_000_000
	// One schedule in deepEvery may take deepWork before its waits are cut short, and the others usualWork.
	usualWork, deepWork, deepEvery = 500_000, 8_000_000, 16

	maxBatch = 256
	// triesEach is how many meetings with one fault are shrunk, for the shortest story.
	triesEach = 3
	maxFaults = 40
)

// Options say which schedules to play.
type Options struct {
	// Seed is that of the first schedule. The others count up from it.
	Seed uint64
	// Schedules is how many; 0 is as many as take a few seconds.
	Schedules int
	// Progress, if set, hears how many have been played.
	Progress func(played int)
}

// Result is the outcome of a run. It depends on nothing but the folder and the options.
type Result struct {
	Schedules int
	Findings  []Finding
	// Notes say what could not be judged.
	Notes []string
	// Unreached names the handlers, and the calls that hold, release or place, that no schedule ran.
	Unreached []string
}

type explorer struct {
	plan  *rig.Plan
	files []luatest.File
	survey

	shrinking int64 // the work spent on it
	tries     map[string]int
	findings  []finding
	notes     []string
	released  map[string]bool
	botched   map[string]fault
}

// Run explores a folder.
func Run(ctx context.Context, plan *rig.Plan, options Options) (result Result, err error) {
	e := &explorer{plan: plan, tries: map[string]int{}, released: map[string]bool{}, botched: map[string]fault{}}
	e.files, err = luatest.Find(plan, luatest.IsExploreFile)
	if err == nil {
		err = e.takeSurvey()
	}
	if err != nil {
		return result, err
	}
	limit, work := cmp.Or(options.Schedules, defaultSchedules), int64(0)
	for result.Schedules < limit && ctx.Err() == nil && (options.Schedules > 0 || work+e.shrinking/2 < defaultWork) {
		// Batches grow as long as schedules are cheap, so that the budget is never far overshot.
		size := min(limit-result.Schedules, maxBatch, max(2, result.Schedules/2), 2+int(defaultWork/10*int64(result.Schedules)/(work+1)))
		work += e.playBatch(options.Seed+uint64(result.Schedules), size)
		result.Schedules += size
		if options.Progress != nil {
			options.Progress(result.Schedules)
		}
	}
	if len(e.resources) == 0 && len(e.findings) == 0 {
		return result, errors.New("no resource runs in " + plan.Dir)
	}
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

func (e *explorer) playBatch(first uint64, size int) (total int64) {
	plays, works := make([]*play, size), make([]int64, size)
	var group errgroup.Group
	workers := min(runtime.GOMAXPROCS(0), size)
	for worker := range workers {
		group.Go(func() error {
			for n := worker; n < size; n += workers {
				seed, patience := first+uint64(n), int64(usualWork)
				if seed*0x9E3779B97F4A7C15>>32%deepEvery == 0 {
					patience = deepWork
				}
				plays[n], works[n] = e.run(seed, e.schedule(seed), playOptions{patience: patience, traced: true})
				plays[n].Rig, plays[n].online, plays[n].session = nil, nil, nil // a batch keeps only what was found
			}
			return nil
		})
	}
	_ = group.Wait() // none fails
	for n, p := range plays {
		total += works[n]
		e.takeIn(p, first+uint64(n))
	}
	return total
}

func (e *explorer) takeIn(p *play, seed uint64) {
	e.landmarks.takeIn(p.reached)
	for _, r := range p.releases {
		e.released[r.resource] = true
	}
	for resource, f := range p.botched {
		e.botched[resource] = cmp.Or(e.botched[resource], f)
	}
	for _, resource := range p.letThrough {
		e.note("saving %s lets through the players whom it holds; at load, call Open77.ready.hold for those "+
			"of GetPlayers() who still need it", resource)
	}
	for _, f := range p.faults {
		e.takeInFault(p, f, seed)
	}
}

// takeInFault shrinks a meeting with a fault, and keeps it if it is the shortest so far.
func (e *explorer) takeInFault(p *play, f fault, seed uint64) {
	known := slices.IndexFunc(e.findings, func(other finding) bool {
		return other.kind == f.kind && other.site == f.site
	})
	isShort := known >= 0 && (len(e.findings[known].steps) <= 5 || f.kind == runaway)
	// Meetings that may come of a made-up row have their own tries, so that they use up none of the others'.
	key := fmt.Sprint(f.key(), f.doubtful)
	if isShort || e.tries[key] >= triesEach || len(e.tries) >= maxFaults {
		return
	}
	e.tries[key]++
	found := e.shrink(p.findingOf(f, seed))
	if e.noteGuess(found) {
		e.tries[key] = triesEach
	} else if known < 0 {
		e.findings = append(e.findings, found)
	} else if len(found.steps) < len(e.findings[known].steps) {
		e.findings[known] = found
	}
}

// noteGuess makes a note of a fault that only comes of something made up, and reports whether it is one.
func (e *explorer) noteGuess(f finding) bool {
	site := e.plan.PathOf(f.site)
	if f.kind == uncaught {
		if in := e.blamedGuess(f); in != nil {
			e.note("%s fails on made-up arguments at %s; say what clients send with explore.send in tests/explore.lua",
				cmp.Or(in.event, "a callback's answer"), site)
			return true
		}
	}
	if f.doubtful && !e.isAboutTiming(f) {
		e.note("%s fails after a made-up row; give real ones with server.sql in tests/explore.lua", site)
		return true
	}
	return false
}

func (e *explorer) note(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !slices.Contains(e.notes, line) {
		e.notes = append(e.notes, line)
	}
}

// judgeParticipants reports those that no schedule saw release, unless they may
// only be waiting for an answer that nobody has described.
func (e *explorer) judgeParticipants(seed uint64) {
	who := e.people[0]
	steps := []step{{action: join, who: who}, {action: send, who: who, text: wire.GameplayReady}}
	for _, one := range e.sends[:min(len(e.sends), 5)] {
		one.who = who
		steps = append(steps, one)
	}
	for _, resource := range e.participants {
		if e.released[resource] {
			continue
		}
		p, _ := e.run(seed, append(slices.Clip(steps), step{action: wait, length: longWait}), playOptions{traced: true})
		e.takeIn(p, seed)
		if e.released[resource] || p.Players[0].Gate == nil {
			continue
		}
		f, sure := e.whyNeverReleased(resource)
		if !sure {
			e.note("%s never released a player, and may be waiting for an answer; describe that in tests/explore.lua", resource)
			continue
		}
		f.victim, f.message = who.name, strings.TrimSuffix(fmt.Sprintf("%s still holds %s, and no schedule saw it release anyone; %s", resource, who.name, f.message), "; ")
		look := step{action: wait, length: firstLook(p, resource)}
		story, _ := e.run(seed, append(slices.Clip(steps), look), playOptions{})
		e.findings = append(e.findings, finding{fault: f, seed: seed, steps: story.played})
	}
}

// firstLook gives a time by which a release was to be expected, and at which the hold still stood.
func firstLook(p *play, resource string) time.Duration {
	look := 10 * time.Second
	for _, hold := range p.Players[0].Gate.History {
		if hold.Resource == resource {
			look = min(look, (hold.Until - time.Millisecond).Truncate(time.Millisecond))
		}
	}
	return max(look, 0)
}

func (e *explorer) whyNeverReleased(resource string) (f fault, sure bool) {
	b := e.plan.Catalog.Bundles[resource]
	f = fault{kind: neverReleases, resource: resource, site: resource + "/open77.lua:1"}
	for _, script := range slices.Backward(b.Scripts) {
		if before, _, found := strings.Cut(b.File(script).Source, ".participate"); found {
			f.site = fmt.Sprint(b.File(script).Name, ":", 1+strings.Count(before, "\n"))
		}
	}
	if traps := e.landmarks.api.StringIDs(b); len(traps) > 0 {
		f.site, f.message = fmt.Sprint(traps[0].File, ":", traps[0].Line), traps[0].Message
		return f, true
	}
	if botched, found := e.botched[resource]; found {
		return botched, true
	}
	f.fix = fixRelease
	return f, !e.unsure[resource] || !mentions(b, ".release")
}
