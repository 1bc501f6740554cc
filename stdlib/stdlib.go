// Package stdlib is the Lua API that resources see: Open77.* and the globals.
//
// Pass [Install] to a host as one of its modules, and add [InstallArena] if its game is the arena:
//
//	h := host.New(host.Options{Modules: []host.Module{stdlib.Install, weather}})
//
// A module of your own, such as weather here, defines its functions with [NewAPI], as this package does. The
// author's tools and the editor definitions then know their names, permissions and documentation.
//
// Every function follows one rule for failures. Misuse raises an error with the caller's file and line. An
// expected failure returns `nil, reason` or `false, reason`.
//
// Each namespace has a Go file here, a description in the folder api, and a line in the list in stdlib.go. The
// file starts with a define function, which is the table of the namespace's Lua names. What the namespaces share
// is in arguments.go, playerlookup.go, refusals.go, payload.go and costs.go.
package stdlib

import (
	"sync"

	"github.com/readyroom/readyroom/internal/lua/luajson"
	rt "github.com/readyroom/readyroom/runtime"
)

// Install is the module that gives resources the standard API.
func Install(library *rt.Library) { library.Include(standardLibrary()) }

// standardLibrary is built once. Its functions keep their state in the host or the instance that calls them,
// so all hosts can share it.
var standardLibrary = sync.OnceValue(func() *rt.Library {
	library := rt.NewLibrary()
	luajson.Open(library)
	a := NewAPI(library, standardDescriptions()...)
	for _, define := range []func(API){
		defineChat,
		defineCommands,
		defineEvents,
		defineLog,
		definePlayers,
		defineLife,
		definePromises,
		defineReady,
		defineRequire,
		defineResource,
		defineState,
		defineThreads,
		defineTime,
		defineCancellable,
		defineExports,
		defineCallbacks,
		defineVectors,
		defineAccess,
		defineACL,
		defineController,
		defineKVP,
		defineFiles,
		defineTunables,
		defineConvars,
		defineBags,
		defineDatabase,
		defineHTTP,
		defineBots,
		defineGame,
		defineHealth,
		defineLabels,
		defineNearby,
		defineLifecycle,
		defineNamespaces,
		defineZones,
		defineCrypto,
	} {
		define(a)
	}
	return library
})
