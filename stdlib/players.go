package stdlib

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const maxKickReason = 127

func definePlayers(a API) {
	a.Define(allPlayers, "Open77.players.all", "GetPlayers")
	a.Define(playerGetter(playerName), "Open77.players.name", "GetPlayerName")
	a.Define(playerGetter(playerPosition), "Open77.players.position", "GetPlayerPosition")
	a.Define(summarizePlayer, "Open77.players.get", "GetPlayerRead")
	a.Define(playerCapacity, "Open77.players.capacity")
	a.Needing("players.disconnect").Define(kick, "Open77.players.disconnect", "Open77.players.kick", "DropPlayer")

	defineIdentity(a)
	defineSessions(a)
}

func allPlayers(t *rt.Thread) []int {
	return playerIDs(t, func(*engine.Player) bool { return true })
}

func playerName(p *engine.Player) any { return p.Name }

func playerCapacity(i *engine.Instance) int { return i.Host.Config.Network.MaximumPlayers }

// location is a position together with the routing bucket that it is in.
type location struct {
	engine.Vector
	Bucket int
}

// playerPosition returns a player's location, or nil if it is not known.
func playerPosition(p *engine.Player) any {
	if !p.HasPosition() {
		return nil
	}
	return location{Vector: p.Life.Position, Bucket: p.Bucket}
}

// playerSummary is the result of Open77.players.get. A field is nil if the player has no body for it to describe,
// or if the caller has no permission to read it.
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

func summarizePlayer(i *engine.Instance, id int) (*playerSummary, error) {
	p, err := knownPlayer(i, id)
	if err != nil {
		return nil, err
	}
	row := &playerSummary{
		PlayerID:   p.ID,
		UserID:     p.Identifier,
		Name:       p.Name,
		Identifier: p.Identifier,
		Bucket:     p.Bucket,
		Fresh:      hasFreshPosition(p),
		Ready:      p.Gate.IsOpen(),
		Guest:      p.IsGuest(),
		Bot:        p.Bot,
	}
	if p.Life != nil {
		row.addBody(i, p)
	}
	return row, nil
}

// addBody fills in as much of a body as the game reports, and the reading resource may see.
func (row *playerSummary) addBody(reader *engine.Instance, p *engine.Player) {
	life := p.Life
	if p.HasPosition() {
		row.Position = &life.Position
		row.AgeMs = new(positionAgeMs(p))
	}
	row.Heading = headingOf(p)
	row.Yaw = row.Heading
	row.Velocity = extra(p, &life.Velocity)
	row.Speed = speedOf(p)
	row.StateFlags = new(0)
	row.Flags = &motionFlags{}

	if p.HasHealth() && slices.ContainsFunc(readsStats, reader.Allowed) {
		row.Health = &life.Health
		row.MaxHealth = &life.MaxHealth
		row.Armor = extra(p, &life.Armor)
		row.GodMode = extra(p, &life.GodMode)
	}
	if reader.Allowed(readsLife) {
		row.LifePhase = &life.Phase
		row.Alive = new(life.Phase == engine.Alive)
		row.Dead = new(life.Phase == engine.Dead)
		row.Ghosted = extra(p, &life.Ghosted)
		row.FallDamage = extra(p, new(!life.Has(engine.FlagNoFallDamage)))
	}
}

// extra returns a fact about a body, or nil on a game that has no extras and so never reports that fact.
func extra[T any](p *engine.Player, fact *T) *T {
	if !p.GameCan(engine.CanExtras) {
		return nil
	}
	return fact
}

// headingOf returns where a body faces, or nil if that is not known.
func headingOf(p *engine.Player) *float64 {
	if !p.HasHeading() {
		return nil
	}
	return &p.Life.Heading
}

func speedOf(p *engine.Player) *float64 { return extra(p, new(p.Life.Velocity.Length())) }

func positionAgeMs(p *engine.Player) int { return int(p.PositionAge().Milliseconds()) }

func hasFreshPosition(p *engine.Player) bool { return p.HasPosition() && p.PositionAge() == 0 }

func kick(i *engine.Instance, id int, given *string) error {
	p, err := presentPlayer(i, id)
	if err != nil {
		return err
	}
	reason := strings.TrimSpace(orDefault(given, ""))
	if !isOneLine(reason, maxKickReason) {
		return fmt.Errorf("%w: it must be at most %d bytes, with no control characters", errReason, maxKickReason)
	}

	i.Effect(func() {
		p.AnnounceKick(engine.ByResource)
		p.Kick(reason)
	})
	return nil
}
