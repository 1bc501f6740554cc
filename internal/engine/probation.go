package engine

import (
	"time"

	"golang.org/x/time/rate"

	rt "github.com/readyroom/readyroom/runtime"
)

// A runaway holds up everyone until its budget is gone. So a function may use up a whole
// one freeRunaways times and then once each runawayInterval, and in between has a small part of it.
const (
	freeRunaways    = 3
	runawayInterval = time.Minute
	throttleDivisor = 64
)

// runawayAllowances has, for each function that has run away, how often it may again.
type runawayAllowances map[rt.Site]*rate.Limiter

// budget gives the instructions that the task may run without waiting, and the words for
// running out of them if those are not the usual ones.
func (task *Task) budget() (instructions int, note string) {
	i := task.Instance
	usual := i.Host.Config.Limits.Instructions
	switch {
	case task.script:
		// The scripts share one budget, but none of them gets less than a handler.
		return max(i.loadBudget, usual), "while loading; raise limits.loadInstructions, or move work into CreateThread"
	case task.isThrottled():
		return usual / throttleDivisor, "without a Wait; it is cut for a while, since this function keeps running away"
	}
	return usual, ""
}

func (task *Task) isThrottled() bool {
	i := task.Instance
	if len(i.runawayAllowances) == 0 {
		return false
	}
	allowance := i.runawayAllowances[task.Site()]
	return allowance != nil && allowance.TokensAt(i.Host.Now()) < 1
}

func (task *Task) noteRunaway() {
	i, site := task.Instance, task.Site()
	if i.runawayAllowances == nil {
		i.runawayAllowances = runawayAllowances{}
	}
	if i.runawayAllowances[site] == nil {
		i.runawayAllowances[site] = rate.NewLimiter(rate.Every(runawayInterval), freeRunaways)
	}
	i.runawayAllowances[site].AllowN(i.Host.Now(), 1)
}
