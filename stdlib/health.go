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

// Any one permission of these lists is enough.
var (
	readsStats   = []string{"players.stats.read", "players.damage.read", readsLife}
	appliesStats = []string{"players.stats.apply", "players.damage.apply"}
)

// attacks gives, for each word that damage takes, the kind of the hit and the cause of a death by it.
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
	a.Needing(readsStats...).Define(aboutLife(func(p *engine.Player) any { return &p.Life.Vitals }),
		"Open77.players.getHealth", "GetPlayerHealth")

	g := a.Needing(appliesStats...)
	g.Define(damage, "Open77.players.damage")
	g.Define(damagePositional, "DamagePlayer")
	g.Define(heal, "Open77.players.heal", "HealPlayer")
	g.Define(setArmor, "Open77.players.setArmor", "SetPlayerArmor")
	g.Define(switching((*engine.Player).SetGodMode), "Open77.players.setGodMode", "SetPlayerGodMode")
	g.Define(switching((*engine.Player).SetDownedDamageable),
		"Open77.players.setDownedDamageable", "SetPlayerDownedDamageable")
	g.Define(setInvincible, "SetEntityInvincible")
	defineStats(a)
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
	death.Cause, death.Attack = attack.cause, attack.kind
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
	return withBody(t, id, func(p *engine.Player) error { return p.SetHealth(p.Life.Health+points, engine.Death{}) })
}

func setArmor(t *rt.Thread, id int, points float64) error {
	return withBody(t, id, func(p *engine.Player) error { return p.SetArmor(points) })
}

// switching makes a function of an id and a boolean.
func switching(set func(p *engine.Player, on bool)) func(t *rt.Thread, id int, on bool) error {
	return func(t *rt.Thread, id int, on bool) error {
		return withBody(t, id, func(p *engine.Player) error {
			set(p, on)
			return nil
		})
	}
}

// strictBool takes true or false, for the calls where a forgotten argument must not mean false.
func strictBool(given rt.Value) (bool, error) {
	on, isBool := given.Bool()
	if !isBool {
		return false, fmt.Errorf("%w: true or false expected, got %s", engine.ErrArgument, rt.TypeName(given))
	}
	return on, nil
}

func setInvincible(t *rt.Thread, kind, givenID, enabled rt.Value) error {
	name, isString := kind.Text()
	switch {
	case !isString:
		return rt.Reason("kind_required")
	case slices.Contains(strings.Fields("vehicle npc prop loot effect elevator"), name):
		return rt.Reason("unsupported_entity_kind")
	case name != "player":
		return rt.Reason("unknown_entity_kind")
	}
	id, isID := rt.ToInt(givenID)
	if !isID {
		return rt.Reason("id_required")
	}
	on, err := strictBool(enabled)
	if err != nil {
		return err
	}
	return switching((*engine.Player).SetGodMode)(t, int(id), on)
}
