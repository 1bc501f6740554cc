// Package stdlib is what resources see: Open77.* and the globals, one file per
// namespace. The folder api describes each function for editors and the docs.
//
// Misuse raises an error with the caller's file and line. An expected failure
// gives `nil, reason` or `false, reason`.
package stdlib

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	rt "github.com/readyroom/readyroom/runtime"
)

// Install is the engine.Module of this package.
func Install(library *rt.Library) { library.Include(bindings().Library) }

// bindings is built once. Its functions keep their state in the host or the
// instance that calls them, so all hosts can share it.
var bindings = sync.OnceValue(func() api {
	a := newAPI()
	luajson.Open(a.Library)
	for _, define := range []func(api){
		defineChat, defineCommands, defineEvents, defineLog, definePlayers, defineLife, definePromises,
		defineReady, defineRequire, defineResource, defineState, defineThreads, defineTime,
		defineCancellable, defineExports, defineCallbacks, defineVectors, defineAccess, defineACL, defineController,
		defineKVP, defineFiles, defineTunables, defineConvars, defineBags, defineDatabase, defineHTTP,
		defineBots, defineHealth, defineLabels, defineNearby, defineLifecycle, defineNamespaces, defineZones,
	} {
		define(a)
	}
	return a
})

// Binding is what is known of a function besides its code.
type Binding struct {
	Name        string   // the first of its names, of which the others are aliases
	Permissions []string // any one of these is needed
	InAlias     bool     // the name comes of a table's alias
}

// Bindings gives every function of the API by each of its names. Do not change the map.
var Bindings = sync.OnceValue(func() map[string]Binding {
	all := maps.Clone(bindings().byName)
	maps.Copy(all, arenaBindings().byName)
	return all
})

func newAPI() api { return api{rt.NewLibrary(), map[string]Binding{}} }

type api struct {
	*rt.Library
	byName map[string]Binding
}

// define gives a function its names.
func (a api) define(fn any, names ...string) { a.needing().define(fn, names...) }

// alias gives a second name to a table that is complete, and to all in it.
func (a api) alias(name, original string) {
	a.Set(name, a.Get(original))
	for inner, binding := range maps.Clone(a.byName) {
		if rest, within := strings.CutPrefix(inner, original+"."); within {
			binding.InAlias = true
			a.byName[name+"."+rest] = binding
		}
	}
	a.byName[name] = Binding{Name: original, Permissions: a.byName[original].Permissions}
}

// guard defines functions that need a permission.
type guard struct {
	api
	permissions []string
}

// needing takes the permission, and then any older names for it.
func (a api) needing(permissions ...string) guard { return guard{a, permissions} }

func (g guard) define(fn any, names ...string) {
	function := g.function(fn, names[0])
	for _, name := range names {
		g.Set(name, function)
		g.byName[name] = Binding{Name: names[0], Permissions: g.permissions}
	}
}

// defineCallable gives names to a table that calls fn, with itself as the first argument.
func (g guard) defineCallable(fn any, names ...string) {
	for _, name := range names {
		table, meta := rt.NewTable(0, 0), rt.NewTable(0, 2)
		meta.SetField("__call", g.function(fn, names[0]))
		table.SetMetatable(meta)
		g.Set(name, table)
		g.byName[name] = Binding{Name: names[0], Permissions: g.permissions}
	}
}

func (g guard) function(fn any, name string) rt.Value {
	call := rt.Bind(fn)
	if slices.Contains(writesAndSends, name) {
		call = loggingRefusals(name, call)
	}
	if len(g.permissions) > 0 {
		allowed := call
		call = func(t *rt.Thread) int {
			i := engine.InstanceOf(t)
			if !slices.ContainsFunc(g.permissions, i.Allowed) {
				return t.Fail(refusalOf(name), i.Require(t.Site(), g.permissions[0]))
			}
			return allowed(t)
		}
	}
	return rt.NewFunction(paying(call))
}

// payloadLimits bound the values that go from one VM to another.
func payloadLimits(h *engine.Host) rt.CopyLimits {
	return rt.CopyLimits{Depth: luajson.MaxDepth, Bytes: h.Config.Network.MaximumFrameBytes}
}

// copyPayload takes a call's arguments out of its VM, and pays for that.
func copyPayload(t *rt.Thread, values []rt.Value) ([]rt.Value, error) {
	h := engine.InstanceOf(t).Host
	if len(values) > h.Config.Network.MaximumArguments {
		return nil, engine.ErrTooManyArgs
	}
	copied, err := t.Copy(values, payloadLimits(h))
	if err != nil {
		return nil, engine.PayloadError(err)
	}
	return copied, nil
}

// noteCause logs a Reason that has a cause, once per line, since the script gets
// only the Reason and few look at it. It gives err back.
func noteCause(t *rt.Thread, err error) error {
	if reason, ok := errors.AsType[rt.Reason](err); ok && err.Error() != string(reason) {
		engine.InstanceOf(t).WarnOfCause(t.Site(), err)
	}
	return err
}

// refuse gives `false, reason`.
func refuse(t *rt.Thread, err error) int { return t.Fail(rt.Bool(false), noteCause(t, err)) }

// outcome gives `true`, or refuses.
func outcome(t *rt.Thread, err error) int {
	if err != nil {
		return refuse(t, err)
	}
	return t.Return(rt.Bool(true))
}

// argsFrom gives the arguments from the nth on, valid until the next push.
func argsFrom(t *rt.Thread, n int) []rt.Value { return t.Args()[min(n-1, t.ArgCount()):t.ArgCount()] }

func orDefault[T any](given *T, fallback T) T {
	if given != nil {
		return *given
	}
	return fallback
}

// put sets a key in a map that may not exist yet.
func put[M ~map[K]V, K comparable, V any](m *M, key K, value V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = value
}

// copyIn gives a script its own copy of a value that the host keeps.
func copyIn(t *rt.Thread, kept rt.Value) rt.Value {
	if _, isTable := rt.AsTable(kept); !isTable {
		return kept
	}
	copied, _ := t.Copy([]rt.Value{kept}, rt.CopyLimits{Depth: math.MaxInt, Bytes: math.MaxInt})
	return copied[0]
}
