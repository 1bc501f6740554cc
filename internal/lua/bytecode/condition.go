package bytecode

import (
	"math"

	"github.com/readyroom/readyroom/internal/lua/syntax"
)

func isComparison(op syntax.Kind) bool { return op >= syntax.Equal && op <= syntax.GreaterEqual }

// flag returns a boolean as an instruction's operand.
func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

// condition emits code that jumps when the truth of e equals `when`, and falls through otherwise. It returns
// the jumps, for the caller to land.
func (f *function) condition(e syntax.Expr, when bool) []jump {
	if value, isLiteral := literal(e); isLiteral {
		if isTrue := value != nil && value != false; isTrue != when {
			return nil
		}
		return []jump{f.jump()}
	}
	switch e := e.(type) {
	case *syntax.ParenExpr:
		return f.condition(e.Inner, when)
	case *syntax.UnaryExpr:
		if e.Op == syntax.Not {
			return f.condition(e.Operand, !when)
		}
	case *syntax.BinaryExpr:
		if isComparison(e.Op) {
			return []jump{f.compare(e, when)}
		}
		if e.Op == syntax.And || e.Op == syntax.Or {
			return f.logical(e, when)
		}
	}
	top := f.top
	taken := f.test(f.register(e), when)
	f.top = top
	return []jump{taken}
}

// logical is like condition for `and` and `or`.
func (f *function) logical(e *syntax.BinaryExpr, when bool) []jump {
	decisive := e.Op == syntax.Or // the truth of the left side that settles it
	early := f.condition(e.Left, decisive)
	late := f.condition(e.Right, when)
	if decisive == when {
		return append(early, late...)
	}
	f.land(early...)
	return late
}

// test emits a jump that is taken when the truth of a register equals `when`.
func (f *function) test(register int, when bool) jump {
	if when {
		return f.branch(JumpIfTrue, 0, register, 0)
	}
	return f.branch(JumpIfFalse, 0, register, 0)
}

var constantComparisons = map[syntax.Kind]Op{
	syntax.Equal: EqualConstant, syntax.NotEqual: EqualConstant,
	syntax.Less: LessConstant, syntax.LessEqual: LessEqualConstant,
	syntax.Greater: GreaterConstant, syntax.GreaterEqual: GreaterEqualConstant,
}

// compare emits a jump that is taken when the truth of a comparison equals `when`.
func (f *function) compare(e *syntax.BinaryExpr, when bool) jump {
	top := f.top
	truth := flag(when != (e.Op == syntax.NotEqual))
	left := f.register(e.Left)
	if value, isLiteral := literal(e.Right); isLiteral && f.constant(value) <= math.MaxUint8 {
		f.top = top
		f.at = e.Pos
		return f.branch(constantComparisons[e.Op], truth, left, f.constant(value))
	}
	right := f.register(e.Right)
	f.top = top
	f.at = e.Pos
	switch e.Op {
	case syntax.Less:
		return f.branch(Less, truth, left, right)
	case syntax.LessEqual:
		return f.branch(LessEqual, truth, left, right)
	case syntax.Greater:
		return f.branch(Less, truth, right, left)
	case syntax.GreaterEqual:
		return f.branch(LessEqual, truth, right, left)
	}
	return f.branch(Equal, truth, left, right)
}
