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
	// madeUp has the rows that the database gave on the way.
	madeUp []madeUpAnswer
}

// replay gives the same fault, with the steps up to it, if these steps meet it.
func (e *explorer) replay(f finding, steps []step) (finding, bool) {
	p, work := e.run(f.seed, steps, playOptions{})
	e.shrinking += work
	at := slices.IndexFunc(p.faults, func(other fault) bool { return other.key() == f.key() })
	if at < 0 {
		return f, false
	}
	return p.findingOf(p.faults[at], f.seed), true
}

// findingOf cuts the steps off where a fault came, in the middle of a wait too.
func (p *play) findingOf(f fault, seed uint64) finding {
	steps, elapsed := slices.Clone(p.played[:f.step]), time.Duration(0)
	for n, s := range steps {
		if s.action == wait {
			steps[n].length = min(s.length, (f.at - elapsed + time.Millisecond - 1).Truncate(time.Millisecond))
			elapsed += s.length
		}
	}
	return finding{f, seed, steps, p.madeUp}
}

// longWait is added to a story while it shrinks, since leaving out a step may only put the fault off.
const longWait = 601 * time.Second

// shrink leaves out steps, one or two at a time, until none can go.
func (e *explorer) shrink(f finding) finding {
	budget := e.shrinking + shrinkWork
	try := func(steps []step) bool {
		if e.shrinking > budget {
			return false
		}
		total := time.Duration(0)
		for _, s := range f.steps {
			if s.action == wait {
				total += s.length
			}
		}
		found, met := e.replay(f, joinWaits(append(steps, step{action: wait, length: min(total, longWait)})))
		met = met && len(found.steps) < len(f.steps)
		if met {
			f = found
		}
		return met
	}
	without := func(places ...int) (steps []step) {
		for n, s := range f.steps {
			if !slices.Contains(places, n) {
				steps = append(steps, s)
			}
		}
		return steps
	}
	for shrunk := true; shrunk; {
		shrunk = try(without())
		for n := len(f.steps) - 1; n >= 0; n-- {
			shrunk = n < len(f.steps) && try(without(n)) || shrunk
		}
		for n := 0; n < len(f.steps) && !shrunk; n++ {
			for m := n + 1; m < len(f.steps) && !shrunk; m++ {
				shrunk = try(without(n, m))
			}
		}
	}
	return e.plainIdentifiers(e.recast(e.shortenLastWait(f)))
}

// recast names the people in the order in which they appear, unless it matters who they are.
func (e *explorer) recast(f finding) finding {
	if f.kind == runaway { // which is slow to meet again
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

// plainIdentifiers gives everyone the default identifier, unless the fault needs theirs.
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

// calmPause is long enough for what a step set going to end.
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

// shortenLastWait is for invariants, which are checked only between steps, and so long after they broke.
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

func joinWaits(steps []step) (joined []step) {
	for _, s := range steps {
		if last := len(joined) - 1; s.action == wait && last >= 0 && joined[last].action == wait {
			joined[last].length += s.length
		} else if s.action != wait || s.length > 0 {
			joined = append(joined, s)
		}
	}
	return joined
}

// blamedGuess gives the input whose made-up arguments, and not the timing, are what an error is about.
// Then arguments of another type fail differently, or only their absence fails.
func (e *explorer) blamedGuess(f finding) *input {
	for n, s := range f.steps {
		if s.input == nil || s.input.command != "" {
			continue
		}
		failing := 0
		for shape := range shapes {
			steps := slices.Clone(f.steps)
			steps[n] = s.withGuess(shape)
			p, _ := e.run(f.seed, steps, playOptions{})
			for _, other := range p.faults {
				if other.kind == uncaught && other.site == f.site {
					failing++
					if other.key() != f.key() {
						return s.input
					}
				}
			}
		}
		if failing == 1 && len(s.args) == 0 {
			return s.input
		}
	}
	return nil
}
