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
	Revision int // counts all changes
	// StaminaRevision counts the changes to stamina other than regeneration.
	StaminaRevision     int
	Stamina, MaxStamina float64
	Regen               [2]Regen // by Pool
	DownedDamageable    bool
	LastHit             Hit

	regenTimer eventloop.Timer // set only while a pool is regenerating
}

func newStats() Stats {
	return Stats{
		Stamina:    defaultMaxStamina,
		MaxStamina: defaultMaxStamina,
		Regen:      [2]Regen{{Enabled: true}, {Enabled: true, PerSecond: defaultStaminaRegen}},
	}
}

func (l *Life) fieldsOf(pool Pool) (points, maximum *float64) {
	if pool == HealthPool {
		return &l.Health, &l.MaxHealth
	}
	return &l.Stats.Stamina, &l.Stats.MaxStamina
}

// Points gives what is in a pool, and the most that it holds.
func (l *Life) Points(pool Pool) (points, maximum float64) {
	current, most := l.fieldsOf(pool)
	return *current, *most
}

// Regenerating reports a pool that is filling by itself.
func (l *Life) Regenerating(pool Pool) bool {
	points, maximum := l.Points(pool)
	regen := l.Stats.Regen[pool]
	return l.Phase == Alive && regen.Enabled && regen.PerSecond > 0 && points < maximum
}

// SetStamina sets the player's stamina, between 0 and their maximum.
func (p *Player) SetStamina(points float64) error {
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
	*points, *most = min(*points, maximum), maximum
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

func (p *Player) regenerate() {
	for _, pool := range []Pool{HealthPool, StaminaPool} {
		if p.Life.Regenerating(pool) {
			points, maximum := p.Life.fieldsOf(pool)
			*points = min(*points+p.Life.Stats.Regen[pool].PerSecond*regenStep.Seconds(), *maximum)
			p.announcePool(pool, "regenerated")
		}
	}
}

// announcePool tells the client of a pool's points, and the resources of the change.
func (p *Player) announcePool(pool Pool, reason string) {
	if pool == HealthPool {
		p.Send(wire.PlayerHealth, &p.Life.Vitals)
	} else {
		p.Send(wire.PlayerStamina, struct{ Stamina, MaxStamina float64 }{p.Life.Stats.Stamina, p.Life.Stats.MaxStamina})
	}
	p.statsChanged(reason)
}

// statsChanged follows every change to a body's points, since any may start or end regeneration.
func (p *Player) statsChanged(reason string) {
	h, life, stats := p.host, p.Life, &p.Life.Stats
	stats.Revision++
	if !life.Regenerating(HealthPool) && !life.Regenerating(StaminaPool) {
		h.Loop.Clear(&stats.regenTimer)
	} else if !stats.regenTimer.IsSet() {
		stats.regenTimer.Fire = p.regenerate
		h.Loop.Set(&stats.regenTimer, h.Loop.Now()+regenStep)
	}
	if event := wire.PlayerStatsChanged; h.isHeard(event) {
		h.Emit(event, p.ID, decimal(life.Health), decimal(life.MaxHealth),
			decimal(stats.Stamina), decimal(stats.MaxStamina), stats.Revision, reason)
	}
}

// decimal writes a number for a host event, whose arguments are all strings.
func decimal(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
