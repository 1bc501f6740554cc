package stdlib

import (
	"errors"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/ready"
	rt "github.com/readyroom/readyroom/runtime"
)

const errInvalidTimeout = rt.Reason("invalid_timeout")

func defineReady(a API) {
	a.Define(participate, "Open77.ready.participate")
	a.Define(hold, "Open77.ready.hold")
	a.Define(release, "Open77.ready.release")
	a.Define(func(i *engine.Instance, id int) bool { return i.Host.Barrier.Gate(id).IsOpen() }, "Open77.ready.isReady")
	a.Define(gateStatus, "Open77.ready.status")
}

type participation struct {
	TimeoutMs          rt.Value
	LivenessIntervalMs rt.Value
	Reason             string
}

func participate(i *engine.Instance, options *participation) error {
	given, timeout := orDefault(options, participation{}), ready.DefaultTimeout
	if v := rt.FirstOf(given.TimeoutMs, given.LivenessIntervalMs); !rt.IsNil(v) {
		ms, _ := rt.ToFloat(v)
		if !(ms > 0) || rt.TypeName(v) != "number" {
			return errInvalidTimeout
		}
		timeout = max(milliseconds(min(ms, float64(ready.MaxTimeout.Milliseconds()))), time.Millisecond)
	}
	i.Effect(func() { i.Host.Barrier.Participate(i.Name(), timeout, given.Reason) })
	return nil
}

// stagedHolds are the players that a resource has held while loading.
type stagedHolds map[int]bool

func hold(i *engine.Instance, id int, reason *string) (int64, error) {
	barrier := i.Host.Barrier
	gate, err := barrier.CanHold(id)
	if err != nil {
		return 0, err
	}
	if i.Loading() {
		put(engine.Local[stagedHolds](i), id, true)
	}
	i.Effect(func() { _ = barrier.Hold(i.Name(), id, orDefault(reason, "")) }) // a staged one may find the gate open
	return gate.Session, nil
}

func release(t *rt.Thread, i *engine.Instance, id int, session *int64, note *string) error {
	barrier := i.Host.Barrier
	gate, err := barrier.Current(id, session)
	if !i.Loading() {
		if err == nil {
			err = barrier.Release(i.Name(), gate, orDefault(note, ""))
		}
		refusal, _ := errors.AsType[rt.Reason](err)
		i.Host.Hooks.Released.Notify(engine.GateCall{Thread: t, Gate: gate, Refusal: refusal, Stamped: session != nil})
	}
	if err != nil || !i.Loading() {
		return err
	}
	staged := *engine.Local[stagedHolds](i)
	if !staged[id] {
		return ready.ErrNotHeld
	}
	delete(staged, id)
	i.Effect(func() { _ = barrier.Release(i.Name(), gate, orDefault(note, "")) }) // as in hold
	return nil
}

type holdStatus struct {
	Resource, Reason   string
	AgeMs, RemainingMs int64
}

type playerStatus struct {
	Known, Ready bool
	Session      int64 `lua:",omitzero"`
	AgeMs        *int64
	Holds        []holdStatus
}

func gateStatus(i *engine.Instance, id int) playerStatus {
	gate, now := i.Host.Barrier.Gate(id), i.Host.Loop.Now()
	if gate == nil {
		return playerStatus{Ready: true}
	}
	status := playerStatus{true, gate.IsOpen(), gate.Session, new((now - gate.ConnectedAt).Milliseconds()), make([]holdStatus, len(gate.Holds))}
	for n, h := range gate.Holds {
		status.Holds[n] = holdStatus{h.Resource, h.Reason, (now - h.Since).Milliseconds(), max(h.Deadline-now, 0).Milliseconds()}
	}
	return status
}
