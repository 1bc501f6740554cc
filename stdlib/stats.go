package stdlib

import (
	"cmp"
	"fmt"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

func defineStats(a API) {
	reading := a.Needing(readsStats...)
	reading.Define(aboutLife(statsOf), "Open77.stats.get", "Open77.players.getStats", "GetPlayerStats")
	reading.Define(aboutLife(func(p *engine.Player) any { return poolOf(p.Life, engine.HealthPool) }),
		"Open77.stats.getHealth", "Open77.stats.health")
	reading.Define(aboutLife(func(p *engine.Player) any { return poolOf(p.Life, engine.StaminaPool) }),
		"Open77.stats.getStamina", "Open77.stats.stamina")

	g := a.Needing(appliesStats...)
	definePoolChange(g, setPoints, "Open77.stats.set",
		[]string{"Open77.players.setHealth", "Open77.stats.setHealth", "SetPlayerHealth"},
		[]string{"Open77.players.setStamina", "Open77.stats.setStamina", "SetPlayerStamina"})
	definePoolChange(g, setMaximum, "Open77.stats.setMax",
		[]string{"Open77.players.setMaxHealth", "Open77.stats.setHealthMax", "SetPlayerMaxHealth"},
		[]string{"Open77.players.setMaxStamina", "Open77.stats.setStaminaMax", "SetPlayerMaxStamina"})
	definePoolChange(g, restorePool, "Open77.stats.restore",
		[]string{"Open77.players.restoreHealth", "Open77.stats.restoreHealth", "RestorePlayerHealth"},
		[]string{"Open77.players.restoreStamina", "Open77.stats.restoreStamina", "RestorePlayerStamina"})
	definePoolChange(g, setRegenRate, "Open77.stats.setRegenRate",
		[]string{"Open77.players.setRegen", "Open77.stats.setHealthRegenRate", "SetPlayerRegen"},
		[]string{"Open77.players.setStaminaRegen", "Open77.stats.setStaminaRegenRate", "SetPlayerStaminaRegen"})
	definePoolChange(g, setRegenEnabled, "Open77.stats.setRegenEnabled",
		[]string{"Open77.players.setRegenEnabled", "Open77.stats.setHealthRegenEnabled", "SetPlayerRegenEnabled"},
		[]string{
			"Open77.players.setStaminaRegenEnabled", "Open77.stats.setStaminaRegenEnabled",
			"SetPlayerStaminaRegenEnabled",
		})
}

// poolChange changes one pool of a player who has a body, by the last argument of a call.
type poolChange[V any] func(i *engine.Instance, p *engine.Player, pool engine.Pool, value V) error

// definePoolChange defines a change three times: with the pool as an argument, for health, and for stamina.
func definePoolChange[V any](g API, change poolChange[V], name string, healthNames, staminaNames []string) {
	forPool := func(pool engine.Pool) func(t *rt.Thread, id int, value V) error {
		return func(t *rt.Thread, id int, value V) error {
			return withBody(t, id, func(p *engine.Player) error { return change(engine.InstanceOf(t), p, pool, value) })
		}
	}
	forHealth, forStamina := forPool(engine.HealthPool), forPool(engine.StaminaPool)
	g.Define(forHealth, healthNames[0], healthNames[1:]...)
	g.Define(forStamina, staminaNames[0], staminaNames[1:]...)
	g.Define(func(t *rt.Thread, id int, pool rt.Value, value V) error {
		switch poolName, _ := pool.Text(); poolName {
		case "health":
			return forHealth(t, id, value)
		case "stamina":
			return forStamina(t, id, value)
		}
		return fmt.Errorf(`%w: it must be "health" or "stamina"`, rt.Reason("invalid_stat_pool"))
	}, name)
}

func setPoints(i *engine.Instance, p *engine.Player, pool engine.Pool, points float64) error {
	if pool == engine.StaminaPool {
		return p.SetStamina(points)
	}
	return p.SetHealth(points, scriptedDeath(i))
}

func setMaximum(_ *engine.Instance, p *engine.Player, pool engine.Pool, maximum float64) error {
	return p.SetMaximum(pool, maximum)
}

func restorePool(i *engine.Instance, p *engine.Player, pool engine.Pool, _ rt.Value) error {
	_, maximum := p.Life.Points(pool)
	return setPoints(i, p, pool, maximum)
}

func setRegenRate(_ *engine.Instance, p *engine.Player, pool engine.Pool, perSecond float64) error {
	regen := p.Life.Stats.Regen[pool]
	regen.PerSecond = perSecond
	return p.SetRegen(pool, regen)
}

func setRegenEnabled(_ *engine.Instance, p *engine.Player, pool engine.Pool, given rt.Value) error {
	enabled, err := strictBool(given)
	if err != nil {
		return err
	}
	regen := p.Life.Stats.Regen[pool]
	regen.Enabled = enabled
	return p.SetRegen(pool, regen)
}

type poolRow struct {
	Pool                                 string
	Value, Current, Maximum, Max         float64
	Fraction, Percentage, RegenPerSecond float64
	RegenEnabled, Regenerating           bool
}

func poolOf(life *engine.Life, pool engine.Pool) poolRow {
	points, maximum := life.Points(pool)
	regen := life.Stats.Regen[pool]
	return poolRow{
		Pool: pool.String(), Value: points, Current: points, Maximum: maximum, Max: maximum,
		Fraction: points / maximum, Percentage: points / maximum * 100,
		RegenPerSecond: regen.PerSecond, RegenEnabled: regen.Enabled, Regenerating: life.Regenerating(pool),
	}
}

func statsOf(p *engine.Player) any {
	life, stats := p.Life, &p.Life.Stats
	return struct {
		PlayerID                           int `lua:"playerId"`
		Revision, StaminaAuthorityRevision int
		Armor, LastDamage                  float64
		GodMode, DownedDamageable          bool
		LastAttacker                       int
		LastAttackKind, LastBodyPart       string
		Health, Stamina                    poolRow
	}{
		PlayerID: p.ID, Revision: stats.Revision, StaminaAuthorityRevision: stats.StaminaRevision,
		Armor: life.Armor, GodMode: life.GodMode, DownedDamageable: stats.DownedDamageable,
		LastDamage: stats.LastHit.Points, LastAttacker: stats.LastHit.Attacker,
		LastAttackKind: cmp.Or(stats.LastHit.Kind, "unknown"), LastBodyPart: "unknown",
		Health: poolOf(life, engine.HealthPool), Stamina: poolOf(life, engine.StaminaPool),
	}
}
