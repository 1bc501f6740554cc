package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/lua/syntax"
)

// This file has what explore asks about a resource's source.

// StringIDs gives the places where a resource takes a host event's id, a string, for a number.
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

// placing has the permissions of the functions that place a player.
var placing = []string{"players.teleport", "players.life.kill", "players.life.revive", "players.life.respawn"}

func (api *API) isGateFunction(name string) bool {
	binding := api.Bindings[name]
	return binding.Name == "Open77.ready.hold" || binding.Name == "Open77.ready.release" ||
		len(binding.Permissions) > 0 && slices.Contains(placing, binding.Permissions[0])
}

// GateFunctions lists every name of the functions that hold, release or place a player.
func (api *API) GateFunctions() []string {
	names := slices.Sorted(maps.Keys(api.Bindings))
	return slices.DeleteFunc(names, func(name string) bool { return !api.isGateFunction(name) })
}

// Landmarks lists those of a resource.
func (api *API) Landmarks(b *catalog.Bundle) (found []Landmark) {
	s := api.read(b)
	s.walk(func(node syntax.Node) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall {
			return
		}
		if fn, what := s.registeredBy(call); fn != nil {
			found = append(found, Landmark{s.files[fn], int(fn.Line), int(fn.End.Line), true, what})
		}
		if path := s.calledPath(call); api.isGateFunction(path) {
			found = append(found, Landmark{s.file, int(call.Line), lastLine(call), false, "the call of " + path})
		}
	})
	return found
}

// registeredBy gives the handler of an event, command or callback that a call registers, and describes it.
func (s *source) registeredBy(call *syntax.CallExpr) (*syntax.FunctionExpr, string) {
	if _, event, fn := s.handlerOf(call); fn != nil {
		return fn, "the handler of " + event
	}
	_, callee := s.calleeOf(call)
	kind := map[string]string{
		"AddEventHandler": "event", "RegisterNetEvent": "event",
		"RegisterCommand": "command", "Open77.net.register": "callback",
	}[callee]
	if kind == "" || len(call.Args) < 2 {
		return nil, ""
	}
	what := fmt.Sprintf("the handler of some %s", kind)
	if _, name := s.callWithText(call, callee); name != "" {
		what = fmt.Sprintf("the handler of the %s %s", kind, name)
	}
	return s.functionOf(call.Args[1]), what
}

// lastLine gives the last line on which a part of a call starts.
func lastLine(call *syntax.CallExpr) (last int) {
	walkAll(call, func(node syntax.Node) { last = max(last, int(node.Position().Line)) })
	return last
}

// Words gives what a client might have to send a resource: its short strings and
// table keys, and the fields that it reads from its functions' parameters.
func (api *API) Words(b *catalog.Bundle) (words, fields []string) {
	parameters := map[*syntax.Variable]bool{}
	add := func(list *[]string, e syntax.Expr, limit int) {
		if word, ok := e.(*syntax.StringExpr); ok && len(*list) < limit && len(word.Value) <= 24 &&
			word.Value != "" && !strings.ContainsAny(word.Value, " :%") && !slices.Contains(*list, word.Value) {
			*list = append(*list, word.Value)
		}
	}
	keys := map[syntax.Expr]bool{}
	api.read(b).walk(func(node syntax.Node) {
		switch n := node.(type) {
		case *syntax.FunctionExpr:
			for _, parameter := range n.Params {
				parameters[parameter] = true
			}
		case *syntax.IndexExpr:
			if local, ok := n.Object.(*syntax.LocalExpr); ok && parameters[local.Variable] {
				add(&fields, n.Key, 8)
			}
			keys[n.Key] = true
		case *syntax.StringExpr:
			if !keys[n] {
				add(&words, n, 64)
			}
		}
	})
	return words, fields
}
