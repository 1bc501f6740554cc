package stdlib

import (
	"cmp"
	"fmt"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

func defineStats(a API) {
	read := a.Needing(readsStats...)
	read.Define(bodyGetter(statsOf), "Open77.stats.get", "Open77.players.getStats", "GetPlayerStats")
	read.Define(bodyGetter(healthOf), "Open77.stats.getHealth", "Open77.stats.health")
	read.Define(bodyGetter(staminaOf), "Open77.stats.getStamina", "Open77.stats.stamina")

	apply := a.Needing(appliesStats...)
	apply.Define(onNamedPool(setPoints), "Open77.stats.set")
	apply.Define(onHealth(setPoints), "Open77.players.setHealth", "Open77.stats.setHealth", "SetPlayerHealth")
	apply.Define(onStamina(setPoints), "Open77.players.setStamina", "Open77.stats.setStamina", "SetPlayerStamina")

	apply.Define(onNamedPool(setMaximum), "Open77.stats.setMax")
	apply.Define(onHealth(setMaximum),
		"Open77.players.setMaxHealth", "Open77.stats.setHealthMax", "SetPlayerMaxHealth")
	apply.Define(onStamina(setMaximum),
		"Open77.players.setMaxStamina", "Open77.stats.setStaminaMax", "SetPlayerMaxStamina")

	apply.Define(onNamedPool(restorePool), "Open77.stats.restore")
	apply.Define(onHealth(restorePool),
		"Open77.players.restoreHealth", "Open77.stats.restoreHealth", "RestorePlayerHealth")
	apply.Define(onStamina(restorePool),
		"Open77.players.restoreStamina", "Open77.stats.restoreStamina", "RestorePlayerStamina")

	apply.Define(onNamedPool(setRegenRate), "Open77.stats.setRegenRate")
	apply.Define(onHealth(setRegenRate),
		"Open77.players.setRegen", "Open77.stats.setHealthRegenRate", "SetPlayerRegen")
	apply.Define(onStamina(setRegenRate),
		"Open77.players.setStaminaRegen", "Open77.stats.setStaminaRegenRate", "SetPlayerStaminaRegen")

	apply.Define(onNamedPool(setRegenEnabled), "Open77.stats.setRegenEnabled")
	apply.Define(onHealth(setRegenEnabled),
		"Open77.players.setRegenEnabled", "Open77.stats.setHealthRegenEnabled", "SetPlayerRegenEnabled")
	apply.Define(onStamina(setRegenEnabled),
		"Open77.players.setStaminaRegenEnabled", "Open77.stats.setStaminaRegenEnabled", "SetPlayerStaminaRegenEnabled")
}

// poolChange changes the health or the stamina of a player who has a body. value is the call's last argument.
type poolChange[V any] func(i *engine.Instance, p *engine.Player, pool engine.Pool, value V) error

func (change poolChange[V]) apply(t *rt.Thread, id int, pool engine.Pool, value V) error {
	return withBody(t, id, func(p *engine.Player) error { return change(engine.InstanceOf(t), p, pool, value) })
}

// onHealth makes a Lua function that applies a change to a player's health.
func onHealth[V any](change poolChange[V]) any {
	return func(t *rt.Thread, id int, value V) error { return change.apply(t, id, engine.HealthPool, value) }
}

// onStamina makes a Lua function that applies a change to a player's stamina.
func onStamina[V any](change poolChange[V]) any {
	return func(t *rt.Thread, id int, value V) error { return change.apply(t, id, engine.StaminaPool, value) }
}

// onNamedPool makes a Lua function that applies a change to the pool that its second argument names.
func onNamedPool[V any](change poolChange[V]) any {
	return func(t *rt.Thread, id int, pool rt.Value, value V) error {
		switch {
		case pool.IsText("health"):
			return change.apply(t, id, engine.HealthPool, value)
		case pool.IsText("stamina"):
			return change.apply(t, id, engine.StaminaPool, value)
		}
		return fmt.Errorf(`%w: it must be "health" or "stamina"`, rt.Reason("invalid_stat_pool"))
	}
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

// poolRow describes health or stamina to a script. Some facts are in it under two names.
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
		Pool:           pool.String(),
		Value:          points,
		Current:        points,
		Maximum:        maximum,
		Max:            maximum,
		Fraction:       points / maximum,
		Percentage:     points / maximum * 100,
		RegenPerSecond: regen.PerSecond,
		RegenEnabled:   regen.Enabled,
		Regenerating:   life.Regenerating(pool),
	}
}

func healthOf(p *engine.Player) any {
	if !p.HasHealth() {
		return nil
	}
	return poolOf(p.Life, engine.HealthPool)
}

func staminaOf(p *engine.Player) any { return poolOf(p.Life, engine.StaminaPool) }

// statsRow is the result of Open77.stats.get.
type statsRow struct {
	PlayerID                           int `lua:"playerId"`
	Revision, StaminaAuthorityRevision int
	Armor, LastDamage                  float64
	GodMode, DownedDamageable          bool
	LastAttacker                       int
	LastAttackKind, LastBodyPart       string
	Health, Stamina                    poolRow
}

func statsOf(p *engine.Player) any {
	life := p.Life
	stats := &life.Stats
	return statsRow{
		PlayerID:                 p.ID,
		Revision:                 stats.Revision,
		StaminaAuthorityRevision: stats.StaminaRevision,
		Armor:                    life.Armor,
		LastDamage:               stats.LastHit.Points,
		GodMode:                  life.GodMode,
		DownedDamageable:         stats.DownedDamageable,
		LastAttacker:             stats.LastHit.Attacker,
		LastAttackKind:           cmp.Or(stats.LastHit.Kind, "unknown"),
		LastBodyPart:             "unknown",
		Health:                   poolOf(life, engine.HealthPool),
		Stamina:                  poolOf(life, engine.StaminaPool),
	}
}
