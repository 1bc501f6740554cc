package runtime

import (
	"github.com/readyroom/readyroom/internal/lua/bytecode"
)

// Adviser is an Owner that hears of a script's mistakes that raise no error, and
// that would otherwise leave no trace.
type Adviser interface {
	// Advise tells of an option that a call does not know.
	Advise(at Site, problem string)
	// Dropped tells of a call that failed with a Reason, in a statement that takes none of its results.
	Dropped(at Site, function string, failure error)
}

// calleeName names the running Go function in a message.
func (t *Thread) calleeName() string { return "'" + t.callee().Name + "'" }

// resultsDropped reports that the running Go function was called by a statement of its own.
func (t *Thread) resultsDropped() bool {
	in := t.frame.caller.lastInstruction()
	return in != nil && in.Op == bytecode.Call && in.C == 1
}
