package stdlib

import (
	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

func defineHealth(a api) {
	a.needing("players.stats.read", "players.damage.read").define(about(func(p *host.Player) any {
		if p.Life == nil {
			return nil
		}
		return &p.Life.Vitals
	}), "Open77.players.getHealth")

	g := a.needing("players.stats.apply", "players.damage.apply")
	g.define(hurting((*host.Player).Damage), "Open77.players.damage")
	g.define(hurting(heal), "Open77.players.heal")
	g.define(hurting((*host.Player).SetHealth), "Open77.players.setHealth")
	g.define(setting((*host.Player).SetMaxHealth), "Open77.players.setMaxHealth")
	g.define(setting((*host.Player).SetArmor), "Open77.players.setArmor")
	g.define(flag(func(life *host.Life, on bool) { life.GodMode = on }), "Open77.players.setGodMode")
	a.needing("players.life.freeze").define(flag(func(life *host.Life, on bool) { life.Frozen = on }), "Open77.players.setFrozen")
	a.needing("players.life.visibility").define(flag(func(life *host.Life, on bool) { life.Hidden = !on }), "Open77.players.setVisible")
	a.needing("players.life.ghost").define(flag(func(life *host.Life, on bool) { life.Ghosted = on }), "Open77.players.setGhosted")
}

func heal(p *host.Player, points float64, death host.Death) error {
	if points < 0 {
		return host.ErrArgument
	}
	return p.SetHealth(p.Life.Health+points, death)
}

// hurting makes a function of an id, points, and how the player dies if they do.
func hurting(change func(*host.Player, float64, host.Death) error) any {
	return func(t *rt.Thread, i *host.Instance, id int, points float64, options *host.Death) error {
		death, err := deathBy(i, options)
		if err != nil {
			return err
		}
		return withBody(t, id, func(p *host.Player) error { return change(p, points, death) })
	}
}

func setting(set func(*host.Player, float64) error) any {
	return func(t *rt.Thread, id int, points float64) error {
		return withBody(t, id, func(p *host.Player) error { return set(p, points) })
	}
}

func flag(set func(life *host.Life, on bool)) any {
	return func(t *rt.Thread, id int, on bool) error {
		return withBody(t, id, func(p *host.Player) error {
			set(p.Life, on)
			p.AnnounceLife("changed")
			return nil
		})
	}
}
