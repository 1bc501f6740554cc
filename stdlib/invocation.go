package stdlib

import (
	"errors"
	"fmt"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// invocation describes one resource's call into another. It is the Origin.Detail of the callee's task.
type invocation struct {
	caller *engine.Instance
	// depth counts the synchronous calls that this call is nested in, itself included.
	depth  int
	errand *engine.Errand
}

// nextInvocation describes a call that the running task makes.
func nextInvocation(t *rt.Thread) invocation {
	task := engine.TaskOf(t)
	outer, _ := task.Detail.(invocation)
	return invocation{caller: task.Instance, depth: outer.depth + 1, errand: task.NewErrand()}
}

// mustWaitFor reports whether a provider is finishing its work in flight, and so cannot take this call.
func (call invocation) mustWaitFor(provider *engine.Instance) bool {
	return provider != nil && provider.Postpones() && !call.errand.IsForStopping()
}

// awaitProvider returns the generation that takes a synchronous call, and blocks the caller while the provider is
// being replaced. It returns nil if there is no provider or will be none, or if the caller cannot wait.
func (call invocation) awaitProvider(t *rt.Thread, find func() *engine.Instance) *engine.Instance {
	provider := find()
	for call.mustWaitFor(provider) {
		if t.Task().Inline != "" || !provider.IsBeingReplaced() {
			return nil
		}
		engine.TaskOf(t).Block(t, provider)
		provider = find()
	}
	return provider
}

// task prepares the call of a function in another resource, whose arguments have been copied.
func (call invocation) task(callee *engine.Instance, origin engine.Origin, fn rt.Value, args []rt.Value) *engine.Task {
	if origin.Kind == "export" {
		callee.Host.Hooks.Called.Notify(engine.ExportCall{
			Caller:   call.caller,
			Provider: callee,
			Name:     origin.Name,
			Args:     args,
		})
	}
	origin.Detail = call
	task := callee.NewTask(origin, fn, args...)
	task.RunOn(call.errand)
	return task
}

// runExport runs a provider's task to its end, and returns its results, which still belong to the provider's VM.
// cannotWait is the error if the task tries to wait.
func runExport(t *rt.Thread, task *engine.Task, cannotWait string) ([]rt.Value, error) {
	task.Quiet = true
	results, err := task.RunInline(cannotWait)
	chargeForOthers(t, task.Spent())
	if err == nil {
		return results, nil
	}

	failure, raised := errors.AsType[*rt.Error](err)
	switch {
	case !raised:
		return nil, rt.Reason("export_target_stopped")
	case failure.Stop != rt.NotStopped:
		return nil, rt.Reason("export_budget_exhausted")
	case strings.Contains(failure.Error(), cannotWait):
		return nil, fmt.Errorf("%s (at %s)", cannotWait, failure.Site)
	}
	return nil, fmt.Errorf("export_raised: %w", err)
}
