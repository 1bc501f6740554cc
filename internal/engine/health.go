package engine

import (
	"cmp"

	"github.com/readyroom/readyroom/internal/wire"
)

// Hit is damage that a player took.
type Hit struct {
	// Attacker is a player's id, or 0 if no player did it.
	Attacker int
	Points   float64
	Kind     string
}

// SetHealth sets a living player's health in points, up to their maximum. At 0
// they die the given death.
func (p *Player) SetHealth(points float64, death Death) error {
	life := p.Life
	switch {
	case !IsFinite(points):
		return ErrArgument
	case life.Phase != Alive:
		return ErrNotAlive
	case points <= 0:
		return p.Kill(death)
	case p.Outside() != nil:
		return p.Outside().Order(Order{Kind: OrderSetHealth, Points: new(min(points, life.MaxHealth))})
	case min(points, life.MaxHealth) != life.Health:
		life.Health = min(points, life.MaxHealth)
		p.announcePool(HealthPool, "set")
	}
	return nil
}

// Heal adds to a living player's health, up to their maximum. A game outside the process does the sum itself, since
// the health that it last reported may be old.
func (p *Player) Heal(points float64) error {
	if outside := p.Outside(); outside != nil && p.Life.Phase == Alive && IsFinite(points) {
		return outside.Order(Order{Kind: OrderHeal, Points: &points})
	}
	return p.SetHealth(p.Life.Health+points, Death{})
}

// Damage takes points from the armour and then from health. It does nothing in
// god mode, or in the grace after a revival. The death's killer is the attacker.
func (p *Player) Damage(points float64, death Death) error {
	life := p.Life
	switch {
	case !(points >= 0 && IsFinite(points)):
		return ErrArgument
	case life.Phase != Alive && !life.Stats.DownedDamageable:
		return ErrNotAlive
	case points == 0 || life.GodMode || p.host.Loop.Now() < life.graceEnds:
		return nil
	case p.Outside() != nil:
		return p.Outside().Order(Order{Kind: OrderDamage, Points: &points, Death: death})
	}

	absorbed := min(points, life.Armor)
	life.Armor -= absorbed
	life.Health = max(life.Health-(points-absorbed), 0)
	life.Stats.LastHit = Hit{Attacker: death.Killer, Points: points, Kind: cmp.Or(death.Attack, "unknown")}

	lethal := life.Phase == Alive && life.Health == 0
	p.announceHit(death.Weapon, lethal)
	if lethal {
		return p.Kill(death)
	}
	p.announcePool(HealthPool, "damaged")
	return nil
}

// announceHit tells resources of the player's LastHit.
func (p *Player) announceHit(weapon string, lethal bool) {
	if !p.host.isHandled(wire.PlayerDamaged) {
		return
	}
	const bodyPart = "unknown"
	life := p.Life
	hit := life.Stats.LastHit
	lethalDigit := "0"
	if lethal {
		lethalDigit = "1"
	}
	p.host.Emit(wire.PlayerDamaged, p.ID, hit.Attacker, decimal(hit.Points), hit.Kind, weapon, bodyPart,
		decimal(life.Health), decimal(life.MaxHealth), lethalDigit)
}

// SetArmor sets the points that damage takes first.
func (p *Player) SetArmor(points float64) error {
	if !(points >= 0 && IsFinite(points)) {
		return ErrArgument
	}
	p.Life.Armor = points
	p.announcePool(HealthPool, "armor")
	return nil
}

// SetGodMode makes Damage do nothing, or work again.
func (p *Player) SetGodMode(on bool) {
	p.Life.GodMode = on
	p.announcePool(HealthPool, "configured")
}

// SetDownedDamageable lets Damage reach the player while they are dead, as a finishing blow.
func (p *Player) SetDownedDamageable(on bool) {
	p.Life.Stats.DownedDamageable = on
	p.statsChanged("configured")
}
