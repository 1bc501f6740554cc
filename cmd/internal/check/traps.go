package check

import (
	"errors"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/cmd/internal/annotations"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/wire"
)

// checkTraps finds common mistakes that compile, and then fail or do nothing when they run.
func (s *source) checkTraps(others *neighbours) {
	isChat := s.isChat()
	s.walk(func(node syntax.Node) {
		s.checkHold(node)
		s.checkReserved(node, isChat)
		if call, event, fn := s.handlerOf(node); call != nil {
			s.checkSpelling(call, event, others)
			s.checkHandler(event, fn)
		}
	})

	for _, chunk := range s.chunks {
		s.file = chunk.File
		isScript := slices.Contains(s.bundle.Scripts, strings.TrimPrefix(chunk.File, s.bundle.Name+"/"))
		if isScript {
			s.forbidWaits(chunk.Main, "a script cannot wait while it loads")
		}
	}
}

// isChat reports whether the resource takes the place of the built-in chat.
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

	// A chat may announce its own lines and commands, and the provider of a namespace may announce the game's events.
	isProvider := s.bundle.Manifest.Namespace.Value != ""
	announces := isChat && engine.IsChatAnnouncement(event) || isProvider && engine.IsGameEvent(event)
	_, callee := s.calleeOf(call)
	if announces && callee != "RegisterNetEvent" {
		return
	}
	s.report(call, ruleTrap, "only the host sends %s; listen for it with AddEventHandler", event)
}

// checkHold finds `local ok, session = hold(...)`, which takes the reason of a failure for the session.
func (s *source) checkHold(node syntax.Node) {
	local, isLocal := node.(*syntax.LocalStmt)
	if !isLocal || len(local.Variables) < 2 || len(local.Values) != 1 {
		return
	}

	call, callee := s.calleeOf(local.Values[0])
	secondName := strings.ToLower(local.Variables[1].Name)
	if callee == "Open77.ready.hold" && strings.Contains(secondName, "session") {
		s.report(call, ruleTrap, "hold gives the session as its first result; the second is a reason")
	}
}

// checkSpelling finds a handler of an event that nobody is known to send, and whose name is nearly a host event's.
func (s *source) checkSpelling(call *syntax.CallExpr, event string, others *neighbours) {
	const (
		shortestName = 12 // A shorter name is close to too many innocent ones.
		mostTypos    = 2
	)
	if slices.Contains(engine.Events(), event) || others.triggered[event] {
		return
	}

	for _, known := range engine.Events() {
		if len(known) < shortestName || editDistance(event, known) > mostTypos {
			continue
		}
		// A program's module or game may send such an event, and then says so in its description.
		if !annotations.MentionsEvent(s.api.Topics, event) {
			s.report(call, ruleTrap, "the host sends no event %q; did you mean %q?", event, known)
		}
		return
	}
}

// forbidWaits reports each call that waits in a function that must not. The reason why starts the message.
func (s *source) forbidWaits(fn *syntax.FunctionExpr, why string) {
	walkOwn(fn, func(node syntax.Node) {
		call, callee := s.calleeOf(node)
		awaitsSQL := strings.HasPrefix(callee, "MySQL.") && strings.HasSuffix(callee, ".await")
		hashes := callee == "Open77.crypto.hashPassword" || callee == "Open77.crypto.verifyPassword"
		if callee == "Wait" || awaitsSQL || hashes {
			s.report(call, ruleTrap, "%s; move this into CreateThread", why)
		}
	})
}

// checkHandler finds the mistakes that depend on which event a function handles. It skips a function in another
// file, since a finding is placed in the file that is being walked.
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
	if event == wire.OnPlayerReady && len(fn.Params) > 1 {
		s.checkTimeoutDetail(fn, fn.Params[1])
	}
}

// checkTimeoutDetail finds `detail == "timeout"` in a handler of onPlayerReady, which is never true.
func (s *source) checkTimeoutDetail(fn *syntax.FunctionExpr, detail *syntax.Variable) {
	walkOwn(fn, func(node syntax.Node) {
		test, isBinary := node.(*syntax.BinaryExpr)
		if !isBinary || test.Op != syntax.Equal || s.nameOf(test.Left) != any(detail) {
			return
		}
		if literal, ok := test.Right.(*syntax.StringExpr); ok && literal.Value == "timeout" {
			s.report(test.Left, ruleTrap, `the detail is "timeout:RESOURCE"; test it with :find("^timeout:")`)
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
	expectsNil := false
	walkOwn(fn, func(node syntax.Node) {
		if _, isGlobal := node.(*syntax.GlobalExpr); isGlobal && isSource(node) {
			uses = append(uses, node)
		}
		for _, tested := range s.testedBy(node) {
			expectsNil = expectsNil || isSource(s.unconverted(tested))
		}
	})
	if expectsNil {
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

// unconverted returns the x of a conversion such as `tonumber(x)` or `toID(x)`. It follows a local to its first
// value, and returns any other expression as it is.
func (s *source) unconverted(e syntax.Expr) syntax.Expr {
	switch e := e.(type) {
	case *syntax.ParenExpr:
		return s.unconverted(e.Inner)
	case *syntax.LocalExpr:
		return s.unconverted(s.values[e.Variable])
	}

	call, callee := s.calleeOf(e)
	_, isAPI := s.api.Bindings[callee]
	if call == nil || len(call.Args) != 1 || isAPI {
		return e
	}
	return s.unconverted(call.Args[0])
}
