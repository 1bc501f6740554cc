package check

import (
	"errors"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/wire"
)

func (s *source) checkTraps() {
	isChat := s.isChat()
	s.walk(func(node syntax.Node) {
		s.checkHold(node)
		s.checkReserved(node, isChat)
		if call, event, fn := s.handlerOf(node); call != nil {
			s.checkSpelling(call, event)
			s.checkHandler(event, fn)
		}
	})
	for _, chunk := range s.chunks {
		s.file = chunk.File
		if slices.Contains(s.bundle.Scripts, strings.TrimPrefix(chunk.File, s.bundle.Name+"/")) {
			s.forbidWaits(chunk.Main, "a script cannot wait while it loads")
		}
	}
}

// isChat reports a resource that takes the place of the built-in chat.
func (s *source) isChat() (found bool) {
	s.walk(func(node syntax.Node) {
		_, event := s.callWithText(node, "RegisterNetEvent")
		found = found || event == wire.ChatSubmit
	})
	return found
}

// checkReserved finds a script that would send a host event, or let clients send one.
func (s *source) checkReserved(node syntax.Node, isChat bool) {
	call, event := s.callWithText(node,
		"TriggerEvent", "TriggerLocalEvent", "TriggerCancellableEvent", "RegisterNetEvent")
	if call == nil || !errors.Is(engine.CheckEventName(event), engine.ErrReservedEvent) {
		return
	}
	// A chat announces its own lines and commands, and a provider of a namespace the game's events.
	isProvider := s.bundle.Manifest.Namespace.Value != ""
	announces := isChat && engine.IsChatAnnouncement(event) || isProvider && engine.IsGameEvent(event)
	if _, callee := s.calleeOf(call); announces && callee != "RegisterNetEvent" {
		return
	}
	s.report(call, ruleTrap, "only the host sends %s; listen for it with AddEventHandler", event)
}

// checkHold finds `local ok, session = hold(...)`.
func (s *source) checkHold(node syntax.Node) {
	if local, ok := node.(*syntax.LocalStmt); ok && len(local.Variables) > 1 && len(local.Values) == 1 {
		call, callee := s.calleeOf(local.Values[0])
		if callee == "Open77.ready.hold" && strings.Contains(strings.ToLower(local.Variables[1].Name), "session") {
			s.report(call, ruleTrap, "hold gives the session as its first result; the second is a reason")
		}
	}
}

func (s *source) checkSpelling(call *syntax.CallExpr, event string) {
	const shortest = 12 // shorter names are near too much
	if slices.Contains(engine.Events(), event) {
		return
	}
	for _, known := range engine.Events() {
		if len(known) >= shortest && levenshtein.ComputeDistance(strings.ToLower(event), strings.ToLower(known)) <= 2 {
			s.report(call, ruleTrap, "the host sends no event %q; did you mean %q?", event, known)
			return
		}
	}
}

func (s *source) forbidWaits(fn *syntax.FunctionExpr, why string) {
	walkOwn(fn, func(node syntax.Node) {
		if call, callee := s.calleeOf(node); callee == "Wait" || strings.HasPrefix(callee, "MySQL.") && strings.HasSuffix(callee, ".await") {
			s.report(call, ruleTrap, "%s; move this into CreateThread", why)
		}
	})
}

func (s *source) checkHandler(event string, fn *syntax.FunctionExpr) {
	if fn == nil || s.files[fn] != s.file {
		return
	}
	if event == wire.ChatProposed || event == wire.ChatCommand {
		s.forbidWaits(fn, "a handler of a cancellable event cannot wait")
	}
	if hasIDAndNoSource(event) {
		s.checkSource(event, fn)
	}
	walkOwn(fn, func(node syntax.Node) {
		if call, callee := s.calleeOf(node); event == wire.OnResourceStop && callee == "Open77.state.save" {
			s.report(call, ruleTrap, "by onResourceStop the next generation has loaded; save state as it changes")
		}
		if test, ok := node.(*syntax.BinaryExpr); ok && event == wire.OnPlayerReady && len(fn.Params) > 1 && test.Op == syntax.Equal {
			literal, _ := test.Right.(*syntax.StringExpr)
			if s.nameOf(test.Left) == any(fn.Params[1]) && literal != nil && literal.Value == "timeout" {
				s.report(test.Left, ruleTrap, `the detail is "timeout:RESOURCE"; test it with :find("^timeout:")`)
			}
		}
	})
}

// hasIDAndNoSource reports a host event whose first argument is a player's id. FiveM's events, such as
// playerDropped, have it in source instead.
func hasIDAndNoSource(event string) bool {
	if event == wire.OnPlayerConnecting || event == wire.OnPlayerRejected { // these come before there is an id
		return false
	}
	return isHostEvent(event) && (strings.HasPrefix(event, "onPlayer") || engine.IsChatAnnouncement(event))
}

// checkSource finds a handler that relies on source. One that tests it anywhere, or has another value to
// fall back on, as in `tonumber(id) or tonumber(source)`, knows that it may be nil.
func (s *source) checkSource(event string, fn *syntax.FunctionExpr) {
	isSource := func(node syntax.Node) bool { return s.pathOf(node) == "source" }
	var uses []syntax.Node
	isWary := false
	walkOwn(fn, func(node syntax.Node) {
		if _, isGlobal := node.(*syntax.GlobalExpr); isGlobal && isSource(node) {
			uses = append(uses, node)
		}
		for _, tested := range s.testedBy(node) {
			isWary = isWary || isSource(s.converted(tested))
		}
	})
	if isWary {
		return
	}
	form := ""
	if hasStringArguments(event) {
		form = ", as a string"
	}
	for _, use := range uses {
		s.report(use, ruleTrap, "source is nil in %s; its first argument is the id%s", event, form)
	}
}

// converted gives what an expression such as `tonumber(x)` or `toID(x)` is made of, also through a local's first value.
func (s *source) converted(e syntax.Expr) syntax.Expr {
	switch e := e.(type) {
	case *syntax.ParenExpr:
		return s.converted(e.Inner)
	case *syntax.LocalExpr:
		return s.converted(s.values[e.Variable])
	}
	call, callee := s.calleeOf(e)
	if _, isAPI := s.api.Bindings[callee]; call == nil || len(call.Args) != 1 || isAPI {
		return e
	}
	return s.converted(call.Args[0])
}
