package check

import (
	"errors"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/wire"
)

// eventsWithNumbers are the host events that pass a number as it is.
var eventsWithNumbers = []string{wire.OnArenaStep, wire.OnTunableChanged, wire.ChatProposed, wire.ChatAccepted}

// isHostEvent reports whether an event is reserved for the host or for the game.
func isHostEvent(event string) bool {
	return slices.Contains(engine.Events(), event) || errors.Is(engine.CheckEventName(event), engine.ErrReservedEvent)
}

// hasStringArguments reports an event in which every id, whether of a player, a bucket or a thing, is a string.
func hasStringArguments(event string) bool {
	return isHostEvent(event) && !slices.Contains(eventsWithNumbers, event)
}

// form is the set of types that an id may have at some place. It is 0 for a value that is not known to be an id.
type form int

const (
	asString form = 1 << iota
	asNumber
)

// ids follows ids from events, through locals and calls, to where they are keys.
type ids struct {
	*source
	// forms has what a variable may be when it is declared.
	forms map[*syntax.Variable]form
	// flows has, for each variable, the variables and parameters that it is passed on to.
	flows map[*syntax.Variable][]*syntax.Variable
	// assignments has the later values of a variable, in the order of the source.
	assignments map[*syntax.Variable][]assignment
}

type assignment struct {
	at    syntax.Pos
	value syntax.Expr // nil if it is one of a call's further results
}

// checkIDs finds ids that came as strings, and that are compared with numeric ids or mixed with them as keys.
func (s *source) checkIDs() {
	x := ids{
		source:      s,
		forms:       map[*syntax.Variable]form{},
		flows:       map[*syntax.Variable][]*syntax.Variable{},
		assignments: map[*syntax.Variable][]assignment{},
	}
	s.walk(x.noteAssignments)
	s.walk(x.noteFlows)
	x.checkKeys()
	s.walk(x.checkComparison)
}

const convertAdvice = "this id came from a host event as a string, %s; convert it with tonumber"

// checkKeys finds a string id that indexes a table whose keys are numeric ids.
func (x ids) checkKeys() {
	type lookup struct{ table, id any }
	byNumber := map[any]bool{}     // the tables that some numeric id indexes
	converted := map[lookup]bool{} // the lookups that are also made through tonumber
	x.walk(func(node syntax.Node) {
		index, ok := node.(*syntax.IndexExpr)
		if !ok || x.formOf(index.Key)&asNumber == 0 {
			return
		}
		table := x.nameOf(index.Object)
		byNumber[table] = true
		if call, callee := x.calleeOf(index.Key); callee == "tonumber" && len(call.Args) > 0 {
			converted[lookup{table, x.nameOf(call.Args[0])}] = true
		}
	})

	x.walk(func(node syntax.Node) {
		index, ok := node.(*syntax.IndexExpr)
		if !ok || x.formOf(index.Key)&asString == 0 {
			return
		}
		table := x.nameOf(index.Object)
		_, maker := x.calleeOf(x.valueOf(index.Object))
		switch {
		case maker == "Open77.players.positions":
			x.report(index.Key, ruleStringID, convertAdvice, "and the keys of this table are numbers")
		case converted[lookup{table, x.nameOf(index.Key)}]: // as in `t[id] or t[tonumber(id)]`, which tries both
		case table != nil && byNumber[table]:
			x.report(index.Key, ruleStringID, convertAdvice,
				"and the same table has number ids, such as source, as keys")
		}
	})
}

// checkComparison finds == or ~= between a string id and a numeric id.
func (x ids) checkComparison(node syntax.Node) {
	test, ok := node.(*syntax.BinaryExpr)
	if !ok || test.Op != syntax.Equal && test.Op != syntax.NotEqual {
		return
	}
	left := x.formOf(test.Left)
	right := x.formOf(test.Right)
	if left == asString && right == asNumber || left == asNumber && right == asString {
		x.report(test.Left, ruleStringID, convertAdvice, "so it never equals a number id")
	}
}

// formOf returns the types that an expression may have as an id.
func (x ids) formOf(e syntax.Expr) form {
	local, isLocal := e.(*syntax.LocalExpr)
	if isLocal && !x.isReassignedAt(local) {
		return x.forms[local.Variable]
	}
	mayBeOther := func(a assignment) bool { return !x.isNumber(a.value) }
	if isLocal && !slices.ContainsFunc(x.assignments[local.Variable], mayBeOther) {
		return asNumber
	}
	if x.isNumber(e) {
		return asNumber
	}
	return 0
}

// isReassignedAt reports a use of a variable that may see another value than its first.
func (x ids) isReassignedAt(use *syntax.LocalExpr) bool {
	later := x.assignments[use.Variable]
	return len(later) > 0 && (use.Variable.Captured || use.Line >= later[0].at.Line)
}

// isNumber reports an expression that makes a number id, or a call of a function whose last result is one.
func (x ids) isNumber(e syntax.Expr) bool {
	call, _ := x.calleeOf(e)
	if call == nil {
		return x.isConversion(e)
	}
	if fn := x.functionOf(call.Callee); fn != nil && len(fn.Body) > 0 {
		result, isReturn := fn.Body[len(fn.Body)-1].(*syntax.ReturnStmt)
		return isReturn && len(result.Values) > 0 && x.isConversion(x.valueOf(result.Values[0]))
	}
	return x.isConversion(e)
}

// isConversion reports whether an expression is `source` or a conversion to a number, perhaps with a default.
func (x ids) isConversion(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.ParenExpr:
		return x.isConversion(e.Inner)
	case *syntax.BinaryExpr:
		_, hasDefault := e.Right.(*syntax.NumberExpr)
		return e.Op == syntax.Or && x.isConversion(e.Left) && (hasDefault || x.isConversion(e.Right))
	}
	_, callee := x.calleeOf(e)
	return callee == "tonumber" || callee == "math.tointeger" || callee == "math.floor" || x.pathOf(e) == "source"
}

// noteAssignments records each assignment to a local.
func (x ids) noteAssignments(node syntax.Node) {
	statement, ok := node.(*syntax.AssignStmt)
	if !ok {
		return
	}
	for n, target := range statement.Targets {
		if local, ok := target.(*syntax.LocalExpr); ok {
			assigned := assignment{at: local.Pos}
			if n < len(statement.Values) {
				assigned.value = statement.Values[n]
			}
			x.assignments[local.Variable] = append(x.assignments[local.Variable], assigned)
		}
	}
}

// give adds a form to a variable, and to all the variables that it is passed on to.
func (x ids) give(to *syntax.Variable, f form) {
	if x.forms[to]|f == x.forms[to] {
		return
	}
	x.forms[to] |= f
	for _, next := range x.flows[to] {
		x.give(next, f)
	}
}

// flow records that an expression's value goes into a variable.
func (x ids) flow(from syntax.Expr, to *syntax.Variable) {
	if local, ok := from.(*syntax.LocalExpr); ok && !x.isReassignedAt(local) {
		x.flows[local.Variable] = append(x.flows[local.Variable], to)
	}
	x.give(to, x.formOf(from))
}

// noteFlows records where a node brings an id in, as a handler's parameter, and where it passes an id on.
func (x ids) noteFlows(node syntax.Node) {
	if _, event, fn := x.handlerOf(node); fn != nil && hasStringArguments(event) {
		for _, parameter := range fn.Params {
			x.give(parameter, asString)
		}
	}

	call, _ := x.callWithText(node, "RegisterCommand", "Open77.net.register")
	if call != nil && len(call.Args) > 1 {
		if fn := x.functionOf(call.Args[1]); fn != nil && len(fn.Params) > 0 {
			x.give(fn.Params[0], asNumber)
		}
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
		x.noteLoop(n)
	}
}

// noteLoop finds a loop over the ids of the players.
func (x ids) noteLoop(loop *syntax.ForStmt) {
	const item = syntax.GenericForState + 1 // the second variable that the script names
	list, callee := x.calleeOf(loop.Values[0])
	if callee != "ipairs" && callee != "pairs" || len(list.Args) == 0 || len(loop.Variables) <= item {
		return
	}
	_, maker := x.calleeOf(x.valueOf(list.Args[0]))
	if maker == "Open77.players.all" || maker == "Open77.players.inBucket" {
		x.give(loop.Variables[item], asNumber)
	}
}
