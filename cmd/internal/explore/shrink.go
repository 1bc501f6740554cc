package explore

import (
	"slices"
	"time"
)

// finding is a fault with steps that lead to it.
type finding struct {
	fault
	seed  uint64
	steps []step
	// madeUp has the rows that queries were given on the way.
	madeUp []madeUpAnswer
}

// replay plays other steps with a finding's seed. If they meet the same fault, it returns the new finding and true.
// Otherwise it returns the old finding and false.
func (e *explorer) replay(f finding, steps []step) (finding, bool) {
	p, work := e.run(f.seed, steps, playOptions{})
	e.shrinking += work
	at := slices.IndexFunc(p.faults, func(other fault) bool { return other.key() == f.key() })
	if at < 0 {
		return f, false
	}
	return p.findingOf(p.faults[at], f.seed), true
}

// findingOf returns a fault with the steps up to it. A wait during which the fault came is cut off there.
func (p *play) findingOf(f fault, seed uint64) finding {
	steps := slices.Clone(p.played[:f.step])
	var elapsed time.Duration
	for n, s := range steps {
		if s.action == wait {
			untilFault := (f.at - elapsed + time.Millisecond - 1).Truncate(time.Millisecond) // rounded up
			steps[n].length = min(s.length, untilFault)
			elapsed += s.length
		}
	}
	return finding{fault: f, seed: seed, steps: steps, madeUp: p.madeUp}
}

// longWait outlasts the longest hold.
const longWait = 601 * time.Second

// shrink returns the simplest finding that it can reach with the same fault. It leaves out steps, one or two at
// a time, until none can go, and then tidies what is left.
func (e *explorer) shrink(f finding) finding {
	s := shrinker{explorer: e, best: f, budget: e.shrinking + shrinkWork}
	for shrunk := true; shrunk; {
		shrunk = s.dropSingles() || s.dropPair()
	}

	f = e.shortenLastWait(s.best)
	f = e.recast(f)
	return e.plainIdentifiers(f)
}

// shrinker is a search for a shorter way to one fault.
type shrinker struct {
	*explorer
	best finding
	// budget is the value of explorer.shrinking at which the search gives up.
	budget int64
}

// dropSingles tries to leave out each step, the last first, and reports whether the story got shorter.
func (s *shrinker) dropSingles() (shrunk bool) {
	shrunk = s.tryWithout() // Merging adjacent waits may be enough.
	for n := len(s.best.steps) - 1; n >= 0; n-- {
		if n < len(s.best.steps) && s.tryWithout(n) {
			shrunk = true
		}
	}
	return shrunk
}

// dropPair leaves out the first two steps that can only go together, and reports whether there were such steps.
func (s *shrinker) dropPair() bool {
	for first := range s.best.steps {
		for second := first + 1; second < len(s.best.steps); second++ {
			if s.tryWithout(first, second) {
				return true
			}
		}
	}
	return false
}

// tryWithout replays the story without the steps at some indexes, and keeps the outcome if it is shorter.
func (s *shrinker) tryWithout(indexes ...int) bool {
	if s.shrinking > s.budget {
		return false
	}
	var steps []step
	var waited time.Duration
	for n, each := range s.best.steps {
		if !slices.Contains(indexes, n) {
			steps = append(steps, each)
		}
		if each.action == wait {
			waited += each.length
		}
	}
	// Leaving out a step may only put the fault off, so the story gets its waits again at the end.
	steps = append(steps, step{action: wait, length: min(waited, longWait)})

	found, met := s.replay(s.best, joinWaits(steps))
	if !met || len(found.steps) >= len(s.best.steps) {
		return false
	}
	s.best = found
	return true
}

// recast names the people in the order in which they appear, unless it matters who they are.
func (e *explorer) recast(f finding) finding {
	if f.kind == runaway { // Such a fault is slow to meet again.
		return f
	}
	var cast []person
	steps := slices.Clone(f.steps)
	for n, s := range steps {
		if s.who != (person{}) {
			if !slices.Contains(cast, s.who) {
				cast = append(cast, s.who)
			}
			steps[n].who = e.people[slices.Index(cast, s.who)].withKind(s.who.kind)
		}
	}
	f, _ = e.replay(f, steps)
	return f
}

// plainIdentifiers changes everyone's identifier to the default, unless the fault needs theirs.
func (e *explorer) plainIdentifiers(f finding) finding {
	steps := slices.Clone(f.steps)
	for n, s := range steps {
		if s.who != (person{}) {
			steps[n].who = s.who.withKind(plainID)
		}
	}
	f, _ = e.replay(f, steps)
	return f
}

// calmPause is long enough for whatever a step has started to end.
const calmPause = 30 * time.Second

// isAboutTiming reports a fault that goes away when answers are prompt and each step has time to take effect.
func (e *explorer) isAboutTiming(f finding) bool {
	var steps []step
	for _, s := range f.steps {
		if s.action != slow {
			steps = append(steps, s, step{action: wait, length: calmPause})
		}
	}
	_, met := e.replay(f, steps)
	return !met
}

// shortenLastWait finds the shortest last wait after which an invariant fails. Invariants are checked only between
// steps, so a play may notice one long after it broke.
func (e *explorer) shortenLastWait(f finding) finding {
	last := len(f.steps) - 1
	if f.kind != invariant || last < 0 || f.steps[last].action != wait {
		return f
	}
	for _, length := range waits {
		length *= time.Millisecond
		if length >= f.steps[last].length {
			break
		}
		if found, met := e.replay(f, append(f.steps[:last:last], step{action: wait, length: length})); met {
			return found
		}
	}
	return f
}

// joinWaits merges adjacent waits, and drops those of no length.
func joinWaits(steps []step) (joined []step) {
	for _, s := range steps {
		last := len(joined) - 1
		followsWait := last >= 0 && joined[last].action == wait
		if s.action == wait && followsWait {
			joined[last].length += s.length
		} else if s.action != wait || s.length > 0 {
			joined = append(joined, s)
		}
	}
	return joined
}

// blamedGuess returns the input whose made-up arguments cause a finding's error, or nil if none does.
// A chat command is never blamed, since a real player can type anything.
func (e *explorer) blamedGuess(f finding) *input {
	for n, s := range f.steps {
		if s.input != nil && s.input.command == "" && e.dependsOnArguments(f, n) {
			return s.input
		}
	}
	return nil
}

// dependsOnArguments replays a finding with every shape of arguments in one of its steps. The arguments, and not
// the timing, cause the error if another shape fails differently at the same line, or if only their absence fails.
func (e *explorer) dependsOnArguments(f finding, index int) bool {
	guessed := f.steps[index]
	failures := 0
	for shape := range shapeCount {
		steps := slices.Clone(f.steps)
		steps[index] = guessed.withShape(shape)
		p, _ := e.run(f.seed, steps, playOptions{})
		for _, other := range p.faults {
			if other.kind != uncaught || other.site != f.site {
				continue
			}
			if other.key() != f.key() {
				return true
			}
			failures++
		}
	}
	return failures == 1 && len(guessed.args) == 0
}
