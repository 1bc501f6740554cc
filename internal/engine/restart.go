package engine

import (
	"fmt"
	"time"

	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/wire"
)

// restartWarnings are the times before a restart at which it is announced again, longest first.
var restartWarnings = []time.Duration{
	30 * time.Minute, 15 * time.Minute, 10 * time.Minute, 5 * time.Minute, 2 * time.Minute,
	time.Minute, 30 * time.Second, 10 * time.Second,
}

// restartSchedule belongs to the host, and so outlives the resource that set it.
type restartSchedule struct {
	// timer is set, for the next warning or for the restart itself, as long as a restart is scheduled.
	timer eventloop.Timer
	// due is the loop's time of the restart.
	due    time.Duration
	reason string
	// begun says that OnRestartDue has been called, so that the shutdown is announced as a restart.
	begun bool
}

// ScheduleRestart has OnRestartDue, which must be set, called after a delay. Players and resources
// are told at once, and again as the time nears. It replaces any earlier schedule.
func (h *Host) ScheduleRestart(delay time.Duration, reason string) {
	h.restart.due = h.Loop.Now() + delay
	h.restart.reason = reason
	h.announceRestart(delay)
}

// RestartNow calls OnRestartDue, which must be set, and has the shutdown announced as a restart.
func (h *Host) RestartNow() {
	h.restart.begun = true
	h.OnRestartDue()
}

// announceRestart says how long is left, and sets the timer for the next warning or for the restart.
func (h *Host) announceRestart(left time.Duration) {
	schedule := &h.restart
	notice := "The server restarts in " + inWords(left)
	if schedule.reason != "" {
		notice += ": " + schedule.reason
	}
	h.loopLog.Info(notice)
	h.Say(Everyone, notice)
	h.Emit(wire.AdminScheduledRestart, int(left.Seconds()), schedule.reason)

	for _, warning := range restartWarnings {
		if warning < left {
			schedule.timer.Fire = func() { h.announceRestart(warning) }
			h.Loop.Set(&schedule.timer, schedule.due-warning)
			return
		}
	}
	schedule.timer.Fire = h.RestartNow
	h.Loop.Set(&schedule.timer, schedule.due)
}

func inWords(d time.Duration) string {
	if d > time.Minute {
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.0f s", d.Seconds())
}

// CancelRestart calls off a scheduled restart, and says so. Without one it does nothing.
func (h *Host) CancelRestart() {
	if !h.restart.timer.IsSet() {
		return
	}
	const notice = "The restart of the server is cancelled."
	h.Loop.Clear(&h.restart.timer)
	h.loopLog.Info(notice)
	h.Say(Everyone, notice)
	h.Emit(wire.AdminRestartCancelled)
}

// ScheduledRestart reports whether a restart is scheduled and, if so, how soon and why.
func (h *Host) ScheduledRestart() (left time.Duration, reason string, scheduled bool) {
	if !h.restart.timer.IsSet() {
		return 0, "", false
	}
	return max(h.restart.due-h.Loop.Now(), 0), h.restart.reason, true
}

// announceShutdown tells resources that the host is closing, while the players are still on.
func (h *Host) announceShutdown() {
	reason := "shutdown"
	if h.restart.begun {
		reason = "restart"
	}
	h.Emit(wire.AdminServerShuttingDown, reason)
}
