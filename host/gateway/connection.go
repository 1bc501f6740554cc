package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/logs"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const reasonStalled = "client_not_reading"

var (
	// errGone says that a connection has ended by itself.
	errGone   = errors.New(engine.ReasonClosed)
	errBinary = errors.New("malformed_frame: frames are text, not binary")
)

// connection is one WebSocket. It is the engine.Client of its player. Its own goroutine reads the socket, and the
// loop writes to it through the outbox.
type connection struct {
	gateway *Gateway
	socket  *websocket.Conn
	outbox  outbox
	pinger  pinger

	frameReader io.LimitedReader // kept here so that read need not allocate it
	player      *engine.Player   // only the loop may use it

	closeOnce sync.Once
	closed    sync.WaitGroup // done when the closing handshake has ended
}

// Send implements engine.Client. If the write fails, the next read fails too and reports it.
func (c *connection) Send(frame []byte) {
	c.outbox.hold()
	defer c.outbox.release()
	_ = c.socket.Write(context.Background(), websocket.MessageText, frame)
}

// Close implements engine.Client. The closing handshake waits for the client, so it has its own goroutine.
func (c *connection) Close() {
	c.closeOnce.Do(func() {
		go func() {
			defer c.closed.Done()
			_ = c.socket.Close(websocket.StatusNormalClosure, "")
		}()
	})
}

// Endpoint implements engine.Endpointer. Behind a proxy it is the proxy's address.
func (c *connection) Endpoint() string { return c.outbox.RemoteAddr().String() }

// refuse closes a connection for which the host cannot do it, and tells the client why.
func (c *connection) refuse(reason string) {
	frame, _ := json.Marshal([]string{wire.SessionClosed, strings.ToValidUTF8(reason, "?")})
	c.Send(frame)
	c.Close()
}

// serve runs the connection from its hello to its close.
func (c *connection) serve() {
	h := c.gateway.host
	c.closed.Add(1)
	defer c.closed.Wait()
	c.socket.SetReadLimit(-1) // The method read has its own limit, and can tell the client about it.

	identity, err := c.readHello()
	if err != nil {
		if !errors.Is(err, errGone) {
			address := c.Endpoint()
			h.Log.Info(fmt.Sprintf("refused a connection from %s: %s", address, err), logs.Address(address))
		}
		c.refuse(err.Error())
		return
	}

	reason := c.relay(identity).Error()
	if c.outbox.hasStalled() {
		reason = reasonStalled
	}
	if err := h.Do(context.Background(), func() { c.player.Disconnect(reason) }); err != nil {
		c.refuse(engine.ReasonShutdown)
	}
}

// read waits for the client's next frame, and parses it.
func (c *connection) read() (event string, args []rt.Value, err error) {
	h := c.gateway.host
	kind, reader, err := c.socket.Reader(context.Background())
	if err != nil {
		return "", nil, errGone
	}

	buffer := c.gateway.buffers.get()
	defer c.gateway.buffers.put(buffer)
	// One byte past the limit is enough for ParseFrame to refuse the frame.
	c.frameReader = io.LimitedReader{R: reader, N: int64(h.Config.Network.MaximumFrameBytes) + 1}
	if _, err := buffer.ReadFrom(&c.frameReader); err != nil {
		return "", nil, errGone
	}
	if kind != websocket.MessageText {
		return "", nil, errBinary
	}
	return h.ParseFrame(buffer.Bytes())
}

// relay connects the player, and passes their frames to the loop. It returns the reason why it stopped.
func (c *connection) relay(identity engine.Identity) error {
	h := c.gateway.host
	perSecond := h.Config.Network.EventsPerSecond
	allowed := newAllowance(perSecond, cmp.Or(h.Config.Network.EventBurst, 2*perSecond))

	// These times count from start, since the monotonic clock alone is cheaper to read than the time of day.
	start := time.Now()
	var readAt time.Duration

	job := func() { c.player = h.Connect(identity, c) }
	for h.Post(job) {
		postedAt := time.Since(start)
		allowed.waitedForServer(postedAt - readAt)

		event, args, err := c.read()
		if err != nil {
			return err
		}
		readAt = time.Since(start)
		if !allowed.take(readAt - postedAt) {
			return fmt.Errorf("rate_limited: the limit is %d events a second", perSecond)
		}
		job = func() { c.player.Receive(event, args) }
	}
	return errGone
}
