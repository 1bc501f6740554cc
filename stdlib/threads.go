package stdlib

import (
	"fmt"
	"time"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxDelayMs      = 86_400_000
	maxTickFailures = 5
)

func defineThreads(a api) {
	a.define(createThread, "CreateThread", "Citizen.CreateThread")
	a.define(wait, "Wait", "Citizen.Wait")
	a.define(setTimeout, "SetTimeout", "Citizen.SetTimeout")
	a.define(clearTimer, "ClearTimeout", "Citizen.ClearTimeout")
	a.define(setTick, "SetTick", "Citizen.SetTick")
	a.define(clearTimer, "ClearTick", "Citizen.ClearTick")
}

// schedule is a resource's pending timeouts and ticks. They share their ids with threads.
type schedule struct {
	lastID int
	timers map[int]*scriptTimer
}

func nextTaskID(i *host.Instance) int {
	s := host.Local[schedule](i)
	s.lastID++
	return s.lastID
}

type scriptTimer struct {
	host.Timer
	fn      rt.Ref
	cleared bool
}

func createThread(t *rt.Thread, i *host.Instance, fn *rt.Function) int {
	i.CheckTaskQuota(t)
	i.NewTask(host.Origin{Kind: "thread", Reply: host.TaskOf(t).Reply}, fn).Start()
	return nextTaskID(i)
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
	host.TaskOf(t).Sleep(t, delayOf(t, ms))
	return 0
}

func newTimer(t *rt.Thread, i *host.Instance, fn *rt.Function) (id int, timer *scriptTimer) {
	s := host.Local[schedule](i)
	if limit := i.Host.Config.Limits.Timers; len(s.timers) >= limit {
		t.Raise("timer quota exceeded (limit is %d)", limit)
	}
	id, timer = nextTaskID(i), &scriptTimer{}
	i.VM.Keep(&timer.fn, fn)
	put(&s.timers, id, timer)
	return id, timer
}

func clearTimer(i *host.Instance, id *int) bool {
	timers := host.Local[schedule](i).timers
	timer := timers[orDefault(id, 0)]
	if timer == nil {
		return false
	}
	timer.cleared = true
	timer.Clear()
	timer.fn.Release()
	delete(timers, *id)
	return true
}

func setTimeout(t *rt.Thread, i *host.Instance, ms float64, fn *rt.Function) int {
	delay := delayOf(t, ms)
	id, timer := newTimer(t, i, fn)
	cause := host.TaskOf(t).Cause
	var fire func()
	fire = func() {
		if i.Overloaded() {
			i.SetTimer(&timer.Timer, 0, fire)
			return
		}
		clearTimer(i, &id)
		i.NewTask(host.Origin{Kind: "timer", Cause: cause}, fn).Start()
	}
	i.SetTimer(&timer.Timer, delay, fire)
	return id
}

// setTick runs fn on each tick on which its last run has ended.
func setTick(t *rt.Thread, i *host.Instance, fn *rt.Function) int {
	id, timer := newTimer(t, i, fn)
	failures, cause := 0, host.TaskOf(t).Cause
	var fire func()
	done := func(_ []rt.Value, err error) {
		if failures++; err == nil {
			failures = 0
		}
		switch {
		case timer.cleared || i.Stopping():
		case failures == maxTickFailures:
			clearTimer(i, &id)
			i.Log.Error(fmt.Sprintf("%s: tick cancelled after %d consecutive failures", rt.DefinedAt(fn), failures))
		default:
			i.SetTimer(&timer.Timer, 0, fire)
		}
	}
	fire = func() {
		task := i.NewTask(host.Origin{Kind: "tick", Cause: cause}, fn)
		task.Done = done
		task.Start()
	}
	i.SetTimer(&timer.Timer, 0, fire)
	return id
}
