package stdlib

import (
	"cmp"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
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

func spectate(t *rt.Thread, i *engine.Instance, id int, target rt.Value, given *spectateOptions) error {
	options := orDefault(given, spectateOptions{})
	err := cmp.Or(
		checkRange("blendMs", options.BlendMs, 0, 10000),
		checkRange("distance", options.Distance, 0, 100),
		checkRange("height", options.Height, -50, 50))
	if err != nil {
		return err
	}
	if !rt.Truthy(target) {
		return withBody(t, id, stopSpectating)
	}
	targetID, isID := rt.ToInt(target)
	if !isID || targetID <= 0 {
		return rt.Reason("invalid_target")
	}
	camera := followCamera{
		Target:   int(targetID),
		BlendMs:  orDefault(options.BlendMs, 400),
		Distance: orDefault(options.Distance, 4),
		Height:   orDefault(options.Height, 1.5),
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
	// The new lease comes first, so that the body never shows between two targets.
	previous, _ := leaseWith[followCamera](p)
	i.Grant(p, &engine.Lease{
		Flags: engine.FlagGhosted | engine.FlagHidden, EndsOn: endsWithAnyChange, Partner: target, Detail: camera,
		Ended: func(string) {
			if next, _ := leaseWith[followCamera](p); next == nil {
				p.Send(wire.PlayerSpectate, followCamera{BlendMs: camera.BlendMs})
			}
		},
	})
	if previous != nil {
		previous.End(endReleased)
	}
	p.Send(wire.PlayerSpectate, camera)
	return nil
}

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
