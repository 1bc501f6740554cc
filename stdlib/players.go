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

// playerPosition returns a player's location, or nil if they have no body.
func playerPosition(p *engine.Player) any {
	if p.Life == nil {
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
		Fresh:      p.Life != nil,
		Ready:      p.Gate.IsOpen(),
		Guest:      p.IsGuest(),
		Bot:        p.Bot,
	}
	if p.Life != nil {
		row.addBody(i, p.Life)
	}
	return row, nil
}

// addBody fills in as much of a body as the game reports, and the reading resource may see.
func (row *playerSummary) addBody(reader *engine.Instance, life *engine.Life) {
	game := reader.Host.GameStatus.Abilities
	if game.Has(engine.CanPositions) {
		row.Position = &life.Position
		row.Heading = &life.Heading
		row.Yaw = &life.Heading
	}
	if game.Has(engine.CanExtras) {
		row.Velocity = &life.Velocity
		row.Speed = new(life.Velocity.Length())
	}
	row.AgeMs = new(0)
	row.StateFlags = new(0)
	row.Flags = &motionFlags{}

	if game.Has(engine.CanHealth) && slices.ContainsFunc(readsStats, reader.Allowed) {
		row.Health = &life.Health
		row.MaxHealth = &life.MaxHealth
		row.Armor = &life.Armor
		row.GodMode = &life.GodMode
	}
	if reader.Allowed(readsLife) {
		row.LifePhase = &life.Phase
		row.Alive = new(life.Phase == engine.Alive)
		row.Dead = new(life.Phase == engine.Dead)
		row.Ghosted = &life.Ghosted
		row.FallDamage = new(!life.Has(engine.FlagNoFallDamage))
	}
}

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
