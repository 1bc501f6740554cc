// Package linkserver is the host's end of the game link, by which a game server in any language attaches.
//
// It is a driver of package gamelink. The game sends batches of numbered messages, as HTTP requests or as the frames
// of a WebSocket. Both transports hand them to Server.receive, and both send what the session's stream has pending,
// so a game may change from one to the other at any time. docs/game-link.md describes the protocol.
//
// Batches are decoded on the goroutine of their connection. Each message then gets a turn of the host's loop, and
// the connection waits for it, so a game that sends too much is slowed down and nothing queues up in the host.
package linkserver

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/readyroom/readyroom/host/auth"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/gamelink"
	"github.com/readyroom/readyroom/internal/logs"
)

// maxEndedSessions is how many ended sessions are remembered, so that a late copy of a hello does not start one again.
const maxEndedSessions = 256

const tokenAdvice = "wrong or missing token; send Authorization: Bearer with READYROOM_GAME_TOKEN, " +
	"or the text of .readyroom/game-token"

// Server is the http.Handler of the game link.
type Server struct {
	host      *engine.Host
	game      *gamelink.Game
	guard     *auth.Guard
	lostAfter time.Duration
	// problems logs what is wrong with the game's batches, and outages logs when the link breaks and works again.
	problems, outages *logs.Throttled

	// receiving is held while a batch is applied, so that the messages of two batches never mix.
	receiving sync.Mutex
	// sockets is held for reading by each open WebSocket, so that Wait can wait for them.
	sockets sync.RWMutex

	// current is the session of the attached game, or nil. It and endedIDs belong to the loop.
	current  *session
	endedIDs []string
}

// New returns the link of a host whose game is a gamelink.Game. It lets in a game that shows the token.
func New(host *engine.Host, token string) *Server {
	return &Server{
		host:      host,
		game:      gamelink.Of(host),
		guard:     auth.New(token),
		lostAfter: host.Config.Game.LostAfterSeconds.Duration(),
		problems:  logs.Throttle(host.Log),
		outages:   logs.Throttle(host.Log),
	}
}

// ServeHTTP takes one batch from a POST, and makes a WebSocket of any other request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := s.guard.Check(r.RemoteAddr, auth.Bearer(r))
	if err != nil {
		s.problems.Info("refused a game from "+r.RemoteAddr+": "+err.Error(), logs.Address(r.RemoteAddr))
	}
	switch {
	case errors.Is(err, auth.ErrWrong):
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, tokenAdvice, http.StatusUnauthorized)
	case err != nil:
		auth.Refuse(w, err)
	case r.Method == http.MethodPost:
		s.servePost(w, r)
	default:
		s.serveSocket(w, r)
	}
}

// Wait returns once the WebSockets have sent their last orders and closed. They do so when the host has closed.
func (s *Server) Wait() {
	s.sockets.Lock()
	defer s.sockets.Unlock()
	s.host.Log.Debug("the game link has closed")
}

// onLoop runs a job on the loop and waits for all that it sets off. It reports false if the host has closed.
func (s *Server) onLoop(job func()) bool { return s.host.Do(context.Background(), job) == nil }

// receive applies those messages of a batch that are new, and returns their session.
func (s *Server) receive(b *batch) (*session, *refusal) {
	hello, helloProblem := b.hello()
	s.receiving.Lock()
	defer s.receiving.Unlock()

	var found *session
	var refused *refusal
	if !s.onLoop(func() { found, refused = s.acceptEnvelope(b, hello, helloProblem) }) {
		return nil, shuttingDown()
	}
	if refused != nil {
		return nil, refused
	}

	next := found.stream.lastReceived() + 1
	for ; b.First <= next && next-b.First < int64(len(b.Messages)); next++ {
		report, problem := decodeReport(b.Messages[next-b.First])
		if !s.onLoop(func() { found.take(next, report, problem) }) {
			return nil, shuttingDown()
		}
		if isClosed(found.ended) {
			return nil, unknownSession()
		}
	}
	return found, nil
}

// acceptEnvelope finds or starts the session of a batch, and takes its acknowledgement. It runs on the loop.
func (s *Server) acceptEnvelope(b *batch, hello *gamelink.Hello, helloProblem error) (*session, *refusal) {
	if s.current == nil || s.current.stream.id != b.Session {
		if refused := s.start(b.Session, hello, helloProblem); refused != nil {
			return nil, refused
		}
	}

	current := s.current
	if !current.stream.acknowledge(b.Ack) {
		s.problems.Info("the game has acknowledged a message that was never sent")
		current.end(reasonOutOfStep)
		return nil, unknownSession()
	}
	current.markHeard()
	if expected := current.stream.lastReceived() + 1; b.First > expected && len(b.Messages) > 0 {
		current.noteGap(expected, b.First)
	}
	return current, nil
}

// start makes a new session the current one, if the batch has a hello and no other game is there.
func (s *Server) start(id string, hello *gamelink.Hello, helloProblem error) *refusal {
	switch {
	case s.host.Closing():
		return shuttingDown()
	case slices.Contains(s.endedIDs, id):
		return unknownSession()
	case helloProblem != nil:
		return invalidBatch("hello: " + helloProblem.Error())
	case hello == nil:
		return unknownSession()
	}
	// This is checked before the earlier session ends, since a wrong hello must change nothing.
	if _, err := engine.ParseAbilities(hello.Abilities, engine.OutsideAbilities); err != nil {
		return invalidBatch("hello: abilities: " + err.Error())
	}
	if s.current != nil {
		if s.current.isActive() {
			return busy()
		}
		s.current.end(reasonRestarted)
	}

	started := newSession(s, id)
	var err error
	started.game, err = s.game.Open(*hello, started.deliver)
	if err != nil {
		return invalidBatch("hello: " + err.Error())
	}
	started.stream.countReceived()
	s.current = started
	return nil
}

func (s *Server) rememberEnded(id string) {
	if len(s.endedIDs) == maxEndedSessions {
		s.endedIDs = s.endedIDs[1:]
	}
	s.endedIDs = append(s.endedIDs, id)
}

// listen makes a connection the listener of a session on a transport. replaced is closed when a later connection
// takes its place. The caller must call stop, which is told whether the connection broke.
func (s *Server) listen(to *session, by transport) (replaced <-chan struct{}, stop func(wasCut bool)) {
	var listener chan struct{}
	ran := s.onLoop(func() {
		if !to.hasEnded() {
			listener = to.listen(by)
		}
	})
	if !ran {
		return nil, func(bool) {}
	}
	return listener, func(wasCut bool) {
		s.onLoop(func() { to.stopListening(by, listener, wasCut) })
	}
}

// logRefusal logs a refusal, unless it is a normal part of a restart.
func (s *Server) logRefusal(refused *refusal) {
	if refused.Code != unknownSession().Code && refused.Code != shuttingDown().Code {
		s.problems.Info("refused a batch from a game: " + refused.Message)
	}
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}
