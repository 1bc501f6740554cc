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

// ghost is the state that SetGhosted sets. Unlike a lease, it belongs to no resource.
type ghost struct {
	on bool
	// check is set while the ghost waits for its Clearance.
	check eventloop.Timer
}

// SetGhosted makes shots pass through the player's body, or makes it solid again. If clearance is nil, a ghost
// stays a ghost until it dies.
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

// awaitClearance checks the ghost's surroundings again and again, until it can make the ghost solid.
func (p *Player) awaitClearance(clearance Clearance) {
	clock := p.host.Loop
	check := &p.Life.ghost.check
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

// hasPlayerWithin reports whether another living player in this player's scope is nearer than a distance.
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
