package engine

import (
	"time"

	"github.com/readyroom/readyroom/internal/eventloop"
)

// ghostCheckInterval is how often a ghost that clears by itself looks for others nearby.
const ghostCheckInterval = 100 * time.Millisecond

// Clearance says when a ghost becomes solid by itself: once no other living
// player of its bucket has been within Distance for as long as Time.
type Clearance struct {
	Distance float64
	Time     time.Duration
}

// ghost is the switch that SetGhosted sets. It belongs to no resource.
type ghost struct {
	on    bool
	check eventloop.Timer
}

// SetGhosted makes a body one that shots pass through, or solid. Without a
// clearance it stays so until it dies.
func (p *Player) SetGhosted(on bool, clearance *Clearance) {
	p.clearGhost()
	p.Life.ghost.on = on
	if on && clearance != nil {
		p.awaitClearance(*clearance)
	}
	p.announceFlags()
}

func (p *Player) clearGhost() {
	p.Life.ghost.on = false
	p.host.Loop.Clear(&p.Life.ghost.check)
}

func (p *Player) awaitClearance(clearance Clearance) {
	clock, check := p.host.Loop, &p.Life.ghost.check
	aloneSince := clock.Now()
	check.Fire = func() {
		if p.hasPlayerWithin(clearance.Distance) {
			aloneSince = clock.Now()
		} else if clock.Now()-aloneSince >= clearance.Time {
			p.SetGhosted(false, nil)
			return
		}
		clock.Set(check, clock.Now()+ghostCheckInterval)
	}
	clock.Set(check, clock.Now()+ghostCheckInterval)
}

func (p *Player) hasPlayerWithin(within float64) bool {
	for other := range p.host.Players() {
		if other == p || !p.Sees(other) || other.Life.Phase != Alive {
			continue
		}
		if other.Life.Position.Minus(p.Life.Position).Length() < within {
			return true
		}
	}
	return false
}
