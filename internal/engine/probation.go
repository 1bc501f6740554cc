package engine

import (
	"time"

	"golang.org/x/time/rate"

	rt "github.com/readyroom/readyroom/runtime"
)

// A runaway holds up everyone until its budget is gone. So a function may use up a whole
// one freeRunaways times and then once each runawayInterval, and in between has a small part of it.
const (
	freeRunaways     = 3
	runawayInterval  = time.Minute
	probationDivisor = 64
)

// probation has, for each function that has run away, how often it may again.
type probation map[rt.Site]*rate.Limiter

// budget gives the instructions that the task may run without waiting, and the words for
// running out of them if those are not the usual ones.
func (task *Task) budget() (instructions int, note string) {
	i := task.Instance
	usual := i.Host.Config.Limits.Instructions
	switch {
	case task.script:
		// The scripts share one budget, but none of them gets less than a handler.
		return max(i.loadBudget, usual), "while loading; raise limits.loadInstructions, or move work into CreateThread"
	case task.onProbation():
		return usual / probationDivisor, "without a Wait; it is cut for a while, since this function keeps running away"
	}
	return usual, ""
}

func (task *Task) onProbation() bool {
	i := task.Instance
	if len(i.probation) == 0 {
		return false
	}
	allowance := i.probation[task.Site()]
	return allowance != nil && allowance.TokensAt(i.Host.Now()) < 1
}

func (task *Task) noteRunaway() {
	i, site := task.Instance, task.Site()
	if i.probation == nil {
		i.probation = probation{}
	}
	if i.probation[site] == nil {
		i.probation[site] = rate.NewLimiter(rate.Every(runawayInterval), freeRunaways)
	}
	i.probation[site].AllowN(i.Host.Now(), 1)
}
