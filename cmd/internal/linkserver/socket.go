package linkserver

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
)

const (
	// firstBatchTimeout is how long a new WebSocket may take to name its session.
	firstBatchTimeout = 10 * time.Second
	// closeTimeout is how long a WebSocket has for its last frames once the host has closed.
	closeTimeout = 500 * time.Millisecond
	// pingsPerLoss is how many pings go out in game.lostAfterSeconds. Each has until the next to be answered.
	pingsPerLoss = 4
)

// socket is one WebSocket of a game. One goroutine reads it, one writes to it, and one watches that it is alive.
type socket struct {
	server     *Server
	connection *websocket.Conn
	// ctx ends when the connection is to be cut.
	ctx context.Context
	// frame is the buffer that each frame is read into.
	frame bytes.Buffer
	// hasSpoken says that a batch has come since the last ping was due, and isHeldUp that the host is applying one.
	// Either excuses a missing pong, which may be queued behind batches that the host has yet to read.
	hasSpoken, isHeldUp atomic.Bool
}

// serveSocket serves a WebSocket until it breaks, is refused or replaced, or the host has closed.
func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	s.sockets.RLock()
	defer s.sockets.RUnlock()
	connection, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered.
	}
	connection.SetReadLimit(-1) // The limit is applied in readBatch, which can then say why it refuses.

	ctx, cut := context.WithCancel(context.Background())
	k := &socket{server: s, connection: connection, ctx: ctx}
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer func() { _ = connection.CloseNow() }() // It may have closed already.
	defer cut()
	helpers.Go(func() {
		k.watch()
		cut()
	})

	timeout := time.AfterFunc(firstBatchTimeout, func() {
		s.problems.Info("closed a game's WebSocket that sent nothing; it must start with a batch, even an empty one")
		cut()
	})
	current, refused := k.receive(nil)
	timeout.Stop()
	if current == nil {
		k.refuse(refused)
		return
	}

	replaced, stop := s.listen(current, bySocket)
	readEnded := make(chan *refusal, 1)
	helpers.Go(func() { readEnded <- k.readAll(current) })
	refused = k.writeAll(current, replaced, readEnded)
	stop(true)
	k.refuse(refused)
}

// watch returns when the game has sent nothing since a ping, or soon after the host has closed.
func (k *socket) watch() {
	interval := k.server.lostAfter / pingsPerLoss
	ticker := time.NewTicker(interval)
	defer ticker.Stop()

	// answered has the result of the last ping, once there is one.
	answered := make(chan error, 1)
	answered <- nil
	for {
		select {
		case <-ticker.C:
			isExcused := k.hasSpoken.Swap(false) || k.isHeldUp.Load()
			if len(answered) == 0 && isExcused {
				continue
			}
			if len(answered) == 0 || <-answered != nil {
				return
			}
			go func() { answered <- k.connection.Ping(k.ctx) }()
		case <-k.server.host.Loop.Closed():
			select {
			case <-time.After(closeTimeout):
			case <-k.ctx.Done():
			}
			return
		case <-k.ctx.Done():
			return
		}
	}
}

// readBatch reads the next frame. It returns neither a batch nor a refusal if the connection has broken.
func (k *socket) readBatch() (*batch, *refusal) {
	_, reader, err := k.connection.Reader(k.ctx)
	if err != nil {
		return nil, nil
	}
	k.frame.Reset()
	if _, err := k.frame.ReadFrom(io.LimitReader(reader, maxBatchBytes+1)); err != nil {
		return nil, nil
	}
	if k.frame.Len() > maxBatchBytes {
		return nil, tooLarge()
	}
	return parseBatch(k.frame.Bytes())
}

// receive reads and applies the next batch, which must belong to the expected session unless that is nil.
// It returns no session if the connection is at its end.
func (k *socket) receive(expected *session) (*session, *refusal) {
	b, refused := k.readBatch()
	switch {
	case b == nil:
		return nil, refused
	case expected != nil && b.Session != expected.stream.id:
		return nil, invalidBatch("session: a new session needs a new WebSocket")
	}

	k.hasSpoken.Store(true)
	k.isHeldUp.Store(true)
	defer k.isHeldUp.Store(false)
	return k.server.receive(b)
}

// readAll applies batches until the connection breaks or one is refused.
func (k *socket) readAll(current *session) *refusal {
	for {
		if found, refused := k.receive(current); found == nil {
			return refused
		}
		current.stream.notify() // There may be messages to acknowledge.
	}
}

// writeAll sends each pending message once, and each new acknowledgement. It returns the refusal with which the
// connection is to close, if any.
func (k *socket) writeAll(current *session, replaced <-chan struct{}, readEnded <-chan *refusal) *refusal {
	var sent, acknowledged int64
	for {
		hostHasClosed := isClosed(k.server.host.Loop.Closed())
		reply, changed := current.stream.answerAfter(sent)
		if len(reply.Messages) > 0 || reply.Ack > acknowledged {
			if k.write(reply) != nil {
				return nil
			}
			sent = reply.First + int64(len(reply.Messages)) - 1
			acknowledged = reply.Ack
			continue
		}
		if hostHasClosed {
			return shuttingDown()
		}

		select {
		case <-changed:
		case <-k.server.host.Loop.Closed():
		case <-current.ended:
			return unknownSession()
		case <-replaced:
			return nil
		case refused := <-readEnded:
			return refused
		}
	}
}

func (k *socket) write(value any) error {
	encoded, err := encode(value)
	if err != nil {
		return err
	}
	return k.connection.Write(k.ctx, websocket.MessageText, encoded)
}

// refuse sends a refusal and closes the connection in order. It does nothing for nil.
func (k *socket) refuse(refused *refusal) {
	if refused == nil {
		return
	}
	k.server.logRefusal(refused)
	if k.write(refused) == nil {
		_ = k.connection.Close(websocket.StatusNormalClosure, refused.Code) // The game may have gone.
	}
}
