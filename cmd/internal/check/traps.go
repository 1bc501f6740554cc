package check

import (
	"errors"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/runtime/syntax"
)

func (s *source) checkTraps() {
	s.walk(func(node syntax.Node) {
		s.checkHold(node)
		if call, event := s.callWithText(node, "TriggerEvent", "TriggerLocalEvent", "RegisterNetEvent"); call != nil &&
			errors.Is(host.CheckEventName(event), host.ErrReservedEvent) && !s.announcesChat(node) {
			s.report(call, ruleTrap, "only the host sends %s; listen for it with AddEventHandler", event)
		}
		if call, event, fn := s.handlerOf(node); call != nil {
			s.checkSpelling(call, event)
			s.checkHandler(event, fn)
		}
	})
	for _, chunk := range s.chunks {
		if s.file = chunk.File; slices.Contains(s.bundle.Scripts, strings.TrimPrefix(chunk.File, s.bundle.Name+"/")) {
			s.forbidWaits(chunk.Main, "a script cannot wait while it loads")
		}
	}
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
	if slices.Contains(host.Events(), event) {
		return
	}
	for _, known := range host.Events() {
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
	if event == "chatMessage" || event == "chatCommand" {
		s.forbidWaits(fn, "a handler of a cancellable event cannot wait")
	}
	walkOwn(fn, func(node syntax.Node) {
		if call, callee := s.calleeOf(node); event == "onResourceStop" && callee == "Open77.state.save" {
			s.report(call, ruleTrap, "by onResourceStop the next generation has loaded; save state as it changes")
		}
		if global, ok := node.(*syntax.GlobalExpr); ok && global.Name == "source" && passesID(event) && !s.probes(fn, global) {
			s.report(global, ruleTrap, "source is nil in %s; its first argument is the id, as a string", event)
		}
		if test, ok := node.(*syntax.BinaryExpr); ok && event == "onPlayerReady" && len(fn.Params) > 1 && test.Op == syntax.Equal {
			literal, _ := test.Right.(*syntax.StringExpr)
			if s.nameOf(test.Left) == any(fn.Params[1]) && literal != nil && literal.Value == "timeout" {
				s.report(test.Left, ruleTrap, `the detail is "timeout:RESOURCE"; test it with :find("^timeout:")`)
			}
		}
	})
}

// probes reports an expression that is one side of an `or`, as in `tonumber(id) or source`.
func (s *source) probes(fn *syntax.FunctionExpr, e syntax.Expr) (found bool) {
	walkOwn(fn, func(node syntax.Node) {
		either, ok := node.(*syntax.BinaryExpr)
		found = found || ok && either.Op == syntax.Or && (either.Left == e || either.Right == e)
	})
	return found
}
