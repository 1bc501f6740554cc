package engine

import (
	"fmt"

	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/logs"
	rt "github.com/readyroom/readyroom/runtime"
)

// catchPanics has a panic on the loop logged. It also keeps a panic in a hook's listener from cutting short the
// work that notified the hook, which may be the shutdown itself.
func (h *Host) catchPanics() {
	h.Loop.Panicked = func(failure *eventloop.PanicError) {
		logs.Failure(h.Log, failure.Error(), failure.Stack)
	}
	h.Hooks.reportPanicsTo(h.Loop)
}

// Panicked implements runtime.Adviser, with one entry in the log for each line of a script.
func (i *Instance) Panicked(at rt.Site, value any, stack string) {
	if i.isNewTopic("panic " + at.String()) {
		logs.Failure(i.Log, fmt.Sprintf("%s: a Go function panicked: %v", at, value), stack)
	}
}
