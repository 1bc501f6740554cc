package stdlib

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	exportTimeout    = 30 * time.Second
	maxExportDepth   = 8
	maxCallsEach     = 256 // open at once, from one resource and to one
	maxCallsPerHost  = 4096
	providerType     = "exports"
	exportCannotWait = "export_yielded: a synchronous export cannot wait; call it with Open77.exports.call"

	errExportName        = rt.Reason("invalid_export_name")
	errExportUnavailable = rt.Reason("export_resource_unavailable")
	errExportNotFound    = rt.Reason("export_not_found")
	errExportArguments   = rt.Reason("export_arguments_not_serializable")
	errExportResults     = rt.Reason("export_results_not_serializable")
	errExportRecursion   = rt.Reason("export_recursion_limit")
	errExportStopped     = rt.Reason("export_resource_stopped")
)

func defineExports(a api) {
	a.needing().defineCallable(publishExport, "exports")
	exports, _ := rt.AsTable(a.Get("exports"))
	exports.Metatable().SetField("__index", newProviderCache().Value())
	exports.Metatable().SetField("__newindex", rt.NewFunction(func(t *rt.Thread) int {
		t.Raise("exports is not assignable; offer a function with exports(name, fn)")
		return 0
	}))
	a.SetMeta(providerType, "__metatable", providerType)
	a.SetMeta(providerType, "__index", exportOf)
	a.define(callExport, "Open77.exports.call")
	a.define(func(t *rt.Thread) int { return callExportNow(t, t.StringArg(1), t.StringArg(2), argsFrom(t, 3)) }, "Open77.exports.callSync")
	a.define(invoker(func(caller *host.Instance) rt.Value { return rt.String(caller.Name()) }), "GetInvokingResource")
	a.define(invoker(func(caller *host.Instance) rt.Value { return rt.Int(caller.Generation) }), "GetInvokingResourceGeneration")
}

// invocation is the Origin.Detail of an export's task.
type invocation struct {
	caller *host.Instance
	depth  int // of synchronous calls
}

func invoker(tell func(caller *host.Instance) rt.Value) rt.GoFunction {
	return func(t *rt.Thread) int {
		if call, ok := host.TaskOf(t).Detail.(invocation); ok {
			return t.Return(tell(call.caller))
		}
		return t.Return(rt.Nil)
	}
}

// publishExport is the call of the table exports, which comes as the first argument.
func publishExport(t *rt.Thread) int {
	i := host.InstanceOf(t)
	if i.Namespace() != "" {
		return offerInNamespace(t, i)
	}
	return exportReasons.offer(t, &i.Exports, t.Arg(2), t.Arg(3))
}

// offerReasons are what exports, or callbacks, call the refusals to offer a function by name.
type offerReasons struct{ badName, notFunction, tooMany rt.Reason }

var exportReasons = offerReasons{errExportName, "export_function_required", "export_registration_limit"}

// offer adds a function to those of the calling resource. It gives `true` or `nil, reason`.
func (reasons offerReasons) offer(t *rt.Thread, to *host.Functions, name, fn rt.Value) int {
	if err := reasons.add(t, to, name, fn); err != nil {
		return t.Fail(rt.Nil, err)
	}
	return t.Return(rt.Bool(true))
}

func (reasons offerReasons) add(t *rt.Thread, to *host.Functions, name, fn rt.Value) error {
	t.Charge(32)
	i := host.InstanceOf(t)
	text, isName := functionName(name)
	_, isFunction := fn.(*rt.Function)
	switch {
	case i.Stopping():
		return host.ErrStopping
	case !isName:
		return reasons.badName
	case !isFunction:
		return reasons.notFunction
	case to.Set(i, text, fn) != nil:
		return reasons.tooMany
	}
	return nil
}

// functionName reads the name of an export or a callback, and reports whether it is a valid one.
func functionName(value rt.Value) (string, bool) {
	name, _ := value.(rt.String)
	return string(name), host.IsFunctionName(string(name))
}

// provider is what `exports.name` gives. It names a resource, and no generation of it.
type provider struct {
	resource  string
	functions *rt.Table
}

// Held implements runtime.Holder.
func (p *provider) Held() []rt.Value { return []rt.Value{p.functions.Value()} }

// newProviderCache makes the table that `exports.name` is read from. The providers are kept there, and not
// in exports itself, so that every assignment to exports is refused.
func newProviderCache() *rt.Table {
	cache, meta := rt.NewTable(0, 0), rt.NewTable(0, 1)
	meta.SetField("__index", rt.NewFunction(providerOf))
	cache.SetMetatable(meta)
	return cache
}

func providerOf(t *rt.Thread) int {
	object := t.VM().NewObject(providerType, &provider{t.StringArg(2), rt.NewTable(0, 0)})
	t.RawSet(t.TableArg(1), t.Arg(2), object)
	return t.Return(object)
}

func exportOf(t *rt.Thread) int {
	p, self, name := rt.ObjectArg[*provider](t, 1, providerType), t.Arg(1), t.StringArg(2)
	fn := p.functions.Field(name)
	if rt.IsNil(fn) {
		fn = rt.NewFunction(func(t *rt.Thread) int {
			if t.Arg(1) == self { // it was called with a colon
				return callExportNow(t, p.resource, name, argsFrom(t, 2))
			}
			return callExportNow(t, p.resource, name, argsFrom(t, 1))
		}, self)
		t.RawSet(p.functions, rt.String(name), fn)
	}
	return t.Return(fn)
}

// exportTask prepares a call in the provider's current generation.
func exportTask(t *rt.Thread, resource, name string, args []rt.Value, depth int, admit func(*host.Instance) error) (*host.Task, error) {
	caller := host.InstanceOf(t)
	r := caller.Host.Resource(resource)
	switch t.Charge(32); {
	case caller.Loading():
		return nil, host.ErrPreparing
	case !host.IsFunctionName(name):
		return nil, errExportName
	case r == nil || r.Instance == nil || !r.Instance.Live():
		return nil, errExportUnavailable
	}
	fn := r.Instance.Exports[name]
	if fn == nil {
		return nil, errExportNotFound
	}
	args, err := copyPayload(t, args)
	if err != nil {
		return nil, fmt.Errorf("%w (%s)", errExportArguments, err.Error())
	}
	if err := admit(r.Instance); err != nil {
		return nil, err
	}
	return invoke(caller, r.Instance, host.Origin{Kind: "export", Name: name}, fn.Value, args, depth), nil
}

// invoke prepares one resource's call of a function in another, whose arguments have been copied.
func invoke(caller, callee *host.Instance, origin host.Origin, fn rt.Value, args []rt.Value, depth int) *host.Task {
	if origin.Kind == "export" {
		caller.Host.Hooks.Called.Tell(host.ExportCall{Caller: caller, Provider: callee, Name: origin.Name, Args: args})
	}
	origin.Detail = invocation{caller, depth}
	return callee.NewTask(origin, fn, args...)
}

func callExportNow(t *rt.Thread, resource, name string, args []rt.Value) int {
	outer, _ := host.TaskOf(t).Detail.(invocation)
	task, err := exportTask(t, resource, name, args, outer.depth+1, func(*host.Instance) error {
		if outer.depth >= maxExportDepth {
			return errExportRecursion
		}
		return nil
	})
	var results []rt.Value
	if err == nil {
		results, err = runExport(t, task, exportCannotWait)
	}
	if err == nil {
		results, err = copyResults(t, results)
	}
	if err != nil {
		t.Raise("export %s:%s %s", resource, name, err)
	}
	t.VM().Adopt(results...)
	return t.Return(results...)
}

func copyResults(t *rt.Thread, results []rt.Value) ([]rt.Value, error) {
	copied, err := copyPayload(t, results)
	if err != nil {
		return nil, fmt.Errorf("%w (%s)", errExportResults, err.Error())
	}
	return copied, nil
}

// runExport runs a provider's task to its end, and gives its results, which are still the provider's.
func runExport(t *rt.Thread, task *host.Task, cannotWait string) ([]rt.Value, error) {
	task.Quiet = true
	results, err := task.RunInline(cannotWait)
	chargeForOthers(t, task.Spent())
	switch failure, raised := errors.AsType[*rt.Error](err); {
	case err == nil:
		return results, nil
	case !raised:
		return nil, rt.Reason("export_target_stopped")
	case failure.Stop != rt.NotStopped:
		return nil, rt.Reason("export_budget_exhausted")
	case strings.Contains(failure.Error(), cannotWait):
		return nil, fmt.Errorf("%s (at %s)", cannotWait, failure.Site)
	}
	return nil, fmt.Errorf("export_raised: %w", err)
}

// chargeForOthers has a task pay for code that it ran inline on another's budget.
// Paying half lets it catch one runaway, and keeps it from running them in a loop.
func chargeForOthers(t *rt.Thread, instructions int) { t.Charge(instructions / 2) }

// openExports counts the calls that are not settled, of a resource and of a host.
type openExports struct{ made, taken int }

func callExport(t *rt.Thread) int {
	i := host.InstanceOf(t)
	all := host.Service(i.Host, func(*host.Host) *openExports { return &openExports{} })
	own, target := host.Local[openExports](i), (*openExports)(nil)
	name, _ := functionName(t.Arg(2))
	task, err := exportTask(t, t.StringArg(1), name, argsFrom(t, 3), 0, func(provider *host.Instance) error {
		switch target = host.Local[openExports](provider); {
		case own.made >= maxCallsEach || all.made >= maxCallsPerHost:
			return rt.Reason("export_request_limit")
		case target.taken >= maxCallsEach:
			return rt.Reason("export_target_busy")
		}
		return nil
	})
	if err != nil {
		return t.Fail(rt.Nil, noteCause(t, err))
	}
	count := func(change int) {
		all.made, own.made, target.taken = all.made+change, own.made+change, target.taken+change
	}
	count(1)
	answer := newPending(i, exportTimeout, "export_timeout", func() {
		count(-1)
		i.Host.Enqueue(task.Cancel) // not at once, since it may be running
	})
	task.Done = func(results []rt.Value, err error) {
		copied, unfit := rt.Copy(results, payloadLimits(i.Host))
		if errors.Is(err, host.ErrStopped) {
			err = errExportStopped
		} else if unfit != nil || len(results) > i.Host.Config.Network.MaximumArguments {
			err = cmp.Or[error](err, errExportResults)
		}
		answer.finish(copied, err)
	}
	task.Start()
	return t.Return(answer.object)
}
