package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	guestTicketLife = 30 * 24 * time.Hour

	reasonStalled = "client_not_reading"
)

// errGone is a connection that has ended by itself.
var errGone = errors.New(engine.ReasonClosed)

// connection is one WebSocket. It is the engine.Client of its player.
type connection struct {
	gateway *Gateway
	socket  *websocket.Conn
	outbox  outbox
	pinger  pinger

	limited io.LimitedReader

	player  *engine.Player // the loop's
	goodbye sync.Once
	closed  sync.WaitGroup
}

// Send implements engine.Client. A failure ends the reader, which reports it.
func (c *connection) Send(frame []byte) {
	c.outbox.hold()
	defer c.outbox.release()
	_ = c.socket.Write(context.Background(), websocket.MessageText, frame)
}

// Close implements engine.Client.
func (c *connection) Close() {
	c.goodbye.Do(func() {
		go func() {
			defer c.closed.Done()
			_ = c.socket.Close(websocket.StatusNormalClosure, "")
		}()
	})
}

// refuse closes a connection that has no player.
func (c *connection) refuse(reason string) {
	frame, _ := json.Marshal([]string{wire.SessionClosed, strings.ToValidUTF8(reason, "?")})
	c.Send(frame)
	c.Close()
}

func (c *connection) serve() {
	h := c.gateway.host
	c.closed.Add(1)
	defer c.closed.Wait()
	c.socket.SetReadLimit(-1) // read has its own, and can say why it closes
	identity, err := c.hello()
	if err != nil {
		if !errors.Is(err, errGone) {
			h.Log.Info(fmt.Sprintf("refused a connection from %s: %s", c.outbox.RemoteAddr(), err))
		}
		c.refuse(err.Error())
		return
	}
	reason := c.relay(identity).Error()
	if c.outbox.hasStalled() {
		reason = reasonStalled
	}
	if h.Do(context.Background(), func() { c.player.Disconnect(reason) }) != nil {
		c.refuse(engine.ReasonShutdown)
	}
}

func (c *connection) read() (name string, args []rt.Value, err error) {
	h := c.gateway.host
	kind, reader, err := c.socket.Reader(context.Background())
	if err != nil {
		return "", nil, errGone
	}
	buffer := c.gateway.buffers.get()
	defer c.gateway.buffers.put(buffer)
	c.limited = io.LimitedReader{R: reader, N: int64(h.Config.Network.MaximumFrameBytes) + 1}
	if _, err := buffer.ReadFrom(&c.limited); err != nil {
		return "", nil, errGone
	}
	if kind != websocket.MessageText {
		return "", nil, errors.New("malformed_frame: frames are text, not binary")
	}
	return h.ParseFrame(buffer.Bytes())
}

func (c *connection) hello() (identity engine.Identity, err error) {
	h, key := c.gateway.host, c.gateway.key
	timeout := h.Config.Network.HelloTimeoutSeconds.Duration()
	deadline := time.AfterFunc(timeout, func() { c.refuse(fmt.Sprintf("hello_timeout: send session:hello within %s", timeout)) })
	name, args, err := c.read()
	if !deadline.Stop() {
		return identity, errGone
	}
	if err != nil {
		return identity, err
	}
	var hello struct{ Name, Ticket string }
	if name != wire.SessionHello || len(args) > 0 && rt.FromValue(args[0], &hello) != nil {
		return identity, errors.New(`invalid_hello: the first frame must be ["session:hello", {"name": "...", "ticket": "..."}]`)
	}
	identity = engine.Identity{Identifier: engine.GuestPrefix + strings.ToLower(rand.Text()), Ticket: hello.Ticket}
	if hello.Ticket != "" {
		identity.Identifier, identity.Name, err = key.Verify(hello.Ticket, h.Now())
		if err != nil {
			return identity, err
		}
	}
	identity.Name = engine.CleanName(cmp.Or(identity.Name, hello.Name))
	if strings.HasPrefix(identity.Identifier, engine.GuestPrefix) {
		identity.Ticket, err = key.Sign(identity.Identifier, identity.Name, h.Now().Add(guestTicketLife))
	}
	return identity, err
}

// relay connects the player, passes their frames to the loop, and gives why it stopped.
func (c *connection) relay(identity engine.Identity) error {
	h := c.gateway.host
	settings := &h.Config.Network
	allowed := newAllowance(settings.EventsPerSecond, cmp.Or(settings.EventBurst, 2*settings.EventsPerSecond))
	job := func() { c.player = h.Connect(identity, c) }
	start := time.Now()
	var lastRead time.Duration // since start, which is cheaper to read than the time of day
	for h.Post(job) {
		posted := time.Since(start)
		allowed.waitedForServer(posted - lastRead)
		name, args, err := c.read()
		if err != nil {
			return err
		}
		lastRead = time.Since(start)
		if !allowed.take(lastRead - posted) {
			return fmt.Errorf("rate_limited: the limit is %d events a second", settings.EventsPerSecond)
		}
		job = func() { c.player.Receive(name, args) }
	}
	return errGone
}
