package stdlib

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	readsLife = "players.life.read"

	maxImpulse = 1000

	// open77Flags are those that a life state's `flags` has bits for.
	open77Flags = engine.FlagGhosted | engine.FlagFrozen | engine.FlagHidden | engine.FlagNoFallDamage
)

var causes = strings.Fields("unknown firearm melee explosion fall vehicle environment script")

func defineLife(a API) {
	a.Needing(readsLife).Define(aboutLife(lifeState), "Open77.players.getLifeState", "GetPlayerLifeState")
	a.Needing(readsLife).Define(aboutLife(func(p *engine.Player) any { return p.Life.Phase == engine.Dead }),
		"Open77.players.isDead", "IsPlayerDead")
	a.Needing("players.life.resync").Define(resyncLife, "Open77.players.requestLifeResync", "RequestPlayerLifeResync")
	a.Needing("players.teleport").Define(teleport, "Open77.players.teleport")
	a.Needing("players.teleport").Define(setHeading, "Open77.players.setHeading")
	a.Needing("players.life.kill").Define(kill, "Open77.players.kill")
	a.Needing("players.life.kill").Define(killPositional, "KillPlayer")
	a.Needing("players.life.revive").Define(revive, "Open77.players.revive")
	a.Needing("players.life.revive").Define(revivePositional, "RevivePlayer")
	a.Needing("players.life.respawn").Define(respawn, "Open77.players.respawn")
	a.Needing("players.life.respawn").Define(respawnPositional, "RespawnPlayer")
	defineBodyFlags(a)
	defineSpectating(a)
	defineRagdoll(a)
	defineModels(a)
	defineAttachments(a)
	defineScreen(a)
	defineWanted(a)
	defineSeats(a)
}

func lifeState(p *engine.Player) any {
	life, death := p.Life, p.Life.Death
	return struct {
		PlayerID                   int `lua:"playerId"`
		Revision, Bucket           int
		ChangedAtServerTick        int64
		Phase, Cause, Weapon       string
		Killer                     int
		KillerPlayerID             int `lua:"killerPlayerId"`
		Health, Yaw                float64
		Position, Impulse          engine.Vector
		GraceMs, GraceMilliseconds int
		Flags                      engine.Flags
		Frozen, Visible, Ghosted   bool
	}{
		PlayerID: p.ID, Revision: life.Revision, Bucket: p.Bucket, ChangedAtServerTick: life.ChangedAt,
		Phase: life.Phase, Cause: cmp.Or(death.Cause, "unknown"), Weapon: death.Weapon,
		Killer: death.Killer, KillerPlayerID: death.Killer,
		Health: life.Health / life.MaxHealth, Yaw: life.Heading,
		Position: life.Position, Impulse: orDefault(death.Impulse, engine.Vector{}),
		GraceMs: life.GraceMs, GraceMilliseconds: life.GraceMs,
		Flags: life.Flags & open77Flags, Frozen: life.Frozen, Visible: !life.Hidden, Ghosted: life.Ghosted,
	}
}

// withBody runs something that places or hurts a player, if the gate allows it.
func withBody(t *rt.Thread, id int, act func(p *engine.Player) error) error {
	p, err := presentPlayer(engine.InstanceOf(t), id)
	if err != nil {
		return err
	}
	if err := passGate(t, p); err != nil {
		return err
	}
	return act(p)
}

// passGate asks the gate for a player's body, and pays for a change to it.
func passGate(t *rt.Thread, p *engine.Player) error {
	t.Charge(200)
	return engine.InstanceOf(t).MayPlace(t, p)
}

// checkRange refuses an option that was given and is out of its range.
func checkRange(name string, given *float64, least, most float64) error {
	if isOutside(given, least, most) {
		return fmt.Errorf("%w: %s must be from %g to %g", engine.ErrArgument, name, least, most)
	}
	return nil
}

func resyncLife(i *engine.Instance, id int) error {
	p, err := presentPlayer(i, id)
	if err != nil {
		return err
	}
	if p.Life == nil {
		return engine.ErrNotIncarnated
	}
	i.Effect(func() { p.AnnounceLife("changed") })
	return nil
}

type teleportOptions struct {
	Heading *float64
	Bucket  *int
	// The rest has nothing to act on, since a move takes no time here and nobody is in a vehicle.
	Fade, Dismount                 bool
	FadeOutMs, FadeInMs, TimeoutMs *float64
}

func teleport(t *rt.Thread, i *engine.Instance, id int, to rt.Value, given *teleportOptions) (rt.Value, error) {
	if id <= 0 {
		return rt.Nil, errPlayerNumber
	}
	options := orDefault(given, teleportOptions{})
	destination, err := pointOf(to)
	placement := engine.Placement{Position: &destination, Heading: options.Heading, Bucket: options.Bucket}
	err = cmp.Or(err, placement.Check(),
		checkRange("fadeOutMs", options.FadeOutMs, 0, maxFadeMs),
		checkRange("fadeInMs", options.FadeInMs, 0, maxFadeMs),
		checkRange("timeoutMs", options.TimeoutMs, 1000, 30000))
	if err != nil {
		return rt.Nil, err
	}
	var arrivedAt engine.Vector // A game may put the body at the nearest free place.
	err = withBody(t, id, func(p *engine.Player) error {
		err := p.Teleport(placement)
		arrivedAt = p.Life.Position
		return err
	})
	if err != nil {
		return rt.Nil, err
	}
	arrival := newPromise(i)
	return arrival.object, arrival.resolve(rt.ToValue(struct {
		engine.Vector
		State string
	}{arrivedAt, "settled"}))
}

func setHeading(t *rt.Thread, id int, given rt.Value) error {
	if id <= 0 {
		return errPlayerNumber
	}
	heading, isNumber := rt.ToFloat(given)
	if !isNumber {
		return engine.ErrHeading
	}
	return withBody(t, id, func(p *engine.Player) error { return p.Turn(heading) })
}

// scriptedDeath is a death of which a resource has said nothing more.
func scriptedDeath(i *engine.Instance) engine.Death {
	return engine.Death{Cause: "script", Weapon: "resource:" + i.Name()}
}

type killOptions struct {
	Killer        int
	Cause, Weapon string
	Impulse       perAxis
}

func kill(t *rt.Thread, id int, given *killOptions) error {
	options := orDefault(given, killOptions{})
	death := scriptedDeath(engine.InstanceOf(t))
	death.Killer = options.Killer
	death.Cause = cmp.Or(options.Cause, death.Cause)
	death.Weapon = cmp.Or(options.Weapon, death.Weapon)
	if !slices.Contains(causes, death.Cause) {
		return fmt.Errorf("%w: cause must be one of %s", engine.ErrArgument, strings.Join(causes, ", "))
	}
	capped := func(f float64) float64 { return min(max(f, -maxImpulse), maxImpulse) }
	impulse := options.Impulse
	death.Impulse = &engine.Vector{X: capped(impulse.X), Y: capped(impulse.Y), Z: capped(impulse.Z)}
	if !death.Impulse.IsFinite() {
		return fmt.Errorf("%w: the impulse must be made of numbers", engine.ErrArgument)
	}
	return withBody(t, id, func(p *engine.Player) error { return p.Kill(death) })
}

func killPositional(t *rt.Thread, id int, killer *int, cause, weapon *string, x, y, z *float64) error {
	options := killOptions{Killer: orDefault(killer, 0), Cause: orDefault(cause, ""), Weapon: orDefault(weapon, "")}
	options.Impulse.X, options.Impulse.Y, options.Impulse.Z = orDefault(x, 0), orDefault(y, 0), orDefault(z, 0)
	return kill(t, id, &options)
}

type reviveOptions struct {
	Health  *float64
	GraceMs *int
}

func revive(t *rt.Thread, id int, given *reviveOptions) error {
	options := orDefault(given, reviveOptions{})
	return withBody(t, id, func(p *engine.Player) error {
		return p.Revive(nil, orDefault(options.Health, 0.2), orDefault(options.GraceMs, 3000))
	})
}

func revivePositional(t *rt.Thread, id int, health *float64, graceMs *int) error {
	return revive(t, id, &reviveOptions{health, graceMs})
}

type respawnOptions struct {
	engine.Placement
	reviveOptions
}

func respawn(t *rt.Thread, id int, given *respawnOptions) error {
	options := orDefault(given, respawnOptions{})
	at := options.Placement
	at.Heading = cmp.Or(at.Heading, new(0.0))
	at.Bucket = cmp.Or(at.Bucket, new(0))
	return withBody(t, id, func(p *engine.Player) error {
		if at.Position == nil || at.Check() != nil {
			return fmt.Errorf("%w: a respawn needs a position, and a valid heading and bucket", engine.ErrArgument)
		}
		return p.Revive(&at, orDefault(options.Health, 1), orDefault(options.GraceMs, 5000))
	})
}

func respawnPositional(
	t *rt.Thread, id int, x, y, z float64, yaw *float64, bucket *int, health *float64, grace *int,
) error {
	at := engine.Placement{Position: &engine.Vector{X: x, Y: y, Z: z}, Heading: yaw, Bucket: bucket}
	return respawn(t, id, &respawnOptions{at, reviveOptions{health, grace}})
}
