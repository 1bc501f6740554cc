package check

import (
	"slices"
	"strings"

	"github.com/readyroom/readyroom/runtime/syntax"
)

// eventsWithID are the host events whose first argument is a player's id, as a string.
var eventsWithID = strings.Fields(`onPlayerConnected onPlayerReady onPlayerDisconnected onPlayerLifeStateChanged
	onPlayerBucketChange onPlayerSideChange chatCommand`)

// form is what a player's id may be at some place.
type form int

const (
	asString form = 1 << iota
	asNumber
)

// ids follows players' ids from events, through locals and calls, to where they are keys.
type ids struct {
	*source
	forms map[*syntax.Variable]form
	flows map[*syntax.Variable][]*syntax.Variable
}

func (s *source) checkIDs() {
	x := ids{s, map[*syntax.Variable]form{}, map[*syntax.Variable][]*syntax.Variable{}}
	s.walk(x.noteFlows)
	byNumber := map[any]bool{}
	s.walk(func(node syntax.Node) {
		if index, ok := node.(*syntax.IndexExpr); ok && x.formOf(index.Key)&asNumber != 0 {
			byNumber[s.nameOf(index.Object)] = true
		}
	})
	s.walk(func(node syntax.Node) {
		const advice = "this id came from a host event as a string, %s; convert it with tonumber"
		switch e := node.(type) {
		case *syntax.IndexExpr:
			if table := s.nameOf(e.Object); table != nil && byNumber[table] && x.formOf(e.Key)&asString != 0 {
				s.report(e.Key, RuleStringID, advice, "and the same table has number ids, such as source, as keys")
			}
		case *syntax.BinaryExpr:
			if left, right := x.formOf(e.Left), x.formOf(e.Right); (e.Op == syntax.Equal || e.Op == syntax.NotEqual) && left*right == asString*asNumber {
				s.report(e.Left, RuleStringID, advice, "so it never equals a number id")
			}
		}
	})
}

func (x ids) formOf(e syntax.Expr) form {
	if local, ok := e.(*syntax.LocalExpr); ok {
		return x.forms[local.Variable]
	}
	if _, callee := x.calleeOf(e); callee == "tonumber" || x.pathOf(e) == "source" {
		return asNumber
	}
	return 0
}

func (x ids) give(to *syntax.Variable, f form) {
	if x.changed[to] || x.forms[to]|f == x.forms[to] {
		return
	}
	x.forms[to] |= f
	for _, next := range x.flows[to] {
		x.give(next, f)
	}
}

func (x ids) flow(from syntax.Expr, to *syntax.Variable) {
	if local, ok := from.(*syntax.LocalExpr); ok {
		x.flows[local.Variable] = append(x.flows[local.Variable], to)
	}
	x.give(to, x.formOf(from))
}

func (x ids) noteFlows(node syntax.Node) {
	first := func(fn *syntax.FunctionExpr, f form) {
		if fn != nil && len(fn.Params) > 0 {
			x.give(fn.Params[0], f)
		}
	}
	if _, event, fn := x.handlerOf(node); slices.Contains(eventsWithID, event) {
		first(fn, asString)
	}
	if call, _ := x.callWithText(node, "RegisterCommand", "Open77.net.register"); call != nil && len(call.Args) > 1 {
		first(x.functionOf(call.Args[1]), asNumber)
	}
	switch n := node.(type) {
	case *syntax.LocalStmt:
		for at, variable := range n.Variables[:min(len(n.Variables), len(n.Values))] {
			x.flow(n.Values[at], variable)
		}
	case *syntax.CallExpr:
		if fn := x.functionOf(n.Callee); fn != nil && n.Method == "" {
			for at, parameter := range fn.Params[:min(len(fn.Params), len(n.Args))] {
				x.flow(n.Args[at], parameter)
			}
		}
	case *syntax.ForStmt:
		if list, callee := x.calleeOf(n.Values[0]); (callee == "ipairs" || callee == "pairs") && len(list.Args) > 0 && len(n.Variables) > syntax.GenericForState+1 {
			if _, inner := x.calleeOf(list.Args[0]); inner == "Open77.players.all" {
				x.give(n.Variables[syntax.GenericForState+1], asNumber)
			}
		}
	}
}
