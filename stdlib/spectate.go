package stdlib

import (
	"cmp"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// These are the defaults and limits of a spectator's camera.
const (
	defaultCameraBlendMs  = 400
	maxCameraBlendMs      = 10_000
	defaultCameraDistance = 4
	maxCameraDistance     = 100
	defaultCameraHeight   = 1.5
	maxCameraHeight       = 50
)

func defineSpectating(a API) {
	a.Needing("players.spectate").Define(spectate, "Open77.players.spectate", "SpectatePlayer")
	a.Needing(readsLife).Define(spectateTarget, "Open77.players.spectating", "GetPlayerSpectateTarget")
	a.Needing(readsLife).Define(spectators, "Open77.players.spectators", "GetPlayerSpectators")
}

type spectateOptions struct{ BlendMs, Distance, Height *float64 }

// followCamera is what a spectator's client is told, and the Detail of their lease. Target 0 ends it.
type followCamera struct {
	Target                    int
	BlendMs, Distance, Height float64
}

// spectate makes a player watch a target. A target of nil or false ends the watching.
func spectate(t *rt.Thread, i *engine.Instance, id int, target rt.Value, given *spectateOptions) error {
	options := orDefault(given, spectateOptions{})
	err := cmp.Or(
		checkRange("blendMs", options.BlendMs, 0, maxCameraBlendMs),
		checkRange("distance", options.Distance, 0, maxCameraDistance),
		checkRange("height", options.Height, -maxCameraHeight, maxCameraHeight),
	)
	if err != nil {
		return err
	}
	if !rt.Truthy(target) {
		return withBody(t, id, stopSpectating)
	}

	camera := followCamera{
		Target:   idOf(target),
		BlendMs:  orDefault(options.BlendMs, defaultCameraBlendMs),
		Distance: orDefault(options.Distance, defaultCameraDistance),
		Height:   orDefault(options.Height, defaultCameraHeight),
	}
	if camera.Target <= 0 {
		return engine.ErrTarget
	}
	return withBody(t, id, func(p *engine.Player) error { return startSpectating(i, p, camera) })
}

func stopSpectating(p *engine.Player) error {
	lease, _ := leaseWith[followCamera](p)
	if lease == nil {
		return rt.Reason("not_spectating")
	}
	lease.End(endReleased)
	return nil
}

func startSpectating(i *engine.Instance, p *engine.Player, camera followCamera) error {
	target := i.Host.Present(camera.Target)
	if err := checkCanSpectate(i, p, target); err != nil {
		return err
	}

	lease := &engine.Lease{
		Flags:   engine.FlagGhosted | engine.FlagHidden,
		EndsOn:  endsWithAnyChange,
		Partner: target,
		Detail:  camera,
	}
	lease.Ended = func(string) {
		if next, _ := leaseWith[followCamera](p); next == nil {
			p.Send(wire.PlayerSpectate, followCamera{BlendMs: camera.BlendMs})
		}
	}

	// The new lease starts before the old one ends, so that the body never shows between two targets.
	previous, _ := leaseWith[followCamera](p)
	i.Grant(p, lease)
	if previous != nil {
		previous.End(endReleased)
	}
	p.Send(wire.PlayerSpectate, camera)
	return nil
}

// checkCanSpectate refuses a target that a player cannot watch. The target may be nil.
func checkCanSpectate(i *engine.Instance, p, target *engine.Player) error {
	switch {
	case target == p:
		return rt.Reason("cannot_spectate_self")
	case target == nil || target.Life == nil:
		return rt.Reason("target_not_found")
	case p.Life.Phase != engine.Alive:
		return rt.Reason("spectator_not_alive")
	case target.Life.Phase != engine.Alive:
		return rt.Reason("target_not_alive")
	case target.Bucket != p.Bucket:
		return rt.Reason("different_bucket")
	case spectateTarget(i, target.ID) != 0:
		return rt.Reason("target_is_spectating")
	}
	return nil
}

// spectateTarget returns the id of the player whom a player watches, or 0.
func spectateTarget(i *engine.Instance, id int) int {
	p := i.Host.Present(id)
	if p == nil {
		return 0
	}
	_, camera := leaseWith[followCamera](p)
	return camera.Target
}

func spectators(i *engine.Instance, id int) (ids []int) {
	p := i.Host.Present(id)
	if p == nil {
		return nil
	}
	for _, lease := range p.Partnered() {
		if _, watching := lease.Detail.(followCamera); watching {
			ids = append(ids, lease.Player.ID)
		}
	}
	slices.Sort(ids)
	return ids
}
