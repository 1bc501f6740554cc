package host

import (
	"iter"
	"math/rand/v2"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/host/loop"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/eventloop"
)

// Everyone is the target of [State.Send] and [State.Say] that stands for all players.
const Everyone = engine.Everyone

// handle lets Readyroom's other packages reach the engine behind a Host or a State.
type handle = engine.Handle

// State is the part of a host that any code on its loop may use, even in the middle of a script's call.
type State struct {
	handle
	// Config has the host's settings. Do not change them.
	Config *config.Config
	// Log is the host's logger. It is safe from any goroutine.
	Log *zap.Logger
}

func stateOf(e *engine.Host) *State {
	return engine.SharedFrom(e, func(e *engine.Host) *State {
		return &State{handle: e.Handle(), Config: &e.Config, Log: e.Log}
	})
}

func (s *State) engine() *engine.Host { return engine.Behind(s) }

// Shared returns your modules' state of a type for a whole host. It starts as the zero value, or as what
// [Provide] has set. Use a type of your own, since the type is the key.
func Shared[T any](s *State) *T { return engine.Shared[T](s.engine()) }

// LoopLog returns a logger for a [Game], a hook or a job. Unlike Log it adds the match, and the player whose action
// is being handled, to each entry. Only code on the loop may use it.
func (s *State) LoopLog() *zap.Logger { return s.engine().LoopLog() }

// Emit sends an event to the handlers of every running resource, which run later in this turn of the loop. An
// int arrives as a string, as the ids in the host's own events do. Other arguments convert as runtime.ToValue
// says, so a struct or a map arrives as a table.
func (s *State) Emit(event string, args ...any) { s.engine().Emit(event, args...) }

// Send sends an event to the client of the player who has an id, or to [Everyone]. The arguments convert as
// runtime.ToValue says.
func (s *State) Send(target int, event string, args ...any) { s.engine().Send(target, event, args...) }

// Say shows a line from the server in the chat of the player who has an id, or of [Everyone].
func (s *State) Say(target int, line string) { s.engine().Say(target, line) }

// Player returns the connected player who has an id, or nil. An id is reused after its player has left.
func (s *State) Player(id int) *Player { return (*Player)(s.engine().Present(id)) }

// Players yields every connected player, bots included, in the order of their ids.
func (s *State) Players() iter.Seq[*Player] {
	return func(yield func(*Player) bool) {
		for p := range s.engine().Players() {
			if !yield((*Player)(p)) {
				return
			}
		}
	}
}

// Now returns the time of day on the host's clock. It is safe from any goroutine.
func (s *State) Now() time.Time { return s.engine().Now() }

// IsSimulated reports whether the host runs on a loop.VirtualClock, as it does in the commands test and explore.
// A module that calls another service should then answer from a stand-in. It is safe from any goroutine.
func (s *State) IsSimulated() bool {
	_, isVirtual := s.engine().Loop.Clock().(*loop.VirtualClock)
	return isVirtual
}

// Random returns the host's seeded source of chance. With it and the host's clock, a test or a finding of
// explore has the same result every time.
func (s *State) Random() *rand.Rand { return s.engine().Random() }

// After calls fire on the loop once a delay has passed on the host's clock, unless cancel is called first.
// A delay under a millisecond stands for the next tick.
func (s *State) After(delay time.Duration, fire func()) (cancel func()) {
	e := s.engine()
	timer := &eventloop.Timer{Fire: fire}
	e.Loop.Set(timer, e.After(delay))
	return func() { e.Loop.Clear(timer) }
}
