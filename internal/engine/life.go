package engine

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// Refusals to change a life.
const (
	ErrNotAlive     = rt.Reason("player_not_alive")
	errInvalidState = rt.Reason("invalid_state")
	ErrPosition     = rt.Reason("invalid_position")
	ErrHeading      = rt.Reason("invalid_heading")
	ErrArgument     = rt.Reason("invalid_argument")
)

// The phases of a life. Here a change takes no time, so there are none between.
const (
	Alive = "alive"
	Dead  = "dead"
)

const (
	defaultMaxHealth = 100
	maxGraceMs       = 60_000
)

// Life is a player's body. A Game keeps Position, Velocity and Heading up to
// date; all other changes go through the Player's methods.
type Life struct {
	Phase     string
	Revision  int
	ChangedAt int64 // the tick
	Position  Vector
	Velocity  Vector
	Heading   float64
	Vitals
	Stats   Stats
	Death   Death // the latest
	GraceMs int   // of the latest revival
	// Flags are for the Game to honour. Frozen, Hidden and Ghosted repeat three of them.
	Flags                   Flags
	Frozen, Hidden, Ghosted bool

	graceEnds time.Duration // on the loop's clock
	ghost     ghost
}

// Has reports whether the body has a flag.
func (l *Life) Has(flag Flags) bool { return l.Flags&flag != 0 }

// Vitals are a body's points.
type Vitals struct {
	Health, MaxHealth, Armor float64
	GodMode                  bool
}

// Death is how a player died.
type Death struct {
	Killer  int // 0 for none
	Cause   string
	Weapon  string
	Impulse *Vector
	Attack  string // the kind of the damage that did it, if any
}

// Game is the world that the players are in. The loop calls it.
type Game interface {
	// Changed says that the host gave a player a body, moved it, or ended or
	// renewed its life. The reason is that of the client's player:life event.
	Changed(p *Player, reason string)
	// Receive may take an event from a client for itself, by reporting true.
	Receive(p *Player, event string, args []rt.Value) bool
	// Left says that a player has gone.
	Left(p *Player)
}

// noGame is a world in which players stay where they are put.
type noGame struct{}

func (noGame) Changed(*Player, string)                  {}
func (noGame) Receive(*Player, string, []rt.Value) bool { return false }
func (noGame) Left(*Player)                             {}

// createBody gives the player a body, once. Announcing again revives nobody.
func (p *Player) createBody() {
	if p.Life != nil {
		return
	}
	p.Life = &Life{Vitals: Vitals{Health: defaultMaxHealth, MaxHealth: defaultMaxHealth}, Stats: newStats()}
	p.setPhase(Alive, "incarnated")
	p.announceScope("EnteredScope", "incarnated")
}

// endLife stops all that goes on for the body of a player who has left.
func (p *Player) endLife() {
	if p.Life == nil {
		return
	}
	p.endLeases(EndDisconnected)
	p.clearGhost()
	p.host.Loop.Clear(&p.Life.Stats.regenTimer)
	p.announceScope("LeftScope", EndDisconnected)
}

func (p *Player) setPhase(phase, reason string) {
	life := p.Life
	life.Phase, life.ChangedAt = phase, p.host.Tick()
	life.Revision++
	life.Stats.StaminaRevision++
	p.updateFlags()
	p.AnnounceLife(reason)
	p.host.Emit(wire.OnPlayerLifeStateChanged, p.ID, life.Revision, phase, reason)
	p.statsChanged(reason)
}

// AnnounceLife tells the game and the player's client of a change to their Life.
func (p *Player) AnnounceLife(reason string) {
	p.host.Game.Changed(p, reason)
	life := p.Life
	p.Send(wire.PlayerLife, struct {
		Reason, Phase                        string
		Position                             Vector
		Heading, Health                      float64
		Bucket                               int
		Frozen, Hidden, Ghosted              bool `lua:",omitzero"`
		NoFallDamage, NoDriveBy, KnockedDown bool `lua:",omitzero"`
	}{
		reason, life.Phase, life.Position, life.Heading, life.Health, p.Bucket, life.Frozen, life.Hidden, life.Ghosted,
		life.Has(FlagNoFallDamage), life.Has(FlagNoDriveBy), life.Has(FlagKnockedDown),
	})
}

// Placement is where to put a player. What is nil stays as it is.
type Placement struct {
	Position *Vector
	Heading  *float64
	Bucket   *int
}

// Check refuses a placement that cannot be carried out.
func (at Placement) Check() error {
	switch {
	case at.Position != nil && !at.Position.IsFinite():
		return ErrPosition
	case at.Heading != nil && !IsFinite(*at.Heading):
		return ErrHeading
	case at.Bucket != nil && !IsBucket(*at.Bucket):
		return ErrBucket
	}
	return nil
}

func (p *Player) place(at Placement) error {
	if err := at.Check(); err != nil {
		return err
	}
	if at.Bucket != nil {
		_ = p.SetBucket(*at.Bucket) // Check has passed it.
	}
	if at.Position != nil {
		p.Life.Position = *at.Position
	}
	if at.Heading != nil {
		p.Life.Heading = *at.Heading
	}
	return nil
}

// Teleport moves a living player. Like the methods below it needs a Life, and
// leaves the gate to Instance.MayPlace.
func (p *Player) Teleport(to Placement) error {
	if p.Life.Phase != Alive {
		return ErrNotAlive
	}
	err := p.place(to)
	if err == nil {
		p.AnnounceLife("teleported")
	}
	return err
}

// Turn makes a living player face a heading, and lets them keep moving.
func (p *Player) Turn(heading float64) error {
	if p.Life.Phase != Alive {
		return ErrNotAlive
	}
	err := p.place(Placement{Heading: &heading})
	if err == nil {
		p.AnnounceLife("turned")
	}
	return err
}

// Kill ends a living player's life.
func (p *Player) Kill(death Death) error {
	life := p.Life
	if life.Phase != Alive {
		return errInvalidState
	}
	life.Health, life.Death, life.graceEnds = 0, death, 0
	p.clearGhost()
	p.endLeases(EndDied)
	p.setPhase(Dead, "killed")
	p.announceDeath(death)
	return nil
}

func (p *Player) announceDeath(death Death) {
	// A cause or weapon that is not UTF-8 is the only fault possible, and the option mends that.
	context, _ := json.Marshal(struct {
		Killer   int    `json:"killer"`
		Cause    string `json:"cause"`
		Weapon   string `json:"weapon"`
		Position Vector `json:"position"`
	}{death.Killer, death.Cause, death.Weapon, p.Life.Position}, jsontext.AllowInvalidUTF8(true))
	p.host.Emit(wire.PlayerDied, p.ID, string(context))
	if death.Killer != 0 {
		p.host.Emit(wire.PlayerKilled, p.ID, death.Killer, string(context))
	}
}

// Revive brings a dead player back with a fraction of their health and all
// their stamina: where they fell, or with a placement as a respawn. For graceMs
// they take no damage.
func (p *Player) Revive(at *Placement, health float64, graceMs int) error {
	life := p.Life
	if life.Phase != Dead {
		return errInvalidState
	}
	if !(health > 0 && health <= 1) {
		return fmt.Errorf("%w: health is a fraction above 0 and at most 1", ErrArgument)
	}
	if graceMs < 0 || graceMs > maxGraceMs {
		return fmt.Errorf("%w: graceMs must be from 0 to %d", ErrArgument, maxGraceMs)
	}
	reason, event := "revived", wire.PlayerRevived
	if at != nil {
		if err := p.place(*at); err != nil {
			return err
		}
		p.endLeases(EndRespawned)
		reason, event = "respawned", wire.PlayerRespawned
	}
	life.Health, life.GraceMs = health*life.MaxHealth, graceMs
	life.graceEnds = p.host.Loop.Now() + time.Duration(graceMs)*time.Millisecond
	if life.Stats.Stamina < life.Stats.MaxStamina {
		_ = p.SetStamina(life.Stats.MaxStamina) // The maximum is finite.
	}
	p.setPhase(Alive, reason)
	p.host.Emit(event, p.ID)
	return nil
}
