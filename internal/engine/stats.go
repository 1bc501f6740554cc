package engine

import (
	"strconv"
	"time"

	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/wire"
)

const (
	defaultMaxStamina   = 100
	defaultStaminaRegen = 20

	// regenStep is the time between two gains of a pool that is regenerating.
	regenStep = 100 * time.Millisecond
)

// Pool is one of a body's two kinds of points.
type Pool int

// The pools.
const (
	HealthPool Pool = iota
	StaminaPool
)

func (pool Pool) String() string { return [...]string{"health", "stamina"}[pool] }

// Regen is how a pool fills by itself while its player lives.
type Regen struct {
	Enabled   bool
	PerSecond float64
}

// Stats is what is kept about a body's points besides its Vitals.
type Stats struct {
	// Revision counts all changes to the body's points.
	Revision int
	// StaminaRevision counts the changes to stamina other than regeneration.
	StaminaRevision     int
	Stamina, MaxStamina float64
	// Regen is indexed by Pool.
	Regen [2]Regen
	// DownedDamageable lets Damage reach the player while they are dead.
	DownedDamageable bool
	LastHit          Hit

	// regenTimer is set only while a pool is regenerating.
	regenTimer eventloop.Timer
}

func newStats() Stats {
	return Stats{
		Stamina:    defaultMaxStamina,
		MaxStamina: defaultMaxStamina,
		Regen: [2]Regen{
			HealthPool:  {Enabled: true},
			StaminaPool: {Enabled: true, PerSecond: defaultStaminaRegen},
		},
	}
}

func (l *Life) fieldsOf(pool Pool) (points, maximum *float64) {
	if pool == HealthPool {
		return &l.Health, &l.MaxHealth
	}
	return &l.Stats.Stamina, &l.Stats.MaxStamina
}

// Points returns the points that are in a pool, and the most that it holds.
func (l *Life) Points(pool Pool) (points, maximum float64) {
	current, most := l.fieldsOf(pool)
	return *current, *most
}

// Regenerating reports whether a pool is filling by itself.
func (l *Life) Regenerating(pool Pool) bool {
	points, maximum := l.Points(pool)
	regen := l.Stats.Regen[pool]
	return l.Phase == Alive && regen.Enabled && regen.PerSecond > 0 && points < maximum
}

// SetStamina sets the player's stamina, between 0 and their maximum.
func (p *Player) SetStamina(points float64) error {
	if p.Outside() != nil {
		return ErrUnsupported
	}
	if !IsFinite(points) {
		return ErrArgument
	}
	stats := &p.Life.Stats
	stats.Stamina = min(max(points, 0), stats.MaxStamina)
	stats.StaminaRevision++
	p.announcePool(StaminaPool, "set")
	return nil
}

// SetMaximum sets the most that a pool holds, and lowers its points to that.
func (p *Player) SetMaximum(pool Pool, maximum float64) error {
	if !(maximum > 0 && IsFinite(maximum)) {
		return ErrArgument
	}
	points, most := p.Life.fieldsOf(pool)
	*points = min(*points, maximum)
	*most = maximum
	if pool == StaminaPool {
		p.Life.Stats.StaminaRevision++
	}
	p.announcePool(pool, "maximum")
	return nil
}

// SetRegen sets how a pool fills by itself.
func (p *Player) SetRegen(pool Pool, regen Regen) error {
	if !(regen.PerSecond >= 0 && IsFinite(regen.PerSecond)) {
		return ErrArgument
	}
	p.Life.Stats.Regen[pool] = regen
	p.statsChanged("configured")
	return nil
}

// regenerate adds one step's points to each pool that is regenerating.
func (p *Player) regenerate() {
	for _, pool := range []Pool{HealthPool, StaminaPool} {
		if p.Life.Regenerating(pool) {
			points, maximum := p.Life.fieldsOf(pool)
			*points = min(*points+p.Life.Stats.Regen[pool].PerSecond*regenStep.Seconds(), *maximum)
			p.announcePool(pool, "regenerated")
		}
	}
}

// staminaFrame is the argument of player:stamina.
type staminaFrame struct{ Stamina, MaxStamina float64 }

// announcePool tells the client of a pool's points, and the resources of the change.
func (p *Player) announcePool(pool Pool, reason string) {
	if pool == HealthPool {
		p.Send(wire.PlayerHealth, &p.Life.Vitals)
	} else {
		p.Send(wire.PlayerStamina, staminaFrame{Stamina: p.Life.Stats.Stamina, MaxStamina: p.Life.Stats.MaxStamina})
	}
	p.statsChanged(reason)
}

// statsChanged must follow every change to a body's points. It starts or ends regeneration, and tells the resources.
func (p *Player) statsChanged(reason string) {
	h := p.host
	life := p.Life
	stats := &life.Stats
	stats.Revision++
	if !life.Regenerating(HealthPool) && !life.Regenerating(StaminaPool) {
		h.Loop.Clear(&stats.regenTimer)
	} else if !stats.regenTimer.IsSet() {
		stats.regenTimer.Fire = p.regenerate
		h.Loop.Set(&stats.regenTimer, h.Loop.Now()+regenStep)
	}

	if !h.isHandled(wire.PlayerStatsChanged) || !p.HasHealth() {
		return
	}
	var stamina, maxStamina string
	if p.GameCan(CanExtras) {
		stamina = decimal(stats.Stamina)
		maxStamina = decimal(stats.MaxStamina)
	}
	h.Emit(wire.PlayerStatsChanged, p.ID, decimal(life.Health), decimal(life.MaxHealth),
		stamina, maxStamina, stats.Revision, reason)
}

// decimal writes a number for a host event, whose arguments are all strings.
func decimal(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
