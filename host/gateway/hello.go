package gateway

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const guestTicketLife = 30 * 24 * time.Hour

var errInvalidHello = errors.New(
	`invalid_hello: the first frame must be ["session:hello", {"name": "...", "ticket": "..."}]`)

// hello is the argument of a client's first frame. Both fields may be left out.
type hello struct{ Name, Ticket string }

// readHello waits for the client's first frame, and returns who the client is.
func (c *connection) readHello() (engine.Identity, error) {
	timeout := c.gateway.host.Config.Network.HelloTimeoutSeconds.Duration()
	deadline := time.AfterFunc(timeout, func() {
		c.refuse(fmt.Sprintf("hello_timeout: send session:hello within %s", timeout))
	})
	event, args, err := c.read()
	if !deadline.Stop() {
		return engine.Identity{}, errGone
	}
	if err != nil {
		return engine.Identity{}, err
	}

	var said hello
	isMalformed := len(args) > 0 && rt.FromValue(args[0], &said) != nil
	if event != wire.SessionHello || isMalformed {
		return engine.Identity{}, errInvalidHello
	}
	c.askedName = said.Name
	return c.gateway.identify(said)
}

// AskedName implements engine.NameAsker.
func (c *connection) AskedName() string { return c.askedName }

// identify returns the player that a hello's ticket stands for, or a new guest if it has no ticket. A guest gets a
// fresh ticket at each visit.
func (g *Gateway) identify(said hello) (identity engine.Identity, err error) {
	identity.Ticket = said.Ticket
	if said.Ticket == "" {
		identity.Identifier = engine.GuestPrefix + strings.ToLower(rand.Text())
	} else {
		identity.Identifier, identity.Name, err = g.tickets.Verify(said.Ticket, g.host.Now())
		if err != nil {
			return identity, err
		}
	}

	if !strings.HasPrefix(identity.Identifier, engine.GuestPrefix) {
		identity.Name = cmp.Or(identity.Name, said.Name)
		return identity, nil
	}

	// A guest chooses their name at each visit. The name in their ticket only stands in for a hello that has none.
	identity.Name = cmp.Or(said.Name, identity.Name)
	expires := g.host.Now().Add(guestTicketLife)
	identity.Ticket, err = g.tickets.Sign(identity.Identifier, engine.CleanName(identity.Name), expires)
	return identity, err
}
