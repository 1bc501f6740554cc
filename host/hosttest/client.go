package hosttest

import (
	"slices"
	"strings"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/internal/sim"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// Client is a simulated player, together with their end of the connection.
type Client struct {
	*host.Player

	t   T
	sim *sim.Player
}

// Join connects a player whose name is also their identifier.
func (h *Host) Join(name string) *Client {
	return h.JoinFrom("", host.Identity{Identifier: name, Name: name})
}

// JoinFrom connects a player from an IP address, such as "203.0.113.7". An empty address is an unknown one.
func (h *Host) JoinFrom(address string, identity host.Identity) *Client {
	h.t.Helper()
	from, err := sim.ParseAddress(address)
	if err != nil {
		h.t.Fatalf("%v", err)
	}
	p := h.sim.Join(sim.Joining{Identity: identity, Address: from})
	return &Client{Player: (*host.Player)(p.Player), t: h.t, sim: p}
}

// Emit sends a frame from the client, given as JSON such as `["shop:buy", "lamp"]`.
func (c *Client) Emit(frame string) {
	c.t.Helper()
	c.check(c.sim.Transmit(frame))
}

// Spawn reports that the client is in the world, which gives the player a body.
func (c *Client) Spawn() {
	c.t.Helper()
	c.check(c.sim.Emit(wire.GameplayReady))
}

// Say types a line in the player's chat.
func (c *Client) Say(line string) {
	c.t.Helper()
	c.check(c.sim.Emit(wire.ChatSubmit, rt.String(line)))
}

func (c *Client) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatalf("%v", err)
	}
}

// Leave closes the connection.
func (c *Client) Leave() { c.sim.Leave() }

// Received returns the frames that have come since its last call, and whose event starts with a prefix.
// It forgets the others too.
func (c *Client) Received(prefix string) []string {
	frames := c.sim.Frames
	c.sim.Frames = nil
	return slices.DeleteFunc(frames, func(frame string) bool { return !strings.HasPrefix(frame, `["`+prefix) })
}
