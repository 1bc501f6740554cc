package host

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

// cutBudget gives the instructions of a task that is on probation, and otherwise 0.
func (task *Task) cutBudget() int {
	i := task.Instance
	if len(i.probation) == 0 {
		return 0
	}
	if allowance := i.probation[task.Site()]; allowance == nil || allowance.TokensAt(i.Host.Now()) >= 1 {
		return 0
	}
	return i.Host.Config.Limits.Instructions / probationDivisor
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
