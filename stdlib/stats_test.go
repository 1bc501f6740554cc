package stdlib_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
)

func TestDamage(t *testing.T) {
	const vitals = `fields(GetPlayerHealth(1), "health maxHealth armor")`
	s := newScene(t)
	s.is(`listen("open77:playerDamaged"), players.setArmor(1, 10)`, "listening true")
	s.is(`DamagePlayer(1, 25, 2, "ranged", 77), `+vitals, "true 85.0 100.0 0.0",
		"open77:playerDamaged 1 2 25 ranged 77 unknown 85 100 0")
	s.got(s.ada, "player:health", `..."armor":10.0...`,
		`["player:health",{"health":85.0,"maxHealth":100.0,"armor":0.0,"godMode":false}]`)
	s.is(`fields(stats.get(1), "lastAttacker lastDamage lastAttackKind")`, "2 25.0 ranged")
	s.is(`HealPlayer(1, 99), SetPlayerMaxHealth(1, 50), `+vitals, "true true 50.0 50.0 0.0")
	s.is(`players.damage(1, 0/0)`, "false invalid_argument")
	s.is(`players.damage(1, 1, {cause = "gun"})`, "false invalid_argument")
	s.is(`players.heal(1, -1)`, "false invalid_argument")
	s.is(`players.damage(1, 99, {attacker = 2, kind = "ranged"}), fields(players.getLifeState(1), "killer cause")`,
		"true 2 firearm", "open77:playerDamaged 1 2 99 ranged resource:a unknown 0 50 1")
	s.is(`players.heal(1, 1)`, "false player_not_alive")
	s.is(`players.damage(1, 1)`, "false player_not_alive")
	s.is(`players.setDownedDamageable(1, true), players.damage(1, 1, {attacker = 3}), players.getLifeState(1).killer`,
		"true true 2", "open77:playerDamaged 1 3 1 unknown resource:a unknown 0 50 0")
}

func TestGraceAndGodModeKeepDamageOff(t *testing.T) {
	const hit = `players.damage(1, 5), players.getHealth(1).health`
	s := newScene(t)
	s.is(`players.kill(1), RevivePlayer(1, 0.5, 2000), `+hit, "true true true 50.0")
	s.Advance(2 * time.Second)
	s.is(hit, "true 45.0")
	s.is(`SetEntityInvincible("player", 1, true), `+hit, "true true 45.0")
	s.is(`SetPlayerGodMode(1, false), `+hit, "true true 40.0")
	s.is(`SetEntityInvincible(1, true)`, "false kind_required")
	s.is(`SetEntityInvincible("npc", 1, true)`, "false unsupported_entity_kind")
	s.is(`SetEntityInvincible("cloud", 1, true)`, "false unknown_entity_kind")
	s.is(`SetEntityInvincible("player")`, "false id_required")
	s.is(`SetEntityInvincible("player", 1, 1)`, "false invalid_argument")
}

func TestPools(t *testing.T) {
	s := newScene(t)
	s.is(`stats.setMax(1, "stamina", 120), stats.set(1, "stamina", 60), stats.setHealth(1, 500)`, "true true true")
	s.is(`fields(stats.stamina(1), "pool value current maximum max fraction percentage regenPerSecond regenerating")`,
		"stamina 60.0 60.0 120.0 120.0 0.5 50.0 20.0 true")
	s.got(s.ada, "player:stamina", `..."stamina":100.0...`, `["player:stamina",{"stamina":60.0,"maxStamina":120.0}]`)
	s.is(`listen("open77:playerStatsChanged"), RestorePlayerStamina(1), GetPlayerStats(1).stamina.value`,
		"listening true 120.0", "open77:playerStatsChanged 1 100 100 120 120 4 set")
	s.is(`stats.set(1, "mana", 1)`, "false invalid_stat_pool")
	s.is(`stats.setStaminaMax(1, 0)`, "false invalid_argument")
	s.is(`stats.setRegenRate(1, "health", -1)`, "false invalid_argument")
	s.is(`stats.setRegenEnabled(1, "health", 1)`, "false invalid_argument")
	s.is(`stats.set(1, "health", 0), players.isDead(1), stats.get(9), stats.restoreHealth(1)`,
		"true true nil false player_not_alive", "open77:playerStatsChanged 1 0 100 120 120 5 killed")
}

func TestRegenerationRunsOnlyWhileAPoolIsFilling(t *testing.T) {
	s := newScene(t)
	expectIdle := func() {
		t.Helper()
		before := s.Loop.Turn()
		s.Advance(time.Minute)
		if turns := s.Loop.Turn() - before; turns > 1 {
			t.Errorf("an idle host took %d turns", turns)
		}
	}
	s.is(`SetPlayerHealth(1, 50)`, "true")
	expectIdle()
	s.is(`SetPlayerRegen(1, 10), SetPlayerStamina(1, 0)`, "true true")
	s.Advance(2 * time.Second)
	s.is(`stats.health(1).value, stats.getStamina(1).value`, "70.0 40.0")
	s.is(`SetPlayerRegenEnabled(1, false), stats.setStaminaRegenRate(1, 0)`, "true true")
	expectIdle()
	s.is(`stats.setHealthRegenEnabled(1, true), stats.health(1).regenPerSecond`, "true 10.0")
	s.Advance(time.Minute)
	s.is(`fields(stats.getHealth(1), "value regenerating")`, "100.0 false")
	expectIdle()
	s.is(`players.setHealth(1, 1), players.kill(1)`, "true true")
	expectIdle()
	s.is(`players.revive(1), stats.stamina(1).value, players.setGhosted(1, true)`, "true 100.0 true")
	s.ada.Leave()
	expectIdle()
}

func TestNoSequenceOfCallsLeavesABodyStranded(t *testing.T) {
	calls := []string{
		"players.damage(%d, %d * 20)", "players.kill(%d, {killer = %d})", "RespawnPlayer(%d, 0, 0, 0, 0, %d %% 2)",
		"players.revive(%d, {graceMs = %d})", "buckets.setPlayer(%d, %d %% 2)", "players.spectate(%d, %d)",
		"players.setFrozen(%d, %d > 1)", "players.setVisible(%d, %d == 1)",
		"players.ragdoll(%d, {durationMs = %d * 300})",
		"players.attach(%d, {parentType = 'player', parentId = %d})", "players.setModel(%d, 'Character.N%d')",
		"players.setHoloCallEyes(%d, %d > 1)", "players.setRegen(%d, %d * 40)",
	}
	for seed := range uint64(20) {
		s, random := newScene(t), rand.New(rand.NewPCG(seed, 0))
		for range 60 {
			call := fmt.Sprintf(calls[random.IntN(len(calls))], 1+random.IntN(3), 1+random.IntN(3))
			s.in([]string{"a", "b"}[random.IntN(2)], "("+call+") and 1 or 1", "1")
			s.Advance(time.Duration(random.IntN(300)) * time.Millisecond)
		}
		s.Stop("a")
		s.Stop("b")
		for p := range s.Players() {
			life := p.Life
			if life.Flags != 0 || len(p.Leases())+len(p.Partnered()) > 0 {
				t.Errorf("seed %d: player %d has the flags %b, or a lease", seed, p.ID, life.Flags)
			}
			if life.Health > life.MaxHealth || (life.Health > 0) != (life.Phase == engine.Alive) {
				t.Errorf("seed %d: player %d is %s with %g points", seed, p.ID, life.Phase, life.Health)
			}
		}
	}
}
