package engine

import (
	"time"

	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// A game outside the process owns its players' bodies. What a script asks of such a body is only an Order, and
// changes nothing here. The body changes when the game reports what has happened, by the Report methods below.

// Outside takes orders for a game outside the process. The Client of such a game's player is one too, and takes
// the orders about that player.
type Outside interface {
	// Order passes an order on, or returns why it cannot. It must not block.
	Order(order Order) error
}

// OrderKind says what an Order asks for. The values are those of the game link.
type OrderKind string

// These orders are about a player.
const (
	OrderTeleport  OrderKind = "teleport"
	OrderSetHealth OrderKind = "setHealth"
	OrderDamage    OrderKind = "damage"
	OrderKill      OrderKind = "kill"
	OrderRespawn   OrderKind = "respawn"
	OrderSetSide   OrderKind = "setSide"
)

// These orders are about the whole game.
const (
	OrderChangeMap  OrderKind = "changeMap"
	OrderRestartMap OrderKind = "restartMap"
	OrderPause      OrderKind = "pause"
	OrderResume     OrderKind = "resume"
	OrderCommand    OrderKind = "command"
)

// Order is a request to a game outside the process. Each kind uses only some of the fields.
type Order struct {
	Kind OrderKind
	Placement
	// Points are the health to set or to respawn with, or the damage.
	Points *float64
	Death  Death
	// Name is a side, a map, or a command, whose arguments are Args.
	Name string
	Args []rt.Value
	// Done, if set, is called once: with the game's answer, or with an error if that has not come within Timeout.
	Done    func(answer rt.Value, err error)
	Timeout time.Duration
}

// Outside returns who takes the orders about the player's body, or nil if the host keeps that body itself.
func (p *Player) Outside() Outside {
	outside, _ := p.client.(Outside)
	return outside
}

// ReportBody says that the player is in the world and alive, for the first time or after a death.
func (p *Player) ReportBody() {
	switch {
	case p.Life == nil:
		p.Receive(wire.GameplayReady, nil)
	case p.Life.Phase == Dead:
		const fullHealth, noGrace = 1, 0
		p.comeBack(&Placement{}, fullHealth, noGrace)
	}
}

// ReportHealth gives the health of a player who has a body. Only ReportDeath makes them dead.
func (p *Player) ReportHealth(health, maximum float64) {
	life := p.Life
	if life.Phase == Alive && (health != life.Health || maximum != life.MaxHealth) {
		life.Health = health
		life.MaxHealth = maximum
		p.announcePool(HealthPool, "set")
	}
}

// ReportDeath says that a player who has a body has died, unless they are dead already.
func (p *Player) ReportDeath(death Death) {
	if p.Life.Phase == Alive {
		p.die(death)
	}
}

// ReportSide gives the side that the player is on. It belongs to no resource.
func (p *Player) ReportSide(side string) { p.changeSide("", side) }

// CausedBy runs work that a player has brought about, so that its tasks and log entries name them.
func (h *Host) CausedBy(p *Player, work func()) {
	defer h.restoreCause(h.setCause(p))
	work()
}
