package load

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/errgroup"
)

// patience bounds every wait for the server.
const patience = 2 * time.Minute

// client is one player's WebSocket.
type client struct {
	socket *websocket.Conn
	frame  bytes.Buffer // the latest
}

func (s *server) dial(ctx context.Context) (*client, error) {
	socket, _, err := websocket.Dial(ctx, "ws://"+s.address+"/play", nil)
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	return &client{socket: socket}, nil
}

func (c *client) send(frame string) error {
	return c.socket.Write(context.Background(), websocket.MessageText, []byte(frame))
}

func (c *client) read() error {
	_, reader, err := c.socket.Reader(context.Background())
	if err == nil {
		c.frame.Reset()
		_, err = c.frame.ReadFrom(reader)
	}
	return err
}

// await reads up to the next frame of an event.
func (c *client) await(event string) error {
	prefix := []byte(`["` + event + `"`)
	for {
		if err := c.read(); err != nil {
			return fmt.Errorf("waiting for %s after %.200s: %w", event, &c.frame, err)
		}
		if bytes.HasPrefix(c.frame.Bytes(), prefix) {
			return nil
		}
	}
}

// ask sends a frame and awaits an event.
func (c *client) ask(frame, event string) error {
	if err := c.send(frame); err != nil {
		return err
	}
	return c.await(event)
}

// join says hello and waits for the gate to open.
func (c *client) join() error { return c.ask(`["session:hello", {"name": "Ada"}]`, "open") }

func (c *client) leave() { _ = c.socket.CloseNow() }

// crowd is clients that act at once.
type crowd []*client

// connect returns clients that have all dialled and joined at once.
func (s *server) connect(count int) crowd {
	clients := make(crowd, count)
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	var group errgroup.Group
	for n := range clients {
		group.Go(func() (err error) {
			clients[n], err = s.dial(ctx)
			if err != nil {
				return err
			}
			defer context.AfterFunc(ctx, clients[n].leave)()
			return clients[n].join()
		})
	}
	must(s.t, group.Wait())
	s.t.Cleanup(clients.leave)
	return clients
}

func (clients crowd) leave() {
	for _, c := range clients {
		c.leave()
	}
}

// each has every client repeat a step, all at once.
func (clients crowd) each(times int, step func(c *client) error) error {
	defer time.AfterFunc(patience, clients.leave).Stop()
	var group errgroup.Group
	for _, c := range clients {
		group.Go(func() error {
			for range times {
				if err := step(c); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
