package linkserver

import (
	"fmt"
	"time"

	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/gamelink"
	"github.com/readyroom/readyroom/internal/text"
)

// These are the reasons for which the link ends a session. Scripts get them with the event of the detachment.
const (
	reasonLost      = "game_lost"
	reasonRestarted = "game_restarted"
	reasonBacklog   = "game_backlog"
	reasonOutOfStep = "game_out_of_step"
)

const (
	// busyFor is how long after its last batch a game with no open connection keeps other games out.
	busyFor = 2 * time.Second
	// brokenAfter is how long a game may have no open connection and send nothing, before the link counts as broken.
	brokenAfter = 3 * time.Second
)

// transport is a way in which a game waits for messages.
type transport int

const (
	byPoll transport = iota
	bySocket
	transportCount
)

// session ties a stream to the game's session in the host, and ends both when the game stays away. Other
// goroutines may use stream and ended. All else belongs to the loop.
type session struct {
	stream *stream
	// ended is closed when the session ends.
	ended chan struct{}

	server *Server
	game   *gamelink.Session
	// listeners has the open poll and the open WebSocket, or nil. The channel of each is closed when a later
	// connection takes its place.
	listeners [transportCount]chan struct{}
	// heard is when the game last sent a batch, or had a poll answered.
	heard time.Duration
	// The timers broken and lost run while there is no listener. The timer stuck runs while the game sends messages
	// that cannot be taken because earlier ones are missing.
	broken, lost, stuck eventloop.Timer
	// isFull says that a message has found no room, so the session is about to end.
	isFull bool
}

func newSession(server *Server, id string) *session {
	s := &session{stream: newStream(id), ended: make(chan struct{}), server: server}
	s.broken.Fire = s.markBroken
	s.lost.Fire = func() { s.end(reasonLost) }
	s.stuck.Fire = func() { s.end(reasonOutOfStep) }
	return s
}

func (s *session) hasEnded() bool { return s.server.current != s }

// end ends the session and disconnects its players, unless it has ended.
func (s *session) end(reason string) {
	if s.hasEnded() {
		return
	}
	s.server.current = nil
	s.server.rememberEnded(s.stream.id)
	for _, timer := range []*eventloop.Timer{&s.broken, &s.lost, &s.stuck} {
		s.server.host.Loop.Clear(timer)
	}
	s.server.host.GameStatus.LinkBroken = false
	close(s.ended)
	s.game.Close(reason)
}

func (s *session) hasListener() bool { return s.listeners != [transportCount]chan struct{}{} }

// isActive reports whether the game is evidently there, so that another game must not take its place.
func (s *session) isActive() bool {
	return s.hasListener() || s.server.host.Loop.Now()-s.heard < busyFor
}

// markHeard notes that the game is there.
func (s *session) markHeard() {
	host := s.server.host
	s.heard = host.Loop.Now()
	if host.GameStatus.LinkBroken {
		host.GameStatus.LinkBroken = false
		s.server.outages.Info("the game link works again, and nothing was lost")
	}
	s.resetTimers()
}

func (s *session) resetTimers() {
	loop := s.server.host.Loop
	if s.hasListener() {
		loop.Clear(&s.broken)
		loop.Clear(&s.lost)
		return
	}
	loop.Set(&s.broken, loop.Now()+min(brokenAfter, s.server.lostAfter/2))
	loop.Set(&s.lost, loop.Now()+s.server.lostAfter)
}

func (s *session) markBroken() {
	host := s.server.host
	if host.GameStatus.LinkBroken {
		return
	}
	host.GameStatus.LinkBroken = true
	host.GameStatus.LinkBrokenAt = host.Loop.Now()
	left := (s.lost.Due() - host.Loop.Now()).Round(time.Second / 10)
	s.server.outages.Info(fmt.Sprintf("the game link is broken; its players stay on if it is back within %s", left))
}

// listen makes a connection the session's listener on a transport. The channel is closed when a later connection
// takes its place.
func (s *session) listen(by transport) chan struct{} {
	if earlier := s.listeners[by]; earlier != nil {
		close(earlier)
	}
	s.listeners[by] = make(chan struct{})
	s.resetTimers()
	return s.listeners[by]
}

// stopListening undoes listen. wasCut says that the connection broke, and was not answered.
func (s *session) stopListening(by transport, listener chan struct{}, wasCut bool) {
	if s.hasEnded() || s.listeners[by] != listener {
		return
	}
	s.listeners[by] = nil
	if !wasCut {
		s.markHeard()
		return
	}
	s.resetTimers()
	if !s.hasListener() {
		s.markBroken()
	}
}

// noteGap starts the time in which the game must send the messages that it has left out.
func (s *session) noteGap(expected, first int64) {
	loop := s.server.host.Loop
	if !s.stuck.IsSet() {
		loop.Set(&s.stuck, loop.Now()+s.server.lostAfter)
		s.server.problems.Info(fmt.Sprintf("the game sent message %d, but message %d comes next", first, expected))
	}
}

// take applies the game's next message. problem is why it could not be decoded, or nil.
func (s *session) take(number int64, report *gamelink.Report, problem error) {
	if s.hasEnded() {
		return
	}
	s.markHeard()
	s.server.host.Loop.Clear(&s.stuck)
	s.stream.countReceived()
	if problem == nil {
		problem = s.game.Report(report)
	}
	if problem != nil {
		message := text.Clean(problem.Error(), maxProblemLength)
		s.server.problems.Info(fmt.Sprintf("the game's message %d is invalid: %s", number, message))
		s.send(invalidMessage{Type: "invalid", Number: number, Message: message})
		s.stream.notify()
	}
}

// deliver takes the orders of one turn of the loop.
func (s *session) deliver(orders []gamelink.Order) {
	for n := range orders {
		s.send(&orders[n])
	}
	s.stream.notify()
}

// send adds a message to the stream. If that is full, the session ends later in this turn.
func (s *session) send(message any) {
	if s.isFull {
		return
	}
	encoded, err := encode(message)
	switch {
	case err != nil:
		s.server.problems.Info("an order cannot be sent to the game: " + err.Error())
	case !s.stream.push(encoded):
		s.isFull = true
		s.server.host.Defer(func() { s.end(reasonBacklog) })
	}
}
