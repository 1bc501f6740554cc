package host

// SetHealth sets a living player's health in points, up to their maximum. At 0
// they die the given death.
func (p *Player) SetHealth(points float64, death Death) error {
	switch life := p.Life; {
	case !IsFinite(points):
		return ErrArgument
	case life.Phase != Alive:
		return ErrNotAlive
	case points <= 0:
		return p.Kill(death)
	case min(points, life.MaxHealth) != life.Health:
		life.Health = min(points, life.MaxHealth)
		p.announceHealth()
	}
	return nil
}

// Damage takes points from the armour and then from health, except in god mode.
func (p *Player) Damage(points float64, death Death) error {
	switch life := p.Life; {
	case !(points >= 0 && IsFinite(points)):
		return ErrArgument
	case life.Phase != Alive:
		return ErrNotAlive
	case life.GodMode:
		return nil
	default:
		absorbed := min(points, life.Armor)
		if life.Armor -= absorbed; absorbed > 0 && absorbed == points {
			p.announceHealth()
		}
		return p.SetHealth(life.Health-points+absorbed, death)
	}
}

// SetMaxHealth sets the maximum, and lowers health to it.
func (p *Player) SetMaxHealth(points float64) error {
	if !(points > 0 && IsFinite(points)) {
		return ErrArgument
	}
	p.Life.MaxHealth, p.Life.Health = points, min(p.Life.Health, points)
	p.announceHealth()
	return nil
}

// SetArmor sets the points that damage takes first.
func (p *Player) SetArmor(points float64) error {
	if !(points >= 0 && IsFinite(points)) {
		return ErrArgument
	}
	p.Life.Armor = points
	p.announceHealth()
	return nil
}

func (p *Player) announceHealth() { p.Send("player:health", &p.Life.Vitals) }
