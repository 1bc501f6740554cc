package bytecode

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/runtime/syntax"
)

type loop struct {
	outer  *loop
	level  int // locals in scope where a break lands
	breaks []jump
}

type label struct {
	placed  bool
	pc      int
	waiting []jump
}

func (f *function) statements(block syntax.Block) {
	for _, stmt := range block {
		f.at = stmt.Position()
		f.statement(stmt)
		f.top = len(f.locals)
	}
}

// block runs body in a scope that starts with the given variables.
func (f *function) block(body syntax.Block, variables ...*syntax.Variable) {
	level := len(f.locals)
	f.locals = append(f.locals, variables...)
	f.statements(body)
	f.endScope(level)
}

func (f *function) endScope(level int) {
	f.leave(level)
	f.locals, f.top = f.locals[:level], level
}

// leave emits what must run when control passes out of the locals from level on.
func (f *function) leave(level int) {
	if slices.ContainsFunc(f.locals[level:], func(v *syntax.Variable) bool { return v.Captured }) {
		f.emit(lua.OP_CLOSE, level, 0, 0)
	}
	if f.closes(level) {
		f.extended(Close, level, 0, 0, 0)
	}
}

func (f *function) closes(level int) bool {
	return slices.ContainsFunc(f.locals[level:], func(v *syntax.Variable) bool { return v.Closing })
}

func (f *function) declare(variables []*syntax.Variable) {
	for _, variable := range variables {
		f.locals = append(f.locals, variable)
		if variable.Closing {
			f.extended(Defer, variable.Slot, 0, 0, 0)
			f.note(variable.Slot, "local", variable.Name)
		}
	}
}

func (f *function) statement(stmt syntax.Stmt) {
	switch s := stmt.(type) {
	case *syntax.CallExpr:
		f.multiple(s, 0)
	case *syntax.LocalStmt:
		f.pushList(s.Values, len(s.Variables))
		f.declare(s.Variables)
	case *syntax.AssignStmt:
		f.assign(s)
	case *syntax.DoStmt:
		f.block(s.Body)
	case *syntax.IfStmt:
		f.ifStatement(s)
	case *syntax.WhileStmt:
		f.breakable(func() { f.while(s) })
	case *syntax.RepeatStmt:
		f.breakable(func() { f.repeat(s) })
	case *syntax.ForStmt:
		if s.Numeric {
			f.breakable(func() { f.numericFor(s) })
		} else {
			f.breakable(func() { f.genericFor(s) })
		}
	case *syntax.ReturnStmt:
		f.returnStatement(s)
	case *syntax.BreakStmt:
		f.leave(f.loop.level)
		f.loop.breaks = append(f.loop.breaks, f.jump())
	case *syntax.GotoStmt:
		f.leave(s.Target.Level)
		if target := f.label(s.Target); target.placed {
			f.patch(target.pc, f.jump())
		} else {
			target.waiting = append(target.waiting, f.jump())
		}
	case *syntax.LabelStmt:
		f.endScope(min(s.Level, len(f.locals)))
		target := f.label(s)
		target.placed, target.pc = true, f.pc()
		f.land(target.waiting...)
	}
}

func (f *function) label(stmt *syntax.LabelStmt) *label {
	if f.labels == nil {
		f.labels = map[*syntax.LabelStmt]*label{}
	}
	if f.labels[stmt] == nil {
		f.labels[stmt] = &label{}
	}
	return f.labels[stmt]
}

// place is the target of an assignment, with its table and key evaluated.
type place struct {
	target      syntax.Expr
	object, key int
}

func (f *function) assign(s *syntax.AssignStmt) {
	if len(s.Targets) == 1 && len(s.Values) == 1 {
		if local, ok := s.Targets[0].(*syntax.LocalExpr); ok && local.Variable.Owner == f.node {
			f.evaluate(s.Values[0], local.Variable.Slot)
			return
		}
		target := f.locate(s.Targets[0], f.register, f.operand)
		if _, upvalue := target.target.(*syntax.LocalExpr); upvalue {
			f.store(target, f.register(s.Values[0]))
		} else {
			f.store(target, f.operand(s.Values[0]))
		}
		return
	}
	// Tables and keys are copied, since one of the stores may change a local among them.
	places := make([]place, len(s.Targets))
	for i, target := range s.Targets {
		places[i] = f.locate(target, f.push, f.snapshot)
	}
	first := f.top
	f.pushList(s.Values, len(places))
	for i, target := range slices.Backward(places) {
		f.store(target, first+i)
	}
}

// snapshot gives an RK operand for e that no assignment can change.
func (f *function) snapshot(e syntax.Expr) int {
	if literal(e) != nil {
		return f.operand(e)
	}
	return f.push(e)
}

func (f *function) locate(target syntax.Expr, object, key func(syntax.Expr) int) place {
	switch e := target.(type) {
	case *syntax.IndexExpr:
		return place{e, object(e.Object), key(e.Key)}
	case *syntax.GlobalExpr:
		if e.Env != nil {
			return f.locate(envField(e), object, key)
		}
		return place{target: e, key: key(&syntax.StringExpr{Pos: e.Pos, Value: e.Name})}
	}
	return place{target: target}
}

func (f *function) store(p place, value int) {
	f.at = p.target.Position()
	switch e := p.target.(type) {
	case *syntax.IndexExpr:
		f.extended(Set, p.object, p.key, value, 0)
		f.describe(p.object, e.Object)
	case *syntax.GlobalExpr:
		f.extended(SetGlobal, 0, p.key, value, 0)
	case *syntax.LocalExpr:
		if e.Variable.Owner == f.node {
			f.emit(lua.OP_MOVE, e.Variable.Slot, value, 0)
		} else {
			f.emit(lua.OP_SETUPVAL, value, f.upvalue(e.Variable), 0)
		}
	}
}

func (f *function) ifStatement(s *syntax.IfStmt) {
	var done []jump
	for i, clause := range s.Clauses {
		skip := f.condition(clause.Condition, false)
		f.block(clause.Body)
		if i < len(s.Clauses)-1 || len(s.Else) > 0 {
			done = append(done, f.jump())
		}
		f.land(skip...)
	}
	f.block(s.Else)
	f.land(done...)
}

func (f *function) breakable(emitLoop func()) {
	f.loop = &loop{outer: f.loop, level: len(f.locals)}
	emitLoop()
	f.land(f.loop.breaks...)
	f.loop = f.loop.outer
}

func (f *function) while(s *syntax.WhileStmt) {
	start := f.pc()
	done := f.condition(s.Condition, false)
	f.block(s.Body)
	f.patch(start, f.jump())
	f.land(done...)
}

func (f *function) repeat(s *syntax.RepeatStmt) {
	start, level := f.pc(), len(f.locals)
	f.statements(s.Body)
	done := f.condition(s.Condition, true)
	f.leave(level)
	f.patch(start, f.jump())
	f.land(done...)
	f.endScope(level)
}

func (f *function) numericFor(s *syntax.ForStmt) {
	base := f.top
	for _, value := range s.Values {
		f.push(value)
	}
	if len(s.Values) == 2 {
		step := &syntax.NumberExpr{Pos: s.Pos}
		step.Value.Int = 1
		f.push(step)
	}
	f.at = s.Pos
	f.declare(s.Variables[:syntax.NumericForState])
	skip := f.branch(ForPrepare, base, 0, 0)
	f.forBody(s, syntax.NumericForState, ForNext, nil)
	f.land(skip)
	f.endScope(base)
}

func (f *function) genericFor(s *syntax.ForStmt) {
	base := f.top
	f.pushList(s.Values, syntax.GenericForState)
	f.at = s.Pos
	f.declare(s.Variables[:syntax.GenericForState])
	f.forBody(s, syntax.GenericForState, Iterate, []jump{f.jump()})
	f.endScope(base)
}

// forBody emits a for loop's body and then its step, where the entry jumps land.
func (f *function) forBody(s *syntax.ForStmt, hidden int, step Op, entry []jump) {
	start, named := f.pc(), s.Variables[hidden:]
	base := f.reserve(len(named)) - hidden
	f.block(s.Body, named...)
	f.at = s.Pos
	f.land(entry...)
	f.patch(start, f.branch(step, base, 0, len(named)))
}

func (f *function) returnStatement(s *syntax.ReturnStmt) {
	first := f.top
	if len(s.Values) == 1 && !f.closes(0) {
		if call, ok := s.Values[0].(*syntax.CallExpr); ok {
			f.call(call, lua.OP_TAILCALL, all)
			return
		}
		if !syntax.IsMultiple(s.Values[0]) {
			f.emitReturn(f.register(s.Values[0]), 2)
			return
		}
	}
	f.emitReturn(first, f.pushList(s.Values, all))
}

// emitReturn takes its count as pushList gives it.
func (f *function) emitReturn(first, count int) {
	if f.closes(0) {
		f.extended(Close, 0, 0, 0, 0)
	}
	f.emit(lua.OP_RETURN, first, count, 0)
}
