package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/syntax"
	rt "github.com/readyroom/readyroom/runtime"
)

// This file has what explore asks about a resource's source.

// StringIDs returns the places where a resource mistakes an id from a host event, which is a string, for a number.
func (api *API) StringIDs(b *catalog.Bundle) []Finding {
	s := api.read(b)
	s.findings = nil
	s.checkIDs()
	return s.findings
}

// Landmark is a handler, or a call that holds, releases or places a player.
type Landmark struct {
	File string
	// First and Last are the lines that the function or call spans.
	First, Last int
	IsHandler   bool
	// What describes it, as in "the handler of onPlayerReady".
	What string
}

// placingPermissions mark the functions that place a player, in the standard API and in a program's own modules.
var placingPermissions = []string{
	"players.teleport", "players.life.kill", "players.life.revive", "players.life.respawn",
}

// isGateFunction reports whether a function is known to hold, release or place a player. This only decides which
// calls are landmarks. A refusal by the gate is a race whichever function met it.
func (api *API) isGateFunction(name string) bool {
	binding := api.Bindings[name]
	if binding.Name == "Open77.ready.hold" || binding.Name == "Open77.ready.release" {
		return true
	}
	return len(binding.Permissions) > 0 && slices.Contains(placingPermissions, binding.Permissions[0])
}

// GateFunctions lists every name of the functions that hold, release or place a player.
func (api *API) GateFunctions() []string {
	names := slices.Sorted(maps.Keys(api.Bindings))
	return slices.DeleteFunc(names, func(name string) bool { return !api.isGateFunction(name) })
}

// Landmarks lists the landmarks in a resource's scripts, and in the files that they require.
func (api *API) Landmarks(b *catalog.Bundle) (found []Landmark) {
	s := api.read(b)
	s.walk(func(node syntax.Node) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall {
			return
		}
		if fn, what := s.registeredBy(call); fn != nil {
			found = append(found, Landmark{
				File:      s.files[fn],
				First:     int(fn.Line),
				Last:      int(fn.End.Line),
				IsHandler: true,
				What:      what,
			})
		}
		if path := s.calledPath(call); api.isGateFunction(path) {
			found = append(found, Landmark{
				File:  s.file,
				First: int(call.Line),
				Last:  lastLine(call),
				What:  "the call of " + path,
			})
		}
	})
	return found
}

// handlerKinds says what each function that registers a handler registers it for.
var handlerKinds = map[string]string{
	"AddEventHandler":     "event",
	"RegisterNetEvent":    "event",
	"RegisterCommand":     "command",
	"Open77.net.register": "callback",
}

// registeredBy returns the handler of an event, command or callback that a call registers, and a description of it.
// It returns nil for any other call.
func (s *source) registeredBy(call *syntax.CallExpr) (*syntax.FunctionExpr, string) {
	if _, event, fn := s.handlerOf(call); fn != nil {
		return fn, "the handler of " + event
	}

	_, callee := s.calleeOf(call)
	kind := handlerKinds[callee]
	if kind == "" || len(call.Args) < 2 {
		return nil, ""
	}
	what := fmt.Sprintf("the handler of some %s", kind)
	if _, name := s.callWithText(call, callee); name != "" {
		what = fmt.Sprintf("the handler of the %s %s", kind, name)
	}
	return s.functionOf(call.Args[1]), what
}

// lastLine returns the last line on which a part of a call starts.
func lastLine(call *syntax.CallExpr) (last int) {
	walkAll(call, func(node syntax.Node) { last = max(last, int(node.Position().Line)) })
	return last
}

// UsesMoreThan reports whether a resource may rely on what a program has added to a standard library. It does if
// it requires a Go module, calls a function that the standard library lacks, or handles an event that is not one of
// the host's own.
func (api *API) UsesMoreThan(standard *rt.Library, b *catalog.Bundle) (found bool) {
	s := api.read(b)
	found = s.requiresGoModule
	s.walk(func(node syntax.Node) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall {
			return
		}
		if _, event := s.callWithText(call, "AddEventHandler"); event != "" {
			found = found || engine.IsGameEvent(event) || !isHostEvent(event)
		}
		if path := s.calledPath(call); path != "" {
			found = found || !rt.IsNil(api.Library.Get(path)) && rt.IsNil(standard.Get(path))
		}
	})
	return found
}

// The limits on what Words collects.
const (
	maxWords      = 64
	maxFields     = 8
	maxWordLength = 24
)

// Words returns what a client might have to send a resource. The words are its short strings and table keys, and
// the fields are those that it reads from its functions' parameters.
func (api *API) Words(b *catalog.Bundle) (words, fields []string) {
	parameters := map[*syntax.Variable]bool{}
	indexKeys := map[syntax.Expr]bool{}
	api.read(b).walk(func(node syntax.Node) {
		switch n := node.(type) {
		case *syntax.FunctionExpr:
			for _, parameter := range n.Params {
				parameters[parameter] = true
			}
		case *syntax.IndexExpr:
			if local, ok := n.Object.(*syntax.LocalExpr); ok && parameters[local.Variable] {
				fields = appendWord(fields, n.Key, maxFields)
			}
			indexKeys[n.Key] = true
		case *syntax.StringExpr:
			if !indexKeys[n] {
				words = appendWord(words, n, maxWords)
			}
		}
	})
	return words, fields
}

// appendWord adds an expression to a list if it is a string of one short word, is new, and fits within a limit.
func appendWord(list []string, e syntax.Expr, limit int) []string {
	literal, isString := e.(*syntax.StringExpr)
	if !isString || len(list) >= limit {
		return list
	}

	word := literal.Value
	isWord := word != "" && len(word) <= maxWordLength && !strings.ContainsAny(word, " :%")
	if !isWord || slices.Contains(list, word) {
		return list
	}
	return append(list, word)
}
