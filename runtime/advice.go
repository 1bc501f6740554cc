package runtime

import (
	"github.com/readyroom/readyroom/internal/lua/bytecode"
)

// Adviser is an Owner that is told of mistakes which would otherwise leave no trace.
type Adviser interface {
	// Advise is called when a script passes an option that the called function does not know.
	Advise(at Site, problem string)
	// Dropped is called when a function fails with a Reason, and the script takes none of its results.
	Dropped(at Site, function string, failure error)
	// Panicked is called with Go's stack when a Go function panics. The script gets an error without that stack.
	Panicked(at Site, value any, stack string)
}

// calleeName returns the quoted name of the running Go function, for a message.
func (t *Thread) calleeName() string { return "'" + t.callee().Name + "'" }

// resultsDropped reports whether the running Go function was called as a statement, so that its results are
// lost.
func (t *Thread) resultsDropped() bool {
	in := t.frame.caller.lastInstruction()
	return in != nil && in.Op == bytecode.Call && in.C == 1
}
