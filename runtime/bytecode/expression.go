package bytecode

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/runtime/internal/gopher"
	"github.com/readyroom/readyroom/runtime/syntax"
)

// all asks for every value of a call or '...', left on the stack up to its top.
const all = -1

const itemsPerSetList = 50

var binaryOps = [...]Op{
	syntax.Plus: Add, syntax.Minus: Subtract, syntax.Star: Multiply, syntax.Slash: Divide,
	syntax.DoubleSlash: FloorDivide, syntax.Percent: Modulo, syntax.Caret: Power,
	syntax.Ampersand: BitAnd, syntax.Pipe: BitOr, syntax.Tilde: BitXor,
	syntax.ShiftLeft: ShiftLeft, syntax.ShiftRight: ShiftRight,
}

var unaryOps = [...]Op{syntax.Minus: Negate, syntax.Tilde: BitNot, syntax.Hash: Length}

// literal gives the value of e when the source spells it out, and nil otherwise.
func literal(e syntax.Expr) lua.LValue {
	switch e := e.(type) {
	case *syntax.StringExpr:
		return lua.LString(e.Value)
	case *syntax.NumberExpr:
		if e.Value.IsFloat {
			return lua.LNumber(e.Value.Float)
		}
		return gopher.Int(e.Value.Int)
	case *syntax.KeywordExpr:
		if e.Kind == syntax.Nil {
			return lua.LNil
		}
		if e.Kind != syntax.Ellipsis {
			return lua.LBool(e.Kind == syntax.True)
		}
	}
	return nil
}

// push evaluates e into a new register.
func (f *function) push(e syntax.Expr) int {
	f.evaluate(e, f.top)
	return f.reserve(1)
}

// register gives a register that holds e: its own if e is a local.
func (f *function) register(e syntax.Expr) int {
	if local, ok := e.(*syntax.LocalExpr); ok && local.Variable.Owner == f.node {
		return local.Variable.Slot
	}
	return f.push(e)
}

// operand gives an RK operand that holds e.
func (f *function) operand(e syntax.Expr) int {
	if value := literal(e); value != nil {
		if index := f.constant(value); index < ConstantBit {
			return index | ConstantBit
		}
	}
	return f.register(e)
}

// pushList evaluates a list into `want` new registers, or into as many as it
// has values. It gives their count plus one, or 0 when that is open.
func (f *function) pushList(list []syntax.Expr, want int) int {
	base := f.top
	for i, e := range list {
		switch {
		case i < len(list)-1 || !syntax.IsMultiple(e):
			f.push(e)
		case want == all:
			f.multiple(e, all)
			return 0
		default:
			f.multiple(e, max(want-i, 0))
			f.reserve(max(want-i, 0))
		}
	}
	if want == all {
		return len(list) + 1
	}
	if missing := base + want - f.top; missing > 0 {
		f.emit(lua.OP_LOADNIL, f.reserve(missing), base+want-1, 0)
	}
	f.top = base + want
	return want + 1
}

// evaluate leaves the value of e in target, which is a local's register or the
// first free one. It reserves nothing, and writes a local only as its last step.
func (f *function) evaluate(e syntax.Expr, target int) {
	top := f.top
	if value := literal(e); value != nil {
		f.at = e.Position()
		f.emit(lua.OP_LOADK, target, f.constant(value), 0)
		return
	}
	if target != top && buildsInPlace(e) {
		f.emit(lua.OP_MOVE, target, f.push(e), 0)
		f.top = top
		return
	}
	switch e := e.(type) {
	case *syntax.LocalExpr:
		f.at = e.Pos
		f.load(e.Variable, target)
	case *syntax.GlobalExpr:
		if e.Env != nil {
			f.index(envField(e), target)
		} else {
			f.at = e.Pos
			f.extended(GetGlobal, target, 0, 0, f.constant(lua.LString(e.Name)))
		}
	case *syntax.IndexExpr:
		f.index(e, target)
	case *syntax.ParenExpr:
		f.evaluate(e.Inner, target)
	case *syntax.UnaryExpr:
		f.unary(e, target)
	case *syntax.BinaryExpr:
		f.binary(e, target)
	case *syntax.TableExpr:
		f.table(e)
	case *syntax.FunctionExpr:
		f.closure(e, target)
	default:
		f.multiple(e, 1)
	}
	f.top = top
}

// buildsInPlace reports expressions that need the first free register as their target.
func buildsInPlace(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.TableExpr:
		return true
	case *syntax.BinaryExpr:
		return e.Op == syntax.And || e.Op == syntax.Or
	}
	return syntax.IsMultiple(e)
}

func envField(e *syntax.GlobalExpr) *syntax.IndexExpr {
	return &syntax.IndexExpr{Pos: e.Pos, Object: e.Env, Key: &syntax.StringExpr{Pos: e.Pos, Value: e.Name}}
}

func (f *function) load(variable *syntax.Variable, target int) {
	if variable.Owner == f.node {
		f.emit(lua.OP_MOVE, target, variable.Slot, 0)
	} else {
		f.emit(lua.OP_GETUPVAL, target, f.upvalue(variable), 0)
	}
}

func (f *function) index(e *syntax.IndexExpr, target int) {
	object := f.register(e.Object)
	if name, named := e.Key.(*syntax.StringExpr); named {
		f.at = e.Pos
		f.extended(GetField, target, object, 0, f.constant(lua.LString(name.Value)))
	} else {
		key := f.operand(e.Key)
		f.at = e.Pos
		f.extended(Get, target, object, key, 0)
	}
	f.describe(object, e.Object)
}

func (f *function) unary(e *syntax.UnaryExpr, target int) {
	operand := f.register(e.Operand)
	f.at = e.Pos
	if e.Op == syntax.Not {
		f.emit(lua.OP_NOT, target, operand, 0)
		return
	}
	f.extended(unaryOps[e.Op], target, operand, operand, 0)
	f.describe(operand, e.Operand)
}

func (f *function) binary(e *syntax.BinaryExpr, target int) {
	switch {
	case e.Op == syntax.And || e.Op == syntax.Or:
		f.evaluate(e.Left, target)
		decided := f.test(target, e.Op == syntax.Or)
		f.evaluate(e.Right, target)
		f.land(decided)
	case e.Op == syntax.Concat:
		f.concat(e, target)
	case isComparison(e.Op):
		holds := f.compare(e, true)
		f.emit(lua.OP_LOADBOOL, target, 0, 1)
		f.land(holds)
		f.emit(lua.OP_LOADBOOL, target, 1, 0)
	default:
		left := f.operand(e.Left)
		right := f.operand(e.Right)
		f.at = e.Pos
		f.extended(binaryOps[e.Op], target, left, right, 0)
		f.describe(left, e.Left)
		f.describe(right, e.Right)
	}
}

func (f *function) concat(e *syntax.BinaryExpr, target int) {
	parts := []syntax.Expr{e.Left}
	for {
		next, ok := e.Right.(*syntax.BinaryExpr)
		if !ok || next.Op != syntax.Concat {
			break
		}
		e, parts = next, append(parts, next.Left)
	}
	parts = append(parts, e.Right)
	first := f.top
	for _, part := range parts {
		f.push(part)
	}
	f.at = e.Pos
	f.extended(Concat, target, first, f.top-1, 0)
	for i, part := range parts {
		f.describe(first+i, part)
	}
}

// multiple leaves `want` values of a call or '...' from the first free register on.
func (f *function) multiple(e syntax.Expr, want int) {
	if call, ok := e.(*syntax.CallExpr); ok {
		f.call(call, lua.OP_CALL, want)
		return
	}
	f.at = e.Position()
	f.emit(lua.OP_VARARG, f.top, want+1, 0)
}

func (f *function) call(e *syntax.CallExpr, opcode, want int) {
	base := f.top
	if e.Method == "" {
		f.push(e.Callee)
	} else {
		object := f.register(e.Callee)
		f.at = e.Pos
		f.extended(Self, base, object, 0, f.constant(lua.LString(e.Method)))
		f.describe(object, e.Callee)
		f.top = base
		f.reserve(2)
	}
	count := f.pushList(e.Args, all)
	if count != 0 {
		count = f.top - base
	}
	f.at = e.Pos
	f.emit(opcode, base, count, want+1)
	if e.Method == "" {
		f.describe(base, e.Callee)
	} else {
		f.note(base, "method", e.Method)
	}
	f.top = base
}

func (f *function) table(e *syntax.TableExpr) {
	items, named := 0, 0
	for _, field := range e.Fields {
		switch field.Key.(type) {
		case nil:
			items++
		case *syntax.StringExpr:
			named++
		}
	}
	f.at = e.Pos
	table := f.reserve(1)
	f.extended(NewTable, table, min(named, maxB), 0, items)

	stored := 0
	flush := func(count int) {
		f.extended(SetList, table, count, 0, stored)
		stored, f.top = stored+count, table+1
	}
	for i, field := range e.Fields {
		switch top := f.top; {
		case field.Key != nil:
			key := f.operand(field.Key)
			f.extended(Set, table, key, f.operand(field.Value), 0)
			f.top = top
		case i == len(e.Fields)-1 && syntax.IsMultiple(field.Value):
			f.multiple(field.Value, all)
			flush(0)
		case f.push(field.Value)-table == itemsPerSetList:
			flush(itemsPerSetList)
		}
	}
	if pending := f.top - table - 1; pending > 0 {
		flush(pending)
	}
}

func (f *function) closure(e *syntax.FunctionExpr, target int) {
	inner := newFunction(f, e, f.proto.SourceName)
	index := len(f.proto.FunctionPrototypes)
	f.proto.FunctionPrototypes = append(f.proto.FunctionPrototypes, inner.finish())
	f.at = e.Pos
	if index > maxBx {
		f.fail("too many functions in one function (limit is %d)", maxBx)
	}
	f.emit(lua.OP_CLOSURE, target, index, 0)
	for _, variable := range inner.upvalues {
		f.load(variable, 0) // read by CLOSURE as the upvalue's source, never run
	}
}
