package gamemodes

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/host/arena"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/internal/sim"
)

// sighting is a player in arena:state.
type sighting struct {
	ID                 int
	Alive              bool
	Health             float64
	Position, Velocity engine.Vector
}

// step lets one step of the arena pass, and returns the players as a client was sent them.
func (g game) step(viewer *sim.Player) []sighting {
	g.Loop.Advance(arena.Step)
	var state struct{ Players []sighting }
	payload := viewer.ArenaState[len(`["arena:state",`) : len(viewer.ArenaState)-len("]")]
	must(g.t, json.Unmarshal(payload, &state, json.MatchCaseInsensitiveNames(true)))
	return state.Players
}

func (g game) place(id int, x, y float64) {
	g.lua("practice", fmt.Sprintf("assert(Open77.players.teleport(%d, {x = %g, y = %g, z = 0}))", id, x, y))
}

// practise starts a game in which nobody dies or heals, with Ada in the middle.
func practise(t testing.TB, plan *rig.Plan, seed uint64, ping time.Duration, tunables ...string) (game, *sim.Player) {
	g := start(t, plan, seed)
	harmless := []string{"healthCap 0", "startHealth 10000", "decayAmount 0", "vampire 0", "damage 1"}
	for _, setting := range append(harmless, tunables...) {
		g.Type("tunables set practice " + setting)
	}
	ada := g.spawn(g.Join("Ada", "ada", ping))
	g.place(ada.ID, 0, 0)
	return g, ada
}

// hitShare returns the share of Ada's shots that hit. Bob strafes, and she aims at where he was viewAge ago.
func hitShare(t *testing.T, ping, viewAge time.Duration, tunables ...string) float64 {
	g, ada := practise(t, planOf(t, "practice"), 1, ping, tunables...)
	defer g.close()
	bob := g.spawn(g.Join("Bob", "bob", 0))
	g.place(bob.ID, 400, 0)
	const steps = 2400
	var seen []sighting
	for n := range steps + 40 {
		seen = append(seen, g.step(ada)[1])
		g.emit(bob, "arena:input", object{"yaw": 0, "right": 1 - 2*((n+14)/28%2)})
		if n < 39 {
			continue
		}
		at := float64(n) - float64(viewAge)/float64(arena.Step)
		older := seen[int(at)].Position
		newer := seen[int(math.Ceil(at))].Position
		target := older.Plus(newer.Minus(older).Times(at - math.Floor(at)))
		g.emit(ada, "arena:input", object{"yaw": math.Atan2(target.Y, target.X) * 180 / math.Pi, "fire": true})
	}
	return (10000 - seen[len(seen)-1].Health) / (steps / 2)
}

func TestAntilagHitsWhatTheShooterSaw(t *testing.T) {
	for _, ping := range []time.Duration{50, 150, 240} {
		ping *= time.Millisecond
		with := hitShare(t, ping, ping)
		without := hitShare(t, ping, ping, "antilag false")
		t.Logf("%s: %.3f, and %.3f without", ping, with, without)
		if with < 0.95 || without > 0.85 {
			t.Fail()
		}
	}
}

func TestAClaimOfMoreDelayGainsNothing(t *testing.T) {
	const claimed = 600 * time.Millisecond
	atClaim := hitShare(t, claimed, claimed)
	atLimit := hitShare(t, claimed, arena.MaxRewind)
	if atClaim > 0.3 || atLimit < 0.95 {
		t.Fatalf("%.3f hit at the claimed delay, and %.3f at the limit", atClaim, atLimit)
	}
}

func TestNoInputIsFasterThanRunning(t *testing.T) {
	g, ada := practise(t, planOf(t, "practice"), 1, 0)
	defer g.close()
	odd := []any{1, -1, 1e308, -1e308, 1 << 62, 5e-324, "9", true, object{}, 0.5, 50}
	var last engine.Vector
	var fastest float64
	for n := range 4000 {
		for burst := range 1 + n%7 {
			// Each field changes at its own pace, so that many combinations come up.
			input := object{
				"forward": odd[n/40%len(odd)],
				"right":   odd[n/90%len(odd)],
				"yaw":     n + burst,
				"pitch":   odd[burst],
				"jump":    n/200%2 == 0,
				"speed":   999,
			}
			if n/500%2 == 1 {
				input["yaw"] = odd[n%len(odd)]
			}
			g.emit(ada, "arena:input", input)
		}
		now := g.step(ada)[0].Position
		fastest = max(fastest, math.Hypot(now.X-last.X, now.Y-last.Y)/arena.Step.Seconds())
		last = now
	}
	if math.Abs(fastest-arena.RunSpeed) > 1 { // positions are rounded
		t.Fatalf("the top speed was %g", fastest)
	}
}

// sideways returns a bot's speed round the middle, anticlockwise.
func sideways(bot sighting) float64 {
	return (bot.Position.X*bot.Velocity.Y - bot.Position.Y*bot.Velocity.X) / bot.Position.Length()
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// strafing is how a bot has moved.
type strafing struct {
	// speeds has its speed in each step, and reversals the seconds that each change of direction took.
	speeds, reversals []float64
	// widestDrift is the furthest that it got, sideways, from where it began.
	widestDrift float64
}

// watchBot measures the strafing of the only bot, which is set to a speed.
func (g game) watchBot(viewer *sim.Player, speed float64) (seen strafing) {
	var drift float64
	// These are the time and the sideways speed at which the bot was last at full speed.
	var cruisedAt, cruisedWith float64
	last := g.step(viewer)[1]
	for n := range enginetest.Rounds(int(10 * time.Minute / arena.Step)) {
		bot := g.step(viewer)[1]
		if bot.Position.Z != 0 {
			g.t.Fatal("it jumped")
		}
		seen.speeds = append(seen.speeds, bot.Position.Minus(last.Position).Length()/arena.Step.Seconds())
		drift += sideways(bot) * arena.Step.Seconds()
		seen.widestDrift = max(seen.widestDrift, math.Abs(drift))
		last = bot

		if math.Abs(sideways(bot)) > 0.95*speed {
			now := float64(n) * arena.Step.Seconds()
			if cruisedWith*sideways(bot) < 0 {
				seen.reversals = append(seen.reversals, now-cruisedAt)
			}
			cruisedAt = now
			cruisedWith = sideways(bot)
		}
	}
	return seen
}

func TestTheBotStrafesAsItIsSet(t *testing.T) {
	const acceleration = 3200
	plan := planOf(t, "practice")
	for seed := range uint64(enginetest.Rounds(20)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			speed := []float64{320, 320, 320, 240}[seed%4]
			g, ada := practise(t, plan, seed, 0, "botFires false", fmt.Sprint("botSpeed ", speed))
			defer g.close()
			g.Type("practice bot")
			seen := g.watchBot(ada, speed)

			if cruise := median(seen.speeds); math.Abs(cruise/speed-1) > 0.05 {
				t.Errorf("it cruises at %.1f", cruise)
			}
			if fastest := slices.Max(seen.speeds); fastest > arena.RunSpeed+1 {
				t.Errorf("it reaches %.1f", fastest)
			}
			if reversal := median(seen.reversals); math.Abs(reversal-2*speed/acceleration) > 0.03 {
				t.Errorf("a reversal takes %.3f s", reversal)
			}
			if seen.widestDrift < 150 || seen.widestDrift > 280 {
				t.Errorf("it drifts up to %.0f", seen.widestDrift)
			}
		})
	}
}

func TestTheBotFavoursNoSideAfterARespawn(t *testing.T) {
	g, ada := practise(t, planOf(t, "practice"), 1, 0, "botFires false", "respawnMs 100")
	defer g.close()
	g.Type("practice bot")
	anticlockwise := 0
	for range 400 {
		g.lua("practice", "assert(Open77.players.damage(Open77.bots.list()[1], 10000))")
		g.Loop.Advance(300 * time.Millisecond)
		if sideways(g.step(ada)[1]) > 0 {
			anticlockwise++
		}
	}
	if anticlockwise < 165 || anticlockwise > 235 {
		t.Fatalf("%d of 400 began anticlockwise", anticlockwise)
	}
}

func TestTheBotFreesItselfFromAWall(t *testing.T) {
	plan := planOf(t, "practice")
	for seed := range uint64(enginetest.Rounds(20)) {
		// With holds this long, only noticing that it is stuck gets it out of the corner.
		g, ada := practise(t, plan, seed, 0, "botFires false", "holdMinMs 60000", "holdMaxMs 60000", "lane 10000")
		g.Type("practice bot")
		g.place(ada.ID, 700, 600)
		g.place(2, 880, 750)

		var last engine.Vector
		movedAt := 0
		for n := range 2400 {
			at := g.step(ada)[1].Position
			if at.Minus(last).Length() > 100 {
				last = at
				movedAt = n
			} else if n-movedAt > 120 {
				t.Fatalf("seed %d: it has been at %v for 3 s", seed, at)
			}
		}
		g.close()
	}
}

func TestAccuracyRisesWithSkill(t *testing.T) {
	plan := planOf(t, "practice")
	var shares []float64
	for skill := 1; skill <= 5; skill++ {
		g, ada := practise(t, plan, 1, 0)
		g.Type(fmt.Sprint("practice bot ", skill))
		for n := range 240 {
			g.emit(ada, "arena:input", object{"right": 1 - 2*(n%2)})
			g.Loop.Advance(750 * time.Millisecond)
		}
		shares = append(shares, (10000-g.step(ada)[0].Health)/3600)
		g.close()
	}
	t.Logf("%.2f", shares)
	if !slices.IsSorted(shares) || shares[4] < 2*shares[0] {
		t.Fail()
	}
}

// BenchmarkStep has as many bots as players, who all move and fire.
func BenchmarkStep(b *testing.B) {
	for _, count := range []int{4, 16, 64} {
		b.Run(fmt.Sprint("players=", count), func(b *testing.B) {
			g := start(b, planOf(b, "practice", "network.maximumBots=64", "network.maximumPlayers=128"), 1)
			defer g.close()
			for n := range count {
				player := g.spawn(g.Join(fmt.Sprint("P", n), fmt.Sprint(n), 50*time.Millisecond))
				g.emit(player, "chat:submit", "!bot")
			}
			for n := 0; b.Loop(); n++ {
				g.emit(g.Players[n%count], "arena:input", object{"forward": 1, "yaw": n * 37, "fire": true})
				g.Loop.Advance(arena.Step)
			}
			b.ReportMetric(float64(count*len(g.Players[0].ArenaState)), "sent-B/op")
		})
	}
}
