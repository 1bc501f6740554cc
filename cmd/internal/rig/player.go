package rig

import (
	"bytes"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// Player is a simulated one, with their end of the connection.
type Player struct {
	*engine.Player
	// Frames are those that came. Of arena:state, which comes 40 times a second, only State is kept.
	Frames []string
	State  []byte

	rig  *Rig
	ping time.Duration
}

type client struct{ *Player }

func (c client) Send(frame []byte) {
	if bytes.HasPrefix(frame, []byte(`["arena:state"`)) {
		c.State = append(c.State[:0], frame...)
	} else {
		c.Frames = keepNewest(c.Frames, string(frame))
	}
}

func (client) Close()                     {}
func (c client) RoundTrip() time.Duration { return c.ping }

// Join connects a player, whose round trip the host takes to be ping.
func (r *Rig) Join(name, identifier string, ping time.Duration) *Player {
	p := &Player{rig: r, ping: ping}
	r.Loop.Run(func() { p.Player = r.Connect(engine.Identity{Identifier: identifier, Name: name}, client{p}) })
	r.Players = append(r.Players, p)
	return p
}

// Emit sends an event the way a socket's would come, through JSON.
func (p *Player) Emit(name string, args ...rt.Value) error {
	frame, err := p.rig.Frame(name, args)
	if err == nil {
		name, args, err = p.rig.ParseFrame(frame)
	}
	if err == nil {
		p.rig.Loop.Run(func() { p.Receive(name, args) })
	}
	return err
}

// Leave closes the connection.
func (p *Player) Leave() { p.rig.Loop.Run(func() { p.Disconnect(engine.ReasonClosed) }) }

// Holders lists the resources that hold the player.
func (p *Player) Holders() (resources []string) {
	if p.Gate != nil {
		for _, hold := range p.Gate.Holds {
			resources = append(resources, hold.Resource)
		}
	}
	return resources
}

// Timeline tells the story of their join.
func (p *Player) Timeline() []string {
	if p.Gate == nil {
		return nil
	}
	return p.Gate.Timeline(p.rig.Loop.Now())
}
