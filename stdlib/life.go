package stdlib

import (
	"cmp"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

var causes = strings.Fields("unknown firearm melee explosion fall vehicle environment script")

func defineLife(a api) {
	a.needing("players.life.read").define(about(lifeState), "Open77.players.getLifeState")
	a.needing("players.life.read").define(about(isDead), "Open77.players.isDead")
	a.needing("players.teleport").define(teleport, "Open77.players.teleport")
	a.needing("players.life.kill").define(kill, "Open77.players.kill")
	a.needing("players.life.revive").define(revive, "Open77.players.revive")
	a.needing("players.life.respawn").define(respawn, "Open77.players.respawn")
	a.needing("players.life.kill").define(func(t *rt.Thread, i *host.Instance, id int, killer *int, cause, weapon *string) error {
		return kill(t, i, id, &host.Death{Killer: orDefault(killer, 0), Cause: orDefault(cause, ""), Weapon: orDefault(weapon, "")})
	}, "KillPlayer")
	a.needing("players.life.revive").define(func(t *rt.Thread, id int, health *float64, graceMs *int) error {
		return revive(t, id, &revival{Health: health, GraceMs: graceMs})
	}, "RevivePlayer")
	a.needing("players.life.respawn").define(func(t *rt.Thread, id int, x, y, z float64, heading *float64, bucket *int, health *float64, graceMs *int) error {
		return respawn(t, id, &revival{host.Placement{Position: &host.Vector{X: x, Y: y, Z: z}, Heading: heading, Bucket: bucket}, health, graceMs})
	}, "RespawnPlayer")
}

func lifeState(p *host.Player) any {
	life := p.Life
	if life == nil {
		return nil
	}
	return struct {
		PlayerID                   int `lua:"playerId"`
		Revision                   int
		Phase                      string
		Bucket                     int
		ChangedAtServerTick        int64
		Killer                     int
		KillerPlayerID             int `lua:"killerPlayerId"`
		Cause, Weapon              string
		Health, Yaw                float64
		Position, Impulse          host.Vector
		GraceMs, GraceMilliseconds int
		Frozen, Visible, Ghosted   bool
	}{
		p.ID, life.Revision, life.Phase, p.Bucket, life.ChangedAt, life.Death.Killer, life.Death.Killer,
		cmp.Or(life.Death.Cause, causes[0]), life.Death.Weapon, life.Health / life.MaxHealth, life.Heading,
		life.Position, orDefault(life.Death.Impulse, host.Vector{}), life.GraceMs, life.GraceMs, life.Frozen, !life.Hidden, life.Ghosted,
	}
}

func isDead(p *host.Player) any {
	if p.Life == nil {
		return nil
	}
	return p.Life.Phase == host.Dead
}

// withBody runs something that places or hurts a player, if the gate allows it.
func withBody(t *rt.Thread, id int, act func(p *host.Player) error) error {
	i := host.InstanceOf(t)
	p, err := presentPlayer(i, id)
	if err == nil {
		err = i.MayPlace(t, p)
	}
	if err != nil {
		return err
	}
	t.Charge(200)
	return act(p)
}

func teleport(t *rt.Thread, i *host.Instance, id int, to rt.Value, options *host.Placement) (rt.Value, error) {
	placement := orDefault(options, host.Placement{})
	if err := withBody(t, id, func(p *host.Player) error {
		if rt.FromValue(to, &placement.Position) != nil || placement.Position == nil {
			return host.ErrPosition
		}
		return p.Teleport(placement)
	}); err != nil {
		return nil, err
	}
	arrival := newPromise(i)
	return arrival.object, arrival.resolve(rt.ToValue(struct {
		host.Vector
		State string
	}{*placement.Position, "settled"}))
}

func deathBy(i *host.Instance, given *host.Death) (host.Death, error) {
	death := orDefault(given, host.Death{})
	death.Cause, death.Weapon = cmp.Or(death.Cause, "script"), cmp.Or(death.Weapon, "resource:"+i.Name())
	if !slices.Contains(causes, death.Cause) {
		return death, host.ErrArgument
	}
	return death, nil
}

func kill(t *rt.Thread, i *host.Instance, id int, options *host.Death) error {
	death, err := deathBy(i, options)
	if err != nil {
		return err
	}
	return withBody(t, id, func(p *host.Player) error { return p.Kill(death) })
}

type revival struct {
	host.Placement
	Health  *float64
	GraceMs *int
}

func revive(t *rt.Thread, id int, options *revival) error {
	given := orDefault(options, revival{})
	return withBody(t, id, func(p *host.Player) error {
		return p.Revive(nil, orDefault(given.Health, 0.2), orDefault(given.GraceMs, 3000))
	})
}

func respawn(t *rt.Thread, id int, options *revival) error {
	given := orDefault(options, revival{})
	given.Heading, given.Bucket = cmp.Or(given.Heading, new(0.0)), cmp.Or(given.Bucket, new(0))
	return withBody(t, id, func(p *host.Player) error {
		return p.Revive(&given.Placement, orDefault(given.Health, 1), orDefault(given.GraceMs, 5000))
	})
}
