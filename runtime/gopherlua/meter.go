package gopherlua

import (
	"errors"
	"sync/atomic"
	"time"
)

// stepCost is what one instruction of gopher-lua spends of the script's budget.
const stepCost = 4

var errStopped = errors.New("the calling script has been stopped")

// expired is the closed channel that Done returns once a meter has run out.
var expired = func() chan struct{} {
	closed := make(chan struct{})
	close(closed)
	return closed
}()

// meter is the context of a state. gopher-lua asks for Done before each instruction, so the meter
// counts the work of modules that are partly written in Lua, and ends one that runs away.
// A module may hand its context to another goroutine, which is why the fields are atomic.
type meter struct {
	spent atomic.Int64
	// allowed is the most that may be spent. It is 0 for no limit, and negative after a stop.
	allowed atomic.Int64
}

func (m *meter) Deadline() (deadline time.Time, ok bool) { return time.Time{}, false }

func (m *meter) Value(any) any { return nil }

func (m *meter) Done() <-chan struct{} {
	m.add(stepCost)
	if m.Err() != nil {
		return expired
	}
	return nil
}

func (m *meter) Err() error {
	if allowed := m.allowed.Load(); allowed != 0 && m.spent.Load() > allowed {
		return errStopped
	}
	return nil
}

// add counts work, which the script pays for when it next gets control.
func (m *meter) add(instructions int) { m.spent.Add(int64(instructions)) }

// take returns what has been spent since the last take.
func (m *meter) take() int { return int(m.spent.Swap(0)) }

// stop makes every further instruction fail, until the call that is in progress has ended.
func (m *meter) stop() { m.allowed.Store(-1) }
