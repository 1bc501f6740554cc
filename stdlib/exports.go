package stdlib

import (
	"errors"
	"fmt"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxExportDepth   = 8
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

func defineExports(a API) {
	a.Needing().defineCallable(publishExport, "exports")
	exports, _ := rt.AsTable(a.library.Get("exports"))
	exports.Metatable().SetField("__index", newProviderCache().Value())
	exports.Metatable().SetField("__newindex", rt.NewFunction(func(t *rt.Thread) int {
		t.Raise("exports is not assignable; offer a function with exports(name, fn)")
		return 0
	}))
	a.library.SetMeta(providerType, "__metatable", providerType)
	a.library.SetMeta(providerType, "__index", exportOf)
	a.Define(callExport, "Open77.exports.call")
	a.Define(func(t *rt.Thread) int { return callExportNow(t, t.StringArg(1), t.StringArg(2), 3) }, "Open77.exports.callSync")
	a.Define(invoker(func(caller *engine.Instance) rt.Value { return rt.String(caller.Name()) }), "GetInvokingResource")
	a.Define(invoker(func(caller *engine.Instance) rt.Value { return rt.Int(caller.Generation) }), "GetInvokingResourceGeneration")
}

// invocation is the Origin.Detail of an export's task.
type invocation struct {
	caller *engine.Instance
	depth  int // of synchronous calls
	errand *engine.Errand
}

// nextInvocation describes a call that the running task makes.
func nextInvocation(t *rt.Thread) invocation {
	task := engine.TaskOf(t)
	outer, _ := task.Detail.(invocation)
	return invocation{task.Instance, outer.depth + 1, task.NewErrand()}
}

// mustWaitFor reports a provider that is finishing its work in flight, and takes no new calls.
func (call invocation) mustWaitFor(provider *engine.Instance) bool {
	return provider != nil && provider.Postpones() && !call.errand.IsForStopping()
}

// awaitProvider gives the generation that takes a synchronous call, and blocks the caller while
// that is being replaced. It gives nil if there is none or will be none, or if the caller cannot wait for it.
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

func invoker(tell func(caller *engine.Instance) rt.Value) rt.GoFunction {
	return func(t *rt.Thread) int {
		if call, ok := engine.TaskOf(t).Detail.(invocation); ok {
			return t.Return(tell(call.caller))
		}
		return t.Return(rt.Nil)
	}
}

// publishExport is the call of the table exports, which comes as the first argument.
func publishExport(t *rt.Thread) int {
	i := engine.InstanceOf(t)
	if i.Namespace() != "" {
		return offerInNamespace(t, i)
	}
	return exportReasons.offer(t, &i.Exports, t.Arg(2), t.Arg(3))
}

// offerReasons are what exports, or callbacks, call the refusals to offer a function by name.
type offerReasons struct{ badName, notFunction, tooMany rt.Reason }

var exportReasons = offerReasons{errExportName, "export_function_required", "export_registration_limit"}

// offer adds a function to those of the calling resource. It gives `true` or `nil, reason`.
func (reasons offerReasons) offer(t *rt.Thread, to *engine.Functions, name, fn rt.Value) int {
	if err := reasons.add(t, to, name, fn); err != nil {
		return t.Fail(rt.Nil, err)
	}
	return t.Return(rt.Bool(true))
}

func (reasons offerReasons) add(t *rt.Thread, to *engine.Functions, name, fn rt.Value) error {
	t.Charge(160)
	i := engine.InstanceOf(t)
	text, isName := functionName(name)
	_, isFunction := fn.Function()
	switch {
	case i.Stopping():
		return engine.ErrStopping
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
	name, _ := value.Text()
	return name, engine.IsFunctionName(name)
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
			if rt.RawEqual(t.Arg(1), self) { // it was called with a colon
				return callExportNow(t, p.resource, name, 2)
			}
			return callExportNow(t, p.resource, name, 1)
		}, self)
		t.RawSet(p.functions, rt.String(name), fn)
	}
	return t.Return(fn)
}

// runningAs gives the generation that runs under a resource's name, or nil.
func runningAs(h *engine.Host, resource string) *engine.Instance {
	if r := h.Resource(resource); r != nil {
		return r.Instance
	}
	return nil
}

// findExport gives a function of a provider, which may be nil.
func findExport(provider *engine.Instance, name string) (rt.Value, error) {
	switch {
	case provider == nil || !provider.Live():
		return rt.Nil, errExportUnavailable
	case provider.Exports[name] == nil:
		return rt.Nil, errExportNotFound
	}
	return provider.Exports[name].Value, nil
}

// checkExportCall finds the export that a script calls, and takes the arguments out of its VM.
func checkExportCall(t *rt.Thread, provider *engine.Instance, name string, args []rt.Value) (rt.Value, []rt.Value, error) {
	t.Charge(160)
	if engine.InstanceOf(t).Loading() {
		return rt.Nil, nil, engine.ErrPreparing
	}
	if !engine.IsFunctionName(name) {
		return rt.Nil, nil, errExportName
	}
	fn, err := findExport(provider, name)
	if err != nil {
		return rt.Nil, nil, err
	}
	args, err = copyPayload(t, args)
	if err != nil {
		return rt.Nil, nil, fmt.Errorf("%w (%s)", errExportArguments, err.Error())
	}
	return fn, args, nil
}

// task prepares the call of a function in another resource, whose arguments have been copied.
func (call invocation) task(callee *engine.Instance, origin engine.Origin, fn rt.Value, args []rt.Value) *engine.Task {
	if origin.Kind == "export" {
		callee.Host.Hooks.Called.Notify(engine.ExportCall{Caller: call.caller, Provider: callee, Name: origin.Name, Args: args})
	}
	origin.Detail = call
	task := callee.NewTask(origin, fn, args...)
	task.RunOn(call.errand)
	return task
}

func callExportNow(t *rt.Thread, resource, name string, firstArg int) int {
	results, err := resultsOfExport(t, resource, name, firstArg)
	if err != nil {
		t.Raise("export %s:%s %s", resource, name, err)
	}
	t.VM().Adopt(results...)
	return t.Return(results...)
}

func resultsOfExport(t *rt.Thread, resource, name string, firstArg int) ([]rt.Value, error) {
	call := nextInvocation(t)
	provider := call.awaitProvider(t, func() *engine.Instance { return runningAs(call.caller.Host, resource) })
	fn, args, err := checkExportCall(t, provider, name, argsFrom(t, firstArg))
	if err != nil {
		return nil, err
	}
	if call.depth > maxExportDepth {
		return nil, errExportRecursion
	}
	results, err := runExport(t, call.task(provider, engine.Origin{Kind: "export", Name: name}, fn, args), exportCannotWait)
	if err != nil {
		return nil, err
	}
	return copyResults(t, results)
}

func copyResults(t *rt.Thread, results []rt.Value) ([]rt.Value, error) {
	copied, err := copyPayload(t, results)
	if err != nil {
		return nil, fmt.Errorf("%w (%s)", errExportResults, err.Error())
	}
	return copied, nil
}

// runExport runs a provider's task to its end, and gives its results, which are still the provider's.
func runExport(t *rt.Thread, task *engine.Task, cannotWait string) ([]rt.Value, error) {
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
