package engine

import (
	"fmt"
	"slices"

	"github.com/readyroom/readyroom/internal/ready"
	rt "github.com/readyroom/readyroom/runtime"
)

// maxRunaways is how many of a resource's queued tasks in a row may use up
// their instructions before the resource itself is failed.
const maxRunaways = 20

// fifo is a first-in, first-out queue that reuses its storage.
type fifo[T any] struct {
	items []T
	head  int
}

func (q *fifo[T]) empty() bool { return q.head == len(q.items) }

func (q *fifo[T]) len() int { return len(q.items) - q.head }

func (q *fifo[T]) push(item T) {
	if len(q.items) == cap(q.items) && q.head > len(q.items)/2 {
		q.items, q.head = slices.Delete(q.items, 0, q.head), 0
	}
	q.items = append(q.items, item)
}

func (q *fifo[T]) pop() (item T) {
	item, q.items[q.head] = q.items[q.head], item
	q.head++
	if q.empty() {
		q.items, q.head = q.items[:0], 0
	}
	return item
}

// job is a task to resume or, with none, a step to run in its turn.
type job struct {
	task *Task
	step func()
}

// scheduler orders the work of one turn of the loop. Its queues are bounded by
// the limits on each resource's tasks.
type scheduler struct {
	queue    fifo[job]
	deferred fifo[func()]
	// openings are the gates that opened while resources were being changed.
	openings     []*ready.Gate
	startingMany bool
	closing      bool
	// runningTasks counts the tasks whose Lua is running: one, and those that wait for a call into it.
	runningTasks int
	cause        *Player // of the work in hand; see Origin
}

// setCause makes a player the cause of new tasks and log entries, and returns the cause that was in force.
// The usual form is `defer h.restoreCause(h.setCause(p))`.
func (h *Host) setCause(p *Player) (outer *Player) {
	outer = h.cause
	h.cause = p
	return outer
}

func (h *Host) restoreCause(outer *Player) { h.cause = outer }

// betweenTasks runs a step at once if no task is running, and otherwise defers it. Steps that add or remove
// players or resources go through it, so that any code on the loop may ask for them.
func (h *Host) betweenTasks(step func()) {
	if h.runningTasks > 0 {
		h.Defer(step)
	} else {
		step()
	}
}

// Enqueue runs step after the tasks that are queued now.
func (h *Host) Enqueue(step func()) { h.queue.push(job{step: step}) }

// Defer runs step later in this turn, when no task is running or queued and no
// resource is half changed. From there it may kick players and stop resources.
func (h *Host) Defer(step func()) { h.deferred.push(step) }

func (h *Host) settle() {
	h.runningTasks = 0 // A Go panic may have cut one short.
	for again := true; again; again = h.resumeIfDue() {
		for h.drain(); !h.deferred.empty(); h.drain() {
			h.deferred.pop()()
		}
	}
	h.Store.Commit()
}

func (h *Host) drain() {
	for !h.queue.empty() {
		switch next := h.queue.pop(); {
		case next.task == nil:
			next.step()
		case next.task.Instance.mustWait() && !next.task.isUrgent():
			next.task.Instance.addToBacklog(next.task)
		default:
			next.task.run()
		}
	}
}

// turnUsage is what a resource has had of the current turn. One that has had too
// much keeps its further tasks, in order, for the next tick, so that a resource
// that feeds itself work cannot keep the loop from everyone else.
type turnUsage struct {
	turn         uint64
	tasks        int
	instructions int
	backlog      fifo[*Task]
	catchUp      Timer
	runaways     int
	blocked      int // tasks that are in Block
}

func (i *Instance) hasUsedUpTurn() bool {
	if turn := i.Host.Loop.Turn(); i.usage.turn != turn {
		i.usage.turn, i.usage.tasks, i.usage.instructions = turn, 0, 0
	}
	limits := &i.Host.Config.Limits
	return i.usage.tasks >= 4*limits.Tasks || i.usage.instructions >= limits.Instructions
}

func (i *Instance) mayRun() bool { return !i.hasUsedUpTurn() && i.usage.blocked == 0 }

func (i *Instance) mustWait() bool { return !i.mayRun() || i.usage.catchUp.IsSet() }

func (i *Instance) addToBacklog(task *Task) {
	if task.done {
		return
	}
	i.usage.backlog.push(task)
	i.waitForNextTick()
}

// waitForNextTick keeps the resource's tasks waiting until the next tick.
func (i *Instance) waitForNextTick() {
	if !i.usage.catchUp.IsSet() && i.phase != closed {
		i.SetTimer(&i.usage.catchUp, 0, i.runBacklog)
	}
}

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

// requeueBacklog gives a resource that is stopping a fresh share, and its waiting tasks their turn.
func (i *Instance) requeueBacklog() {
	backlog := i.usage.backlog
	i.usage.catchUp.Clear()
	i.usage = turnUsage{blocked: i.usage.blocked}
	for !backlog.empty() {
		backlog.pop().Start()
	}
}

// noteBudgetStop deals with a task that was stopped for its budget.
func (i *Instance) noteBudgetStop(err *rt.Error) {
	i.usage.runaways++
	switch {
	case i.phase != running:
	case err.Stop == rt.OutOfMemory:
		i.fail(err)
	case i.usage.runaways >= maxRunaways:
		i.fail(fmt.Errorf("%d queued tasks in a row ran away; the last: %w", maxRunaways, err))
	default:
		i.waitForNextTick()
	}
}
