package stdlib

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxKickReason = 127

	errPlayerID       = rt.Reason("invalid_player_id")
	errPlayerNumber   = rt.Reason("invalid_player")
	errPlayerGone     = rt.Reason("player_unavailable")
	errPlayerReason   = rt.Reason("invalid_reason")
	errPlayerDuration = rt.Reason("invalid_duration")
	errPlayerOptions  = rt.Reason("invalid_options")
)

func definePlayers(a API) {
	a.Define(func(t *rt.Thread, i *engine.Instance) []int { return playerIDs(t, i, nil) },
		"Open77.players.all", "GetPlayers")
	a.Define(about(func(p *engine.Player) any { return p.Name }), "Open77.players.name", "GetPlayerName")
	a.Define(about(position), "Open77.players.position", "GetPlayerPosition")
	a.Define(summary, "Open77.players.get", "GetPlayerRead")
	a.Define(func(i *engine.Instance) int { return i.Host.Config.Network.MaximumPlayers }, "Open77.players.capacity")
	a.Needing("players.disconnect").Define(kick, "Open77.players.disconnect", "Open77.players.kick", "DropPlayer")
	defineIdentity(a)
	defineSessions(a)
}

// about makes a function that tells something of a player, or gives nil for an unknown id.
func about(tell func(p *engine.Player) any) rt.GoFunction {
	return func(t *rt.Thread) int {
		t.Charge(64)
		p := engine.InstanceOf(t).Host.Player(int(t.IntArg(1)))
		if p == nil {
			return t.Return(rt.Nil)
		}
		return t.Return(t.ToValue(tell(p)))
	}
}

// aboutLife is about for what only a player with a body has.
func aboutLife(tell func(p *engine.Player) any) rt.GoFunction {
	return about(func(p *engine.Player) any {
		if p.Life == nil {
			return nil
		}
		return tell(p)
	})
}

// readingPlayer is about for a function that gives a reason when it has no answer.
func readingPlayer[T any](tell func(i *engine.Instance, p *engine.Player) (T, error)) any {
	return func(i *engine.Instance, id int) (answer T, err error) {
		p, err := knownPlayer(i, id)
		if err != nil {
			return answer, err
		}
		return tell(i, p)
	}
}

// knownPlayer finds a player to read, who may be one whose disconnect handlers are running.
func knownPlayer(i *engine.Instance, id int) (*engine.Player, error) {
	if id <= 0 {
		return nil, errPlayerID
	}
	if p := i.Host.Player(id); p != nil {
		return p, nil
	}
	return nil, engine.ErrNoPlayer
}

// presentPlayer finds a player to act on.
func presentPlayer(i *engine.Instance, id int) (*engine.Player, error) {
	p, err := knownPlayer(i, id)
	if err == nil && p.Gone != "" {
		return nil, engine.ErrNoPlayer
	}
	return p, err
}

// availablePlayer is presentPlayer for the calls that Open77 gives other names for the same two refusals.
func availablePlayer(i *engine.Instance, id int) (*engine.Player, error) {
	if id <= 0 {
		return nil, errPlayerNumber
	}
	if p := i.Host.Present(id); p != nil {
		return p, nil
	}
	return nil, errPlayerGone
}

func playerIDs(t *rt.Thread, i *engine.Instance, wanted func(*engine.Player) bool) (ids []int) {
	for p := range i.Host.Players() {
		t.Charge(1)
		if wanted == nil || wanted(p) {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

type location struct {
	engine.Vector
	Bucket int
}

func position(p *engine.Player) any {
	if p.Life == nil {
		return nil
	}
	return location{p.Life.Position, p.Bucket}
}

// playerSummary leaves nil what a player without a body lacks, and what the caller has no permission to read.
type playerSummary struct {
	PlayerID                 int    `lua:"playerId"`
	UserID                   string `lua:"userId"`
	Name, Identifier         string
	Bucket                   int
	Fresh, Ready, Guest, Bot bool

	Position, Velocity  *engine.Vector
	Heading, Yaw, Speed *float64
	AgeMs, StateFlags   *int
	Flags               *motionFlags

	Health, MaxHealth, Armor *float64
	GodMode                  *bool

	Alive, Dead, Ghosted, FallDamage *bool
	LifePhase                        *string
}

// motionFlags says which parts of its pose a client reports. No client here reports any.
type motionFlags struct{ AnimationValid, WeaponValid, CombatValid bool }

func summary(i *engine.Instance, id int) (*playerSummary, error) {
	p, err := knownPlayer(i, id)
	if err != nil {
		return nil, err
	}
	life := p.Life
	row := &playerSummary{
		PlayerID: p.ID, UserID: p.Identifier, Name: p.Name, Identifier: p.Identifier, Bucket: p.Bucket,
		Fresh: life != nil, Ready: p.Gate.IsOpen(), Guest: p.IsGuest(), Bot: p.Bot,
	}
	if life == nil {
		return row, nil
	}
	row.Position, row.Velocity, row.Speed = &life.Position, &life.Velocity, new(life.Velocity.Length())
	row.Heading, row.Yaw = &life.Heading, &life.Heading
	row.AgeMs, row.StateFlags, row.Flags = new(0), new(0), &motionFlags{}
	if slices.ContainsFunc(readsStats, i.Allowed) {
		row.Health, row.MaxHealth, row.Armor, row.GodMode = &life.Health, &life.MaxHealth, &life.Armor, &life.GodMode
	}
	if i.Allowed(readsLife) {
		row.LifePhase, row.Alive, row.Dead = &life.Phase, new(life.Phase == engine.Alive), new(life.Phase == engine.Dead)
		row.Ghosted, row.FallDamage = &life.Ghosted, new(!life.Has(engine.FlagNoFallDamage))
	}
	return row, nil
}

func kick(i *engine.Instance, id int, given *string) error {
	p, err := presentPlayer(i, id)
	if err != nil {
		return err
	}
	reason := strings.TrimSpace(orDefault(given, ""))
	if len(reason) > maxKickReason || strings.ContainsFunc(reason, unicode.IsControl) {
		return fmt.Errorf("%w: it must be at most %d bytes, with no control characters", errPlayerReason, maxKickReason)
	}
	i.Effect(func() {
		p.AnnounceKick(engine.ByResource)
		p.Kick(reason)
	})
	return nil
}
