package engine

import (
	"time"

	"golang.org/x/time/rate"

	rt "github.com/readyroom/readyroom/runtime"
)

// A task that loops for ever stalls the server until its budget of instructions is gone. So after a function has
// run away freeRunaways times, its budget is divided by throttleDivisor, and it gets a full one once each
// runawayInterval.
const (
	freeRunaways    = 3
	runawayInterval = time.Minute
	throttleDivisor = 64
)

// runawayAllowances has, for each function that has run away, how many more full budgets it may use up.
type runawayAllowances map[rt.Site]*rate.Limiter

// budget returns the instructions that the task may run without waiting. The note, unless it is "", replaces the
// usual explanation in the error for running out of them.
func (task *Task) budget() (instructions int, note string) {
	i := task.Instance
	usual := i.Host.Config.Limits.Instructions
	switch {
	case task.script:
		// The scripts share one budget, but none of them gets less than a handler.
		note = "while loading; raise limits.loadInstructions, or move work into CreateThread"
		return max(i.loadBudget, usual), note
	case task.isThrottled():
		return usual / throttleDivisor, "without a Wait; it is cut for a while, since this function keeps running away"
	}
	return usual, ""
}

// isThrottled reports whether the task's function has run away too often to get a full budget.
func (task *Task) isThrottled() bool {
	i := task.Instance
	if len(i.runawayAllowances) == 0 {
		return false
	}
	allowance := i.runawayAllowances[task.Site()]
	return allowance != nil && allowance.TokensAt(i.Host.Now()) < 1
}

// noteRunaway takes one full budget from the allowance of the task's function.
func (task *Task) noteRunaway() {
	i := task.Instance
	site := task.Site()
	if i.runawayAllowances == nil {
		i.runawayAllowances = runawayAllowances{}
	}
	if i.runawayAllowances[site] == nil {
		i.runawayAllowances[site] = rate.NewLimiter(rate.Every(runawayInterval), freeRunaways)
	}
	i.runawayAllowances[site].AllowN(i.Host.Now(), 1)
}
