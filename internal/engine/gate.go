package engine

import (
	"fmt"
	"slices"
	"time"

	"github.com/readyroom/readyroom/internal/ready"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// Refusals to place or hurt a player.
const (
	ErrNotReady      = rt.Reason("player_not_ready")
	ErrNotIncarnated = rt.Reason("player_not_incarnated")
)

// gateListener keeps the barrier's callbacks out of the host's own methods.
type gateListener struct{ *Host }

func (h gateListener) HoldEnded(gate *ready.Gate, hold ready.Hold) {
	h.Hooks.HoldEnded.Tell(EndedHold{hold, gate})
	if hold.Ending == ready.Expired {
		h.Log.Named(hold.Resource).Warn(fmt.Sprintf("hold on player %d (session %d) [%s] timed out after %s",
			gate.Player, gate.Session, hold.Reason, (hold.Until - hold.Since).Round(time.Millisecond)))
	}
}

func (h gateListener) GateOpened(gate *ready.Gate) {
	h.openings = append(h.openings, gate)
	if !h.changing {
		h.announceOpenings()
	}
}

func (h *Host) announceOpenings() {
	for _, gate := range h.openings {
		h.Emit(wire.OnPlayerReady, gate.Player, gate.Detail)
	}
	clear(h.openings)
	h.openings = h.openings[:0]
}

// MayPlace enforces the gate for anything that places or hurts a player. The
// first refusal per resource and session is logged with the caller's line.
func (i *Instance) MayPlace(t *rt.Thread, p *Player) error {
	if i.Loading() {
		return ErrPreparing
	}
	refusal, why := ErrNotIncarnated, "they have no body yet; wait until Open77.players.getLifeState gives one"
	if holder := p.Gate.HolderOtherThan(i.Name()); holder != "" {
		refusal, why = ErrNotReady, holder+" still holds them; wait for onPlayerReady"
	} else if p.Life != nil {
		return nil
	}
	i.Host.Hooks.Refused.Tell(GateCall{Thread: t, Gate: p.Gate, Refusal: refusal})
	if !slices.Contains(p.refused, i.Name()) {
		p.refused = append(p.refused, i.Name())
		i.Log.Warn(fmt.Sprintf("%s: %s: cannot place player %d, as %s", t.Site(), refusal, p.ID, why))
	}
	return refusal
}
