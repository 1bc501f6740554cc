package sim

import (
	"bytes"
	"net/netip"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// Host is the real host on a virtual clock. Its caller is the loop, and its methods return once all has settled.
type Host struct {
	*engine.Host
	// Public is the same host as an embedder sees it.
	Public *host.Host
	Clock  *loop.VirtualClock
	// Game is nil unless PlayGame has been called.
	Game *Game
}

// NewHost returns a host that has not started, with a virtual clock and a log that goes to a recorder.
func NewHost(options host.Options, log *Recorder) *Host {
	clock := &loop.VirtualClock{}
	options.Clock = clock
	options.Logger = zap.New(log)
	public := host.New(options)
	engine.Behind(public).Simulated = true
	return &Host{Host: engine.Behind(public), Public: public, Clock: clock}
}

// Player is a simulated player, with the frames that they have received.
type Player struct {
	// Player is replaced when a simulated game attaches again, since the host then admits everyone afresh.
	*engine.Player
	// Visitor is nil unless the player is in a simulated game.
	Visitor *Visitor
	// Frames has those that came, oldest first.
	Frames []string
	// ArenaState is the latest arena:state frame of a player who joined with LatestStateOnly.
	ArenaState []byte

	client Client
}

// Joining describes a player who is about to join.
type Joining struct {
	engine.Identity
	// Delay is what the host takes the player's round trip to be.
	Delay time.Duration
	// Address is as in Client.
	Address netip.AddrPort
	// LatestStateOnly keeps arena:state, which comes 40 times a second, out of the player's Frames.
	LatestStateOnly bool
}

var arenaStatePrefix = []byte(wire.Prefix(wire.ArenaState))

// Join connects a player, through the simulated game if there is one.
func (h *Host) Join(joining Joining) *Player {
	p := &Player{}
	p.client.host = h.Host
	if h.Game != nil {
		h.Game.join(p, joining)
		return p
	}

	p.client.Delay = joining.Delay
	p.client.Address = joining.Address
	p.client.OnFrame = func(frame []byte) {
		if joining.LatestStateOnly && bytes.HasPrefix(frame, arenaStatePrefix) {
			p.ArenaState = append(p.ArenaState[:0], frame...)
		} else {
			p.Frames = KeepNewest(p.Frames, string(frame))
		}
	}
	h.Loop.Run(func() { p.client.Connect(h.Host, joining.Identity) })
	p.Player = p.client.Player
	return p
}

// Transmit sends a frame from the player's client. It is not for a player of a simulated game.
func (p *Player) Transmit(frame string) (err error) {
	p.client.host.Loop.Run(func() { err = p.client.Transmit([]byte(frame)) })
	return err
}

// Emit sends an event from the player's client.
func (p *Player) Emit(event string, args ...rt.Value) (err error) {
	if p.Visitor != nil {
		return p.Visitor.emit(event, args)
	}
	p.client.host.Loop.Run(func() { err = p.client.Emit(event, args...) })
	return err
}

// Leave closes the connection.
func (p *Player) Leave() {
	if p.Visitor != nil {
		p.Visitor.leave()
	} else {
		p.client.host.Loop.Run(p.client.Leave)
	}
}

// Holders lists the resources that hold the player.
func (p *Player) Holders() (resources []string) {
	if p.Gate == nil {
		return nil
	}
	for _, hold := range p.Gate.Holds {
		resources = append(resources, hold.Resource)
	}
	return resources
}

// Timeline tells the story of the player's join, a line for each hold.
func (p *Player) Timeline() []string {
	if p.Gate == nil {
		return nil
	}
	return p.Gate.Timeline(p.client.host.Loop.Now())
}
