package stdlib

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// Any one permission of each list is enough.
var (
	readsStats   = []string{"players.stats.read", "players.damage.read", readsLife}
	appliesStats = []string{"players.stats.apply", "players.damage.apply"}
)

// attacks maps each cause that Open77.players.damage takes to the kind of the hit, and the cause of a death by it.
var attacks = map[string]struct{ kind, cause string }{
	"ranged":      {"ranged", "firearm"},
	"firearm":     {"ranged", "firearm"},
	"melee":       {"melee", "melee"},
	"explosion":   {"explosion", "explosion"},
	"quickhack":   {"quickhack", "unknown"},
	"environment": {"environment", "environment"},
	"fall":        {"environment", "fall"},
	"vehicle":     {"environment", "vehicle"},
	"unknown":     {"unknown", "unknown"},
	"script":      {"unknown", "script"},
}

func defineHealth(a API) {
	a.Needing(readsStats...).Define(bodyGetter(vitalsOf), "Open77.players.getHealth", "GetPlayerHealth")

	apply := a.Needing(appliesStats...)
	apply.Define(damage, "Open77.players.damage")
	apply.Define(damagePositional, "DamagePlayer")
	apply.Define(heal, "Open77.players.heal", "HealPlayer")
	apply.Define(setArmor, "Open77.players.setArmor", "SetPlayerArmor")
	apply.Define(setGodMode, "Open77.players.setGodMode", "SetPlayerGodMode")
	apply.Define(setDownedDamageable, "Open77.players.setDownedDamageable", "SetPlayerDownedDamageable")
	apply.Define(setInvincible, "SetEntityInvincible")

	defineStats(a)
}

// vitalsRow is the result of Open77.players.getHealth.
type vitalsRow struct {
	Health, MaxHealth float64
	Armor             *float64
	GodMode           *bool
}

func vitalsOf(p *engine.Player) any {
	if !p.HasHealth() {
		return nil
	}
	life := p.Life
	return vitalsRow{
		Health:    life.Health,
		MaxHealth: life.MaxHealth,
		Armor:     extra(p, &life.Armor),
		GodMode:   extra(p, &life.GodMode),
	}
}

type damageOptions struct {
	Attacker            int
	Cause, Kind, Weapon string
}

func damage(t *rt.Thread, id int, points float64, given *damageOptions) error {
	options := orDefault(given, damageOptions{})
	death := scriptedDeath(engine.InstanceOf(t))
	attack, known := attacks[cmp.Or(options.Cause, options.Kind, death.Cause)]
	if !known {
		words := slices.Sorted(maps.Keys(attacks))
		return fmt.Errorf("%w: cause must be one of %s", engine.ErrArgument, strings.Join(words, ", "))
	}

	death.Killer = options.Attacker
	death.Cause = attack.cause
	death.Attack = attack.kind
	death.Weapon = cmp.Or(options.Weapon, death.Weapon)
	return withBody(t, id, func(p *engine.Player) error { return p.Damage(points, death) })
}

func damagePositional(t *rt.Thread, id int, points float64, attacker *int, kind, weapon *string) error {
	options := damageOptions{Attacker: orDefault(attacker, 0), Kind: orDefault(kind, ""), Weapon: orDefault(weapon, "")}
	return damage(t, id, points, &options)
}

func heal(t *rt.Thread, id int, points float64) error {
	if points < 0 {
		return fmt.Errorf("%w: the points must not be negative", engine.ErrArgument)
	}
	return withBody(t, id, func(p *engine.Player) error { return p.Heal(points) })
}

func setArmor(t *rt.Thread, id int, points float64) error {
	return withBody(t, id, func(p *engine.Player) error { return p.SetArmor(points) })
}

func setGodMode(t *rt.Thread, id int, on bool) error {
	return withBody(t, id, func(p *engine.Player) error {
		p.SetGodMode(on)
		return nil
	})
}

func setDownedDamageable(t *rt.Thread, id int, on bool) error {
	return withBody(t, id, func(p *engine.Player) error {
		p.SetDownedDamageable(on)
		return nil
	})
}

// setInvincible is FiveM's form of setGodMode, which takes a kind of entity. Only players can be invincible.
func setInvincible(t *rt.Thread, givenKind, givenID, enabled rt.Value) error {
	kind, err := readEntityKind(givenKind)
	if err != nil {
		return err
	}
	if kind != playerKind {
		return rt.Reason("unsupported_entity_kind")
	}
	id, isWhole := rt.ToInt(givenID)
	if !isWhole {
		return errIDRequired
	}
	on, err := strictBool(enabled)
	if err != nil {
		return err
	}
	return setGodMode(t, int(id), on)
}
