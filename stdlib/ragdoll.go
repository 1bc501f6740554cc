package stdlib

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	controlsMotion     = "players.motion.control"
	controlsAnimations = "players.animations.control"

	maxRagdollMs    = 3000
	ragdollRecovery = 1500 * time.Millisecond

	errRagdollDirection = rt.Reason("invalid_direction")
)

func defineRagdoll(a API) {
	a.Needing(controlsMotion).Define(ragdoll, "Open77.players.ragdoll")
	a.Needing(freezesPlayers, controlsMotion, controlsAnimations).Define(clearTasks, "Open77.players.clearTasks")
}

type ragdollOptions struct {
	Direction            rt.Value
	Distance, DurationMs *float64
}

// knockdown is what the client is told of a fall, and the Detail of its lease.
type knockdown struct {
	ID                            string `lua:"id"`
	Heading, Distance, DurationMs float64
}

// recovering is the Detail of a lease that keeps a body that has just got up from being knocked down.
type recovering struct{}

// fallHeading takes degrees, or a direction on the ground in which 0 degrees is +y.
func fallHeading(given rt.Value, facing float64) (float64, error) {
	if rt.IsNil(given) {
		return facing, nil
	}
	heading, isNumber := rt.ToFloat(given)
	if table, isTable := rt.AsTable(given); isTable {
		x, hasX := rt.ToFloat(table.Field("x"))
		y, hasY := rt.ToFloat(table.Field("y"))
		isNumber = hasX && hasY && (x != 0 || y != 0)
		heading = math.Atan2(-x, y) * 180 / math.Pi
	}
	if !isNumber || !engine.IsFinite(heading) {
		return 0, errRagdollDirection
	}
	return heading, nil
}

func ragdoll(t *rt.Thread, i *engine.Instance, id int, given *ragdollOptions) (any, error) {
	options := orDefault(given, ragdollOptions{})
	fall := knockdown{
		Distance:   orDefault(options.Distance, 0),
		DurationMs: min(orDefault(options.DurationMs, maxRagdollMs), maxRagdollMs),
	}
	if !(fall.DurationMs >= 1) {
		return nil, errPlayerDuration
	}
	if err := checkRange("distance", options.Distance, 0, 6); err != nil {
		return nil, err
	}
	err := withBody(t, id, func(p *engine.Player) (err error) {
		recovery, _ := leaseWith[recovering](p)
		if p.Life.Phase != engine.Alive {
			return rt.Reason("body_unavailable")
		}
		if recovery != nil || p.Life.Has(engine.FlagKnockedDown) {
			return rt.Reason("motion_busy")
		}
		fall.Heading, err = fallHeading(options.Direction, p.Life.Heading)
		if err == nil {
			fall.ID = strconv.Itoa(nextRevision(i))
			knockDown(i, p, fall)
		}
		return err
	})
	return map[string]any{"ok": true, "id": fall.ID, "durationMs": int(fall.DurationMs)}, err
}

func knockDown(i *engine.Instance, p *engine.Player, fall knockdown) {
	lease := &engine.Lease{Flags: engine.FlagKnockedDown, EndsOn: endsWithAnyChange, Detail: fall}
	lease.Ended = func(reason string) {
		if reason == engine.EndExpired {
			reason = "duration_elapsed"
			recovery := &engine.Lease{EndsOn: endsWithAnyChange, Detail: recovering{}}
			i.Grant(p, recovery)
			recovery.ExpireIn(ragdollRecovery)
		}
		i.Host.Emit(wire.OnPlayerMotionChanged, p.ID, fall.ID, "ended", reason)
	}
	p.Send(wire.PlayerRagdoll, fall)
	i.Grant(p, lease)
	lease.ExpireIn(milliseconds(fall.DurationMs))
	i.Host.Emit(wire.OnPlayerMotionChanged, p.ID, fall.ID, "active", "")
}

type clearedTasks struct {
	Motion, Animation, Freeze string
	Clear                     bool
}

func clearTasks(i *engine.Instance, id int) (*clearedTasks, error) {
	p, err := presentPlayer(i, id)
	if err != nil {
		return nil, err
	}
	return &clearedTasks{
		Motion:    endOwnFlag(i, p, engine.FlagKnockedDown, "cancelled"),
		Animation: "none", // The host plays no animations.
		Freeze:    endOwnFlag(i, p, engine.FlagFrozen, endReleased),
		Clear:     true,
	}, nil
}

// endOwnFlag ends the resource's lease that has a flag, and gives the reason, or says why it ended none.
func endOwnFlag(i *engine.Instance, p *engine.Player, flag engine.Flags, reason string) string {
	own := slices.IndexFunc(p.Leases(), func(lease *engine.Lease) bool { return lease.Owner == i && lease.Flags == flag })
	switch {
	case own >= 0:
		p.Leases()[own].End(reason)
		return reason
	case hasFlag(p, flag):
		return "not_owned"
	}
	return "none"
}
