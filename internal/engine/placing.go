package engine

import (
	"fmt"
	"slices"

	rt "github.com/readyroom/readyroom/runtime"
)

// Refusals to place or hurt a player.
const (
	ErrNotReady      = rt.Reason("player_not_ready")
	ErrNotIncarnated = rt.Reason("player_not_incarnated")
)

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
	i.Host.Hooks.Refused.Notify(GateCall{Thread: t, Gate: p.Gate, Refusal: refusal})
	if !slices.Contains(p.refused, i.Name()) {
		defer i.Host.restoreCause(i.Host.setCause(p))
		p.refused = append(p.refused, i.Name())
		i.Log.Warn(fmt.Sprintf("%s: %s: cannot place player %d, as %s", t.Site(), refusal, p.ID, why))
	}
	return refusal
}
