package engine

import (
	"fmt"

	rt "github.com/readyroom/readyroom/runtime"
)

// maxRunaways is how many of a resource's queued tasks in a row may use up
// their instructions before the resource itself is failed.
const maxRunaways = 20

// turnUsage is how much of the current turn a generation has used. Once that is too much, its further tasks wait
// in order for the next tick, so that a resource that feeds itself work cannot keep the loop from everyone else.
type turnUsage struct {
	// turn is the loop's turn in which the tasks and instructions were counted.
	turn         uint64
	tasks        int
	instructions int
	// backlog has the tasks that wait, and catchUp is the timer that runs them.
	backlog fifo[*Task]
	catchUp Timer
	// runaways counts the tasks that have used up their budget since the backlog was last emptied.
	runaways int
	// blocked counts the tasks that are in Block.
	blocked int
}

// hasUsedUpTurn reports whether the generation has run as much as it may in this turn.
func (i *Instance) hasUsedUpTurn() bool {
	usage := &i.usage
	if turn := i.Host.Loop.Turn(); usage.turn != turn {
		usage.turn = turn
		usage.tasks = 0
		usage.instructions = 0
	}
	const timesTheTaskLimit = 4
	limits := &i.Host.Config.Limits
	return usage.tasks >= timesTheTaskLimit*limits.Tasks || usage.instructions >= limits.Instructions
}

// mayRun reports whether the generation may run another task in this turn.
func (i *Instance) mayRun() bool { return !i.hasUsedUpTurn() && i.usage.blocked == 0 }

// mustWait reports whether a queued task must join the backlog, which it may not overtake.
func (i *Instance) mustWait() bool { return !i.mayRun() || i.usage.catchUp.IsSet() }

func (i *Instance) addToBacklog(task *Task) {
	if task.done {
		return
	}
	i.usage.backlog.push(task)
	i.waitForNextTick()
}

// waitForNextTick keeps the generation's tasks in its backlog until the next tick.
func (i *Instance) waitForNextTick() {
	if !i.usage.catchUp.IsSet() && i.phase != closed {
		i.SetTimer(&i.usage.catchUp, 0, i.runBacklog)
	}
}

// runBacklog runs as much of the backlog as fits in this turn, and leaves the rest for the next tick.
func (i *Instance) runBacklog() {
	backlog := &i.usage.backlog
	for !backlog.empty() && i.mayRun() {
		backlog.pop().run()
	}
	if i.usage.blocked > 0 {
		i.requeueUrgent()
	}
	if backlog.empty() {
		i.usage.runaways = 0
	} else {
		i.waitForNextTick()
	}
}

// requeueUrgent takes from the backlog the tasks that have become urgent since they joined it.
func (i *Instance) requeueUrgent() {
	backlog := &i.usage.backlog
	for range backlog.len() {
		if task := backlog.pop(); task.isUrgent() {
			task.Start()
		} else {
			backlog.push(task)
		}
	}
}

// requeueBacklog forgets what a stopping generation has used of this turn, and queues the tasks of its backlog.
func (i *Instance) requeueBacklog() {
	backlog := i.usage.backlog
	i.usage.catchUp.Clear()
	i.usage = turnUsage{blocked: i.usage.blocked}
	for !backlog.empty() {
		backlog.pop().Start()
	}
}

// noteBudgetStop deals with a task that was stopped for its instructions or its memory. The resource fails, or
// else its other tasks wait for the next tick.
func (i *Instance) noteBudgetStop(err *rt.Error) {
	i.usage.runaways++
	switch {
	case i.phase != running:
		// It is not committed yet, or is on its way out already.
	case err.Stop == rt.OutOfMemory:
		i.fail(err)
	case i.usage.runaways >= maxRunaways:
		i.fail(fmt.Errorf("%d queued tasks in a row ran away; the last: %w", maxRunaways, err))
	default:
		i.waitForNextTick()
	}
}
