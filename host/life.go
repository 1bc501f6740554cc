package host

import rt "github.com/readyroom/readyroom/runtime"

// Refusals to change a life.
const (
	ErrNotAlive     = rt.Reason("player_not_alive")
	ErrInvalidState = rt.Reason("invalid_state")
	ErrPosition     = rt.Reason("invalid_position")
	ErrArgument     = rt.Reason("invalid_argument")
)

// The phases of a life. Here a change takes no time, so there are none between.
const (
	Alive = "alive"
	Dead  = "dead"
)

const defaultMaxHealth = 100

// Life is a player's body. A Game keeps Position and Heading up to date; all
// other changes go through the Player's methods.
type Life struct {
	Phase     string
	Revision  int
	ChangedAt int64 // the tick
	Position  Vector
	Heading   float64
	Vitals
	Death Death // the latest
	// The rest is for the Game to honour.
	GraceMs                 int
	Frozen, Hidden, Ghosted bool
}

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
}

// Game is the world that the players are in. The loop calls it.
type Game interface {
	// Attach comes first, from New.
	Attach(h *Host)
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

func (noGame) Attach(*Host)                             {}
func (noGame) Changed(*Player, string)                  {}
func (noGame) Receive(*Player, string, []rt.Value) bool { return false }
func (noGame) Left(*Player)                             {}

// incarnate gives the player a body, once. Announcing again revives nobody.
func (p *Player) incarnate() {
	if p.Life == nil {
		p.Life = &Life{Vitals: Vitals{Health: defaultMaxHealth, MaxHealth: defaultMaxHealth}}
		p.setPhase(Alive, "incarnated")
	}
}

func (p *Player) setPhase(phase, reason string) {
	life := p.Life
	life.Phase, life.ChangedAt = phase, p.host.Tick()
	life.Revision++
	p.AnnounceLife(reason)
	p.host.Emit("onPlayerLifeStateChanged", p.ID, life.Revision, phase, reason)
}

// AnnounceLife tells the game and the player's client of a change to their Life.
func (p *Player) AnnounceLife(reason string) {
	p.host.Game.Changed(p, reason)
	life := p.Life
	p.Send("player:life", struct {
		Reason, Phase           string
		Position                Vector
		Heading, Health         float64
		Bucket                  int
		Frozen, Hidden, Ghosted bool `lua:",omitzero"`
	}{reason, life.Phase, life.Position, life.Heading, life.Health, p.Bucket, life.Frozen, life.Hidden, life.Ghosted})
}

// Placement is where to put a player. What is nil stays as it is.
type Placement struct {
	Position *Vector
	Heading  *float64
	Bucket   *int
}

func (p *Player) place(at Placement) error {
	if at.Position != nil && !at.Position.IsFinite() || at.Heading != nil && !IsFinite(*at.Heading) {
		return ErrPosition
	}
	if at.Bucket != nil {
		if err := p.SetBucket(*at.Bucket); err != nil {
			return err
		}
	}
	if at.Position != nil {
		p.Life.Position = *at.Position
	}
	if at.Heading != nil {
		p.Life.Heading = *at.Heading
	}
	return nil
}

// SetBucket moves the player to a routing bucket.
func (p *Player) SetBucket(bucket int) error {
	if bucket < 0 {
		return ErrArgument
	}
	if previous := p.Bucket; previous != bucket {
		p.Bucket = bucket
		p.host.Emit("onPlayerBucketChange", p.ID, bucket, previous)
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

// Kill ends a living player's life.
func (p *Player) Kill(death Death) error {
	if p.Life.Phase != Alive {
		return ErrInvalidState
	}
	p.Life.Health, p.Life.Death = 0, death
	p.setPhase(Dead, "killed")
	return nil
}

// Revive brings a dead player back with a fraction of their health: where they
// fell, or with a placement as a respawn.
func (p *Player) Revive(at *Placement, health float64, graceMs int) error {
	if p.Life.Phase != Dead {
		return ErrInvalidState
	}
	if !(health > 0 && health <= 1) || graceMs < 0 {
		return ErrArgument
	}
	reason := "revived"
	if at != nil {
		if err := p.place(*at); err != nil {
			return err
		}
		reason = "respawned"
	}
	p.Life.Health, p.Life.GraceMs = health*p.Life.MaxHealth, graceMs
	p.setPhase(Alive, reason)
	return nil
}
