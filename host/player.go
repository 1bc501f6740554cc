package host

import (
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/runtime"
)

// Identity says who is connecting. The caller of [Host.Connect] vouches for it. Its fields are:
//
//	Identifier string // lasts across visits, and has the player's rights and bans; "guest:..." has no rights
//	Name       string // what others see; the host removes control characters, and cuts it to 64 characters
//	Ticket     string // passed on to the client in session:welcome, if it is not empty
type Identity = engine.Identity

// Client is the way to one player's machine. The loop calls it, so its methods must never block.
type Client interface {
	// Send passes on a frame: a JSON list of an event's name and its arguments. The bytes are valid only
	// during the call.
	Send(frame []byte)
	// Close ends the connection. The frame that says why has been sent.
	Close()
}

// Player is one connection of a player. It belongs to the loop. Its fields are for reading:
//
//	ID         int    // 0 until the player is admitted; another player may get it after they have left
//	Identifier string // as in Identity
//	Name       string
//	Bot        bool   // added by a script, and without a client
//	Life       *Life  // the player's body, which is nil until their client is in the world
//	Bucket     int    // the routing bucket; players in different buckets do not see each other
//	Side       string // what a script has set, such as "ct" or "t" in the match gamemode; "" for none
//	Gone       string // why the connection has ended, and "" until then
//
// The methods that change a body return a runtime.Reason if the player has none, or if the change does not
// fit it. They do not ask the join gate; in a function for scripts, call [Instance.MayPlace] first.
type Player engine.Player

func (p *Player) engine() *engine.Player { return (*engine.Player)(p) }

// Receive passes on an event that the player's client has sent, and takes over args. The event
// "open77:session:gameplayReady" gives the player a body, and "chat:submit" is a typed line. Any other event
// goes to the [Game], and then to the resources that have registered it as a network event.
func (p *Player) Receive(event string, args []runtime.Value) { p.engine().Receive(event, args) }

// Send sends an event to the player's client. The arguments convert as runtime.ToValue says.
func (p *Player) Send(event string, args ...any) { p.engine().Send(event, args...) }

// Disconnect ends the connection, unless it has ended. The client and the resources are told the reason.
// If a script is running, that happens as soon as the script has paused.
func (p *Player) Disconnect(reason string) { p.engine().Disconnect(reason) }

// IsReady reports whether the player has been admitted and their gate is open, so that no resource holds them.
func (p *Player) IsReady() bool { return p.ID != 0 && p.Gone == "" && p.Gate.IsOpen() }

// Teleport moves a living player.
func (p *Player) Teleport(to Placement) error {
	return p.withBody(func() error { return p.engine().Teleport(to) })
}

// Damage takes points from the player's armour, and then from their health. If that kills them, they die the
// given death. Its Killer is the attacker in either case.
func (p *Player) Damage(points float64, death Death) error {
	return p.withBody(func() error { return p.engine().Damage(points, death) })
}

// Kill ends a living player's life.
func (p *Player) Kill(death Death) error {
	return p.withBody(func() error { return p.engine().Kill(death) })
}

// Respawn brings a dead player back to life with full health.
func (p *Player) Respawn(at Placement) error {
	const fullHealth, noGrace = 1, 0
	return p.withBody(func() error { return p.engine().Revive(&at, fullHealth, noGrace) })
}

func (p *Player) withBody(change func() error) error {
	switch {
	case p.Gone != "":
		return engine.ErrNoPlayer
	case p.Life == nil:
		return engine.ErrNotIncarnated
	}
	return change()
}
