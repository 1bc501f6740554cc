package stdlib

import (
	"cmp"
	"errors"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	exportTimeout   = 30 * time.Second
	maxCallsEach    = 256 // open at once, from one resource and to one
	maxCallsPerHost = 4096
)

// openExports counts the calls that are not settled, of a resource and of a host.
type openExports struct{ made, taken int }

// asyncCall is one Open77.exports.call, from its start until its promise settles.
type asyncCall struct {
	invocation
	resource, name string
	args           []rt.Value
	answer         *promise
	running        *engine.Task // nil while the call waits for its provider
}

func callExport(t *rt.Thread) int {
	call := &asyncCall{invocation: nextInvocation(t), resource: t.StringArg(1)}
	call.depth = 0
	call.name, _ = functionName(t.Arg(2))
	provider := runningAs(call.caller.Host, call.resource)
	var err error
	_, call.args, err = checkExportCall(t, provider, call.name, argsFrom(t, 3))
	if err == nil {
		err = call.open(provider)
	}
	if err != nil {
		return t.Fail(rt.Nil, noteCause(t, err))
	}
	call.start()
	return t.Return(call.answer.object)
}

// open counts the call against its limits, and makes its promise.
func (call *asyncCall) open(provider *engine.Instance) error {
	all := engine.Shared[openExports](provider.Host)
	own, target := engine.Local[openExports](call.caller), engine.Local[openExports](provider)
	switch {
	case own.made >= maxCallsEach || all.made >= maxCallsPerHost:
		return rt.Reason("export_request_limit")
	case target.taken >= maxCallsEach:
		return rt.Reason("export_target_busy")
	}
	count := func(change int) {
		all.made += change
		own.made += change
		target.taken += change
	}
	count(1)
	call.answer = newPending(call.caller, exportTimeout, "export_timeout", func() {
		count(-1)
		if call.running != nil {
			call.running.Drop()
		}
	})
	return nil
}

// start queues the export in the provider's current generation or, if that is being replaced, in the next.
func (call *asyncCall) start() {
	if call.answer.state != pending {
		return
	}
	provider := runningAs(call.caller.Host, call.resource)
	if call.mustWaitFor(provider) {
		provider.Postpone(call.start)
		return
	}
	fn, err := findExport(provider, call.name)
	if err != nil {
		call.answer.finish(nil, err)
		return
	}
	call.running = call.task(provider, engine.Origin{Kind: "export", Name: call.name}, fn, call.args)
	call.running.Done = call.finish
	call.running.Start()
}

func (call *asyncCall) finish(results []rt.Value, err error) {
	h := call.caller.Host
	copied, unfit := rt.Copy(results, payloadLimits(h))
	if errors.Is(err, engine.ErrStopped) {
		err = errExportStopped
	} else if unfit != nil || len(results) > h.Config.Network.MaximumArguments {
		err = cmp.Or[error](err, errExportResults)
	}
	call.answer.finish(copied, err)
}
