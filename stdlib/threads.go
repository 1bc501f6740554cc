package stdlib

import (
	"fmt"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxDelayMs      = 86_400_000
	maxTickFailures = 5

	errNoTaskSlot = rt.Reason("task_limit_or_stopping")
)

func defineThreads(a API) {
	a.Define(createThread, "CreateThread", "Citizen.CreateThread")
	a.Define(wait, "Wait", "Citizen.Wait")
	a.Define(setTimeout, "SetTimeout", "Citizen.SetTimeout")
	a.Define(clearTimeout, "ClearTimeout", "Citizen.ClearTimeout")
	a.Define(setTick, "SetTick", "Citizen.SetTick")
	a.Define(clearTick, "ClearTick", "Citizen.ClearTick")
}

// schedule is a resource's threads, timeouts and ticks that have not ended. They share one series of ids.
type schedule struct {
	lastID  int
	timers  map[int]*scriptTimer
	threads map[int]*engine.Task
}

func nextTaskID(i *engine.Instance) int {
	s := engine.Local[schedule](i)
	s.lastID++
	return s.lastID
}

type scriptTimer struct {
	engine.Timer
	fn      rt.Ref
	isTick  bool
	cleared bool
}

func createThread(t *rt.Thread, i *engine.Instance, fn *rt.Function) int {
	i.CheckTaskQuota(t)
	return startThread(i.NewTask(engine.Origin{Kind: "thread", Reply: engine.TaskOf(t).Reply}, fn.Value()))
}

// startThread queues a task, and gives the id by which ClearTimeout drops it.
func startThread(task *engine.Task) int {
	s := engine.Local[schedule](task.Instance)
	id := nextTaskID(task.Instance)
	put(&s.threads, id, task)
	task.Done = func([]rt.Value, error) { delete(s.threads, id) }
	task.Start()
	return id
}

func delayOf(t *rt.Thread, ms float64) time.Duration {
	if !(ms >= 0 && ms <= maxDelayMs) {
		t.Raise("invalid wait: %v is not from 0 to %d ms", ms, maxDelayMs)
	}
	return milliseconds(ms)
}

func wait(t *rt.Thread) int {
	ms := 0.0
	if !rt.IsNil(t.Arg(1)) {
		ms = t.FloatArg(1)
	}
	engine.TaskOf(t).Sleep(t, delayOf(t, ms))
	return 0
}

func hasRoomForTimer(i *engine.Instance) bool {
	return len(engine.Local[schedule](i).timers) < i.Host.Config.Limits.Timers
}

func newTimer(i *engine.Instance, fn *rt.Function) (id int, timer *scriptTimer) {
	id, timer = nextTaskID(i), &scriptTimer{}
	i.VM.Keep(&timer.fn, fn.Value())
	put(&engine.Local[schedule](i).timers, id, timer)
	return id, timer
}

// clearTimer removes a timeout or a tick, and reports whether there was one.
func clearTimer(i *engine.Instance, id int) bool {
	timers := engine.Local[schedule](i).timers
	timer := timers[id]
	if timer == nil {
		return false
	}
	timer.cleared = true
	timer.Clear()
	timer.fn.Release()
	delete(timers, id)
	return true
}

func clearTimeout(i *engine.Instance, given *int) bool {
	id := orDefault(given, 0)
	threads := engine.Local[schedule](i).threads
	if thread := threads[id]; thread != nil {
		delete(threads, id)
		thread.Drop()
		return true
	}
	return clearTimer(i, id)
}

func clearTick(i *engine.Instance, given *int) bool {
	id := orDefault(given, 0)
	timer := engine.Local[schedule](i).timers[id]
	return timer != nil && timer.isTick && clearTimer(i, id)
}

func setTimeout(t *rt.Thread, i *engine.Instance, ms float64, fn *rt.Function) int {
	delay := delayOf(t, ms)
	if !hasRoomForTimer(i) {
		t.Raise("timer quota exceeded (limit is %d)", i.Host.Config.Limits.Timers)
	}
	id, timer := newTimer(i, fn)
	cause := engine.TaskOf(t).Cause
	// A timeout is like a thread in a Wait, and ends when its resource stops. One that is set
	// after that is part of the work in flight, which may be waiting for it.
	setWhileStopping := i.Stopping()
	if setWhileStopping {
		i.DelayStopFor(&timer.Timer)
	}
	var fire func()
	fire = func() {
		if i.Stopping() && !setWhileStopping {
			return
		}
		if i.Overloaded() {
			i.SetTimer(&timer.Timer, 0, fire)
			return
		}
		clearTimer(i, id)
		i.NewTask(engine.Origin{Kind: "timer", Cause: cause}, fn.Value()).Start()
	}
	i.SetTimer(&timer.Timer, delay, fire)
	return id
}

// setTick runs fn on each tick on which its last run has ended.
func setTick(t *rt.Thread, i *engine.Instance, body rt.Value) (int, error) {
	fn, isFunction := body.Function()
	if !isFunction {
		return 0, rt.Reason("invalid_tick_function")
	}
	if i.Stopping() || !hasRoomForTimer(i) {
		return 0, errNoTaskSlot
	}
	id, timer := newTimer(i, fn)
	timer.isTick = true
	failures, cause := 0, engine.TaskOf(t).Cause
	var fire func()
	done := func(_ []rt.Value, err error) {
		failures++
		if err == nil {
			failures = 0
		}
		switch {
		case timer.cleared || i.Stopping():
		case failures == maxTickFailures:
			clearTimer(i, id)
			i.Log.Error(fmt.Sprintf("%s: tick cancelled after %d consecutive failures", rt.DefinedAt(fn.Value()), failures))
		default:
			i.SetTimer(&timer.Timer, 0, fire)
		}
	}
	fire = func() {
		if i.Stopping() {
			return
		}
		task := i.NewTask(engine.Origin{Kind: "tick", Cause: cause}, fn.Value())
		task.Done = done
		task.Start()
	}
	i.SetTimer(&timer.Timer, 0, fire)
	return id, nil
}
