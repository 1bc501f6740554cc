package stdlib

import (
	"fmt"
	"math"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	minRestartSeconds = 5 // A shorter delay is made this long, so that players can read the notice.
	maxRestartSeconds = 7 * 24 * 60 * 60
	maxRestartReason  = 200

	errRestartDelay     = rt.Reason("invalid_delay")
	errNoRestartControl = rt.Reason("restart_control_unavailable")
)

func defineRestart(a API) {
	restart := a.Needing("runtime.restart")
	restart.Define(scheduleRestart, "Open77.runtime.scheduleRestart")
	restart.Define(cancelRestart, "Open77.runtime.cancelRestart")
	restart.Define(currentRestart, "Open77.runtime.restartStatus")
}

type restartStatus struct {
	Scheduled        bool
	SecondsRemaining int64
	Reason           string `lua:",omitzero"`
}

func scheduleRestart(t *rt.Thread, i *engine.Instance, delay, why rt.Value) (*restartStatus, error) {
	t.Charge(logCost + broadcastCost(i.Host, 0))
	seconds, isWhole := rt.ToInt(delay)
	if !isWhole || seconds < 1 || seconds > maxRestartSeconds {
		return nil, fmt.Errorf("%w: it must be whole seconds from 1 to %d", errRestartDelay, maxRestartSeconds)
	}
	reason, isString := why.Text()
	isLine := isString && isOneLine(reason, maxRestartReason)
	if !isLine && !rt.IsNil(why) {
		return nil, fmt.Errorf("%w: it must be one line of up to %d bytes", errReason, maxRestartReason)
	}
	if i.Host.OnRestartDue == nil {
		return nil, errNoRestartControl
	}

	seconds = max(seconds, minRestartSeconds)
	i.Effect(func() { i.Host.ScheduleRestart(time.Duration(seconds)*time.Second, reason) })
	return &restartStatus{Scheduled: true, SecondsRemaining: seconds, Reason: reason}, nil
}

func cancelRestart(i *engine.Instance) (*restartStatus, error) {
	if i.Host.OnRestartDue == nil {
		return nil, errNoRestartControl
	}
	i.Effect(i.Host.CancelRestart)
	return &restartStatus{}, nil
}

func currentRestart(i *engine.Instance) (*restartStatus, error) {
	if i.Host.OnRestartDue == nil {
		return nil, errNoRestartControl
	}
	left, reason, scheduled := i.Host.ScheduledRestart()
	return &restartStatus{Scheduled: scheduled, SecondsRemaining: int64(math.Ceil(left.Seconds())), Reason: reason}, nil
}
