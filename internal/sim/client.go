// Package sim has simulated players, a simulated game, and a host on virtual time to run them in. The console's sim
// commands, the author's tools and the Go tests all use it.
package sim

import (
	"fmt"
	"net/netip"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// Client is the far end of a simulated player's connection. Its methods are for code on the loop.
type Client struct {
	// Player is set by Connect.
	Player *engine.Player
	// OnFrame receives each frame that the host sends. The bytes are valid only during the call.
	OnFrame func(frame []byte)
	// Delay is what the host takes the client's round trip to be.
	Delay time.Duration
	// Address is where the host takes the client to connect from. The zero value means that it is not known.
	Address netip.AddrPort

	host *engine.Host
}

// ParseAddress reads a client's address, with or without a port. It returns the zero value for "".
func ParseAddress(address string) (netip.AddrPort, error) {
	if address == "" {
		return netip.AddrPort{}, nil
	}
	if bare, err := netip.ParseAddr(address); err == nil {
		return netip.AddrPortFrom(bare, 0), nil
	}
	withPort, err := netip.ParseAddrPort(address)
	if err != nil {
		return netip.AddrPort{}, fmt.Errorf("the address %q is not an IP address, such as 203.0.113.7", address)
	}
	return withPort, nil
}

// ClientOf returns the simulated client of a player, or nil for any other kind.
func ClientOf(p *engine.Player) *Client {
	client, _ := p.Client().(*Client)
	return client
}

// Connect asks a host to admit the client.
func (c *Client) Connect(h *engine.Host, identity engine.Identity) {
	c.host = h
	c.Player = h.Connect(identity, c)
}

// Transmit gives the host a frame, which must pass the same checks as one from a socket.
func (c *Client) Transmit(frame []byte) error {
	event, args, err := c.host.ParseFrame(frame)
	if err == nil {
		c.Player.Receive(event, args)
	}
	return err
}

// Emit encodes an event, and transmits it.
func (c *Client) Emit(event string, args ...rt.Value) error {
	frame, err := c.host.Frame(event, args)
	if err != nil {
		return err
	}
	return c.Transmit(frame)
}

// Leave closes the connection.
func (c *Client) Leave() { c.Player.Disconnect(engine.ReasonClosed) }

// Send implements engine.Client.
func (c *Client) Send(frame []byte) { c.OnFrame(frame) }

// Close implements engine.Client.
func (*Client) Close() {}

// Endpoint implements engine.Endpointer.
func (c *Client) Endpoint() string {
	if !c.Address.IsValid() {
		return ""
	}
	return c.Address.String()
}

// RoundTrip implements engine.RoundTripper.
func (c *Client) RoundTrip() time.Duration { return c.Delay }
