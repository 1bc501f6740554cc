// Package stdlib is what resources see: Open77.* and the globals, one file per
// namespace. The folder api describes each function for editors and the docs.
//
// Misuse raises an error with the caller's file and line. An expected failure
// gives `nil, reason` or `false, reason`.
package stdlib

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/luajson"
)

// Install is the host.Module of this package.
func Install(library *rt.Library) { library.Include(bindings().Library) }

// bindings is built once. Its functions keep their state in the host or the
// instance that calls them, so all hosts can share it.
var bindings = sync.OnceValue(func() api {
	a := api{rt.NewLibrary(), map[string]Binding{}}
	luajson.Open(a.Library)
	for _, define := range []func(api){
		defineChat, defineCommands, defineEvents, defineLog, definePlayers, defineLife, definePromises,
		defineReady, defineRequire, defineResource, defineState, defineThreads, defineTime,
		defineExports, defineCallbacks, defineVectors, defineAccess, defineACL, defineController,
		defineKVP, defineFiles, defineTunables, defineConvars, defineBags, defineDatabase, defineHTTP,
		defineBots, defineHealth, defineBuckets, defineArena,
	} {
		define(a)
	}
	return a
})

// Binding is what is known of a function besides its code.
type Binding struct {
	Name        string   // the first of its names, of which the others are aliases
	Permissions []string // any one of these is needed
}

// Bindings gives every function of the API by each of its names. Do not change the map.
func Bindings() map[string]Binding { return bindings().byName }

type api struct {
	*rt.Library
	byName map[string]Binding
}

// define gives a function its names.
func (a api) define(fn any, names ...string) { a.needing().define(fn, names...) }

// guard defines functions that need a permission.
type guard struct {
	api
	permissions []string
}

// needing takes the permission, and then any older names for it.
func (a api) needing(permissions ...string) guard { return guard{a, permissions} }

func (g guard) define(fn any, names ...string) {
	call := rt.Bind(fn)
	if len(g.permissions) > 0 {
		allowed := call
		call = func(t *rt.Thread) int {
			i := host.InstanceOf(t)
			if !slices.ContainsFunc(g.permissions, i.Allowed) {
				return t.Fail(rt.Nil, i.Require(t.Site(), g.permissions[0]))
			}
			return allowed(t)
		}
	}
	function := rt.NewFunction(call)
	for _, name := range names {
		g.Set(name, function)
		g.byName[name] = Binding{names[0], g.permissions}
	}
}

// payloadLimits bound the values that go from one VM to another.
func payloadLimits(h *host.Host) rt.CopyLimits {
	return rt.CopyLimits{Depth: luajson.MaxDepth, Bytes: h.Config.Network.MaximumFrameBytes}
}

// copyPayload takes a call's arguments out of its VM, and pays for that.
func copyPayload(t *rt.Thread, values []rt.Value) ([]rt.Value, error) {
	h := host.InstanceOf(t).Host
	if len(values) > h.Config.Network.MaximumArguments {
		return nil, host.ErrTooManyArgs
	}
	copied, err := t.Copy(values, payloadLimits(h))
	if err != nil {
		return nil, host.PayloadError(err)
	}
	return copied, nil
}

// refuse gives `false, reason`. A reason with a cause is also logged once per
// line, since few scripts look at the results of a send.
func refuse(t *rt.Thread, err error) int {
	if reason, ok := errors.AsType[rt.Reason](err); ok && err.Error() != string(reason) {
		site := t.Site()
		host.InstanceOf(t).WarnOnce(site.String(), "%s: %s", site, err)
	}
	return t.Fail(rt.Bool(false), err)
}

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
