package runtime

import (
	"math"
	"sync/atomic"

	"github.com/readyroom/readyroom/runtime/bytecode"
)

// runQuickCases is the interpreter's inner loop. It runs instructions until one needs its general
// case, and gives that one, with the frame's pc after it. It gives nil once the function that Go
// called has returned.
//
// It calls nothing that Go does not inline, so that its variables stay in the processor's
// registers. That is also why it is one long function. A case that succeeds ends in continue.
//
// Instructions are counted without a step of their own. While this runs, the fuel that is left
// is vm.fuel minus pc, so only a jump has to change vm.fuel. It is checked at jumps back and at calls.
func (t *Thread) runQuickCases() *bytecode.Instruction {
frames:
	for {
		f := t.frame
		code := f.function.code
		r := (*window)(t.stack[f.base:])
		instructions, pc := code.Code, f.pc
		in := &instructions[pc]
		if t.vm.hooks != nil {
			instructions = t.watched
		}
		t.vm.fuel += pc
	steps:
		for ; ; in = &instructions[pc] {
			pc++
			var holds bool
			switch in.Op {
			case bytecode.Move:
				r[in.A] = r[in.B]
				continue
			case bytecode.LoadConstant:
				r[in.A] = code.constants[in.X]
				continue
			case bytecode.LoadNil:
				for n := range in.B {
					r[in.A+n] = Value{}
				}
				continue
			case bytecode.LoadGlobals:
				r[in.A] = t.frame.function.globals.Value()
				continue
			case bytecode.GetUpvalue:
				r[in.A] = *t.frame.function.upvalues[in.B].value
				continue
			case bytecode.SetUpvalue:
				*t.frame.function.upvalues[in.B].value = r[in.A]
				continue

			case bytecode.GetGlobal:
				if globals, at := t.frame.function.globals, hint(in); globals.holdsAt(at, &code.fields[in.X]) {
					r[in.A] = globals.values[at]
					continue
				}
			case bytecode.SetGlobal:
				if globals, at := t.frame.function.globals, hint(in); globals.holdsAt(at, &code.fields[in.X]) {
					globals.values[at] = r[in.B]
					continue
				}
			case bytecode.GetField:
				table, isTable := r[in.B].ref.(*Table)
				if at := hint(in); isTable && table.holdsAt(at, &code.fields[in.X]) {
					r[in.A] = table.values[at]
					continue
				}
				fallthrough
			case bytecode.GetMethod:
				if in.Op == bytecode.GetMethod {
					r[in.A+1] = r[in.B]
				}
				table, isTable := r[in.B].ref.(*Table)
				if !isTable && r[in.B].isString() {
					table = t.vm.stringMeta.indexTable()
				}
				for hops, name := 0, &code.fields[in.X]; table != nil && hops < freeIndexHops; hops++ {
					if table.filter&name.filter == name.filter {
						if at := hint(in); table.holdsAt(at, name) {
							r[in.A] = table.values[at]
							continue steps
						}
						break
					}
					if table.metatable == nil {
						r[in.A] = Value{}
						continue steps
					}
					table = table.metatable.indexTable()
				}
			case bytecode.SetField:
				table, isTable := r[in.A].ref.(*Table)
				if at := hint(in); isTable && table.holdsAt(at, &code.fields[in.X]) {
					table.values[at] = r[in.B]
					continue
				}
			case bytecode.Get:
				x, y := &r[in.B], &r[in.C]
				if table, isTable := x.ref.(*Table); isTable && y.isInt() && y.bits-1 < uint64(len(table.list)) {
					if v := &table.list[y.bits-1]; v.ref != nil {
						r[in.A] = *v
						continue
					}
				}
			case bytecode.GetItem:
				x := &r[in.B]
				if table, isTable := x.ref.(*Table); isTable && uint(in.X-1) < uint(len(table.list)) {
					if v := &table.list[in.X-1]; v.ref != nil {
						r[in.A] = *v
						continue
					}
				}
			case bytecode.Set:
				x, y := &r[in.B], &r[in.C]
				if table, isTable := r[in.A].ref.(*Table); isTable && y.isInt() && x.ref != nil {
					list, at := table.list, y.bits-1
					if at < uint64(len(list)) && list[at].ref != nil {
						list[at] = *x
						continue
					}
					if at == uint64(len(list)) && len(list) < cap(list) && table.metatable == nil && !table.hasIntegers {
						table.list = table.list[:at+1]
						table.list[at] = *x
						continue
					}
				}

			case bytecode.Add, bytecode.AddConstant:
				x, y := &r[in.B], &r[in.C]
				if in.Op == bytecode.AddConstant {
					y = &code.constants[in.X]
				}
				if x.isInt() && y.isInt() {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits + y.bits}
					continue
				}
				if x.isNumber() && y.isNumber() {
					r[in.A] = Float(x.number() + y.number())
					continue
				}
			case bytecode.Subtract, bytecode.SubtractConstant:
				x, y := &r[in.B], &r[in.C]
				if in.Op == bytecode.SubtractConstant {
					y = &code.constants[in.X]
				}
				if x.isInt() && y.isInt() {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits - y.bits}
					continue
				}
				if x.isNumber() && y.isNumber() {
					r[in.A] = Float(x.number() - y.number())
					continue
				}
			case bytecode.Multiply, bytecode.MultiplyConstant:
				x, y := &r[in.B], &r[in.C]
				if in.Op == bytecode.MultiplyConstant {
					y = &code.constants[in.X]
				}
				if x.isInt() && y.isInt() {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits * y.bits}
					continue
				}
				if x.isNumber() && y.isNumber() {
					r[in.A] = Float(x.number() * y.number())
					continue
				}
			case bytecode.Divide, bytecode.DivideConstant:
				x, y := &r[in.B], &r[in.C]
				if in.Op == bytecode.DivideConstant {
					y = &code.constants[in.X]
				}
				if x.isNumber() && y.isNumber() {
					r[in.A] = Float(x.number() / y.number())
					continue
				}
			case bytecode.FloorDivide, bytecode.FloorDivideConstant:
				x, y := &r[in.B], &r[in.C]
				if in.Op == bytecode.FloorDivideConstant {
					y = &code.constants[in.X]
				}
				if x.isInt() && y.isInt() && int64(x.bits) >= 0 && int64(y.bits) > 0 {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits / y.bits}
					continue
				}
			case bytecode.Modulo, bytecode.ModuloConstant:
				x, y := &r[in.B], &r[in.C]
				if in.Op == bytecode.ModuloConstant {
					y = &code.constants[in.X]
				}
				if x.isInt() && y.isInt() && int64(x.bits) >= 0 && int64(y.bits) > 0 {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits % y.bits}
					continue
				}
			case bytecode.BitAnd, bytecode.BitAndConstant:
				x, y := &r[in.B], &r[in.C]
				if in.Op == bytecode.BitAndConstant {
					y = &code.constants[in.X]
				}
				if x.isInt() && y.isInt() {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits & y.bits}
					continue
				}
			case bytecode.BitOr, bytecode.BitOrConstant:
				x, y := &r[in.B], &r[in.C]
				if in.Op == bytecode.BitOrConstant {
					y = &code.constants[in.X]
				}
				if x.isInt() && y.isInt() {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits | y.bits}
					continue
				}
			case bytecode.BitXor, bytecode.BitXorConstant:
				x, y := &r[in.B], &r[in.C]
				if in.Op == bytecode.BitXorConstant {
					y = &code.constants[in.X]
				}
				if x.isInt() && y.isInt() {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits ^ y.bits}
					continue
				}
			case bytecode.ShiftLeft, bytecode.ShiftLeftConstant:
				x, y := &r[in.B], &r[in.C]
				if in.Op == bytecode.ShiftLeftConstant {
					y = &code.constants[in.X]
				}
				if x.isInt() && y.isInt() && y.bits < 64 {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits << y.bits}
					continue
				}
			case bytecode.ShiftRight, bytecode.ShiftRightConstant:
				x, y := &r[in.B], &r[in.C]
				if in.Op == bytecode.ShiftRightConstant {
					y = &code.constants[in.X]
				}
				if x.isInt() && y.isInt() && y.bits < 64 {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits >> y.bits}
					continue
				}
			case bytecode.Negate:
				x := &r[in.B]
				if x.isInt() {
					r[in.A] = Value{ref: intMarker{}, bits: -x.bits}
					continue
				}
				if x.isFloat() {
					r[in.A] = Float(-x.number())
					continue
				}
			case bytecode.Not:
				x := &r[in.B]
				r[in.A] = Bool(!Truthy(*x))
				continue
			case bytecode.Length:
				x := &r[in.B]
				if table, isTable := x.ref.(*Table); isTable && table.metatable == nil {
					r[in.A] = Value{ref: intMarker{}, bits: uint64(len(table.list))}
					continue
				}
				if text, isText := x.ref.(*string); isText {
					r[in.A] = Value{ref: intMarker{}, bits: uint64(len(*text))}
					continue
				}

			case bytecode.Jump:
				goto jump
			case bytecode.JumpIfTrue:
				x := &r[in.B]
				if Truthy(*x) {
					goto jump
				}
				continue
			case bytecode.JumpIfFalse:
				x := &r[in.B]
				if !Truthy(*x) {
					goto jump
				}
				continue
			case bytecode.Equal, bytecode.EqualConstant:
				x, y := &r[in.B], &r[in.C]
				if in.Op == bytecode.EqualConstant {
					y = &code.constants[in.C]
				}
				switch {
				case x.isInt() && y.isInt():
					holds = x.bits == y.bits
				case x.ref == nil || y.ref == nil:
					holds = x.ref == nil && y.ref == nil
				case x.isString() && x.bits != y.bits:
					holds = false
				case x.isSameShortString(y):
					holds = true
				case y.isBool():
					holds = x.isBool() && Truthy(*x) == Truthy(*y)
				case x.isPlainTable() && y.isPlainTable():
					holds = x.ref.(*Table) == y.ref.(*Table)
				default:
					goto general
				}
				goto branch
			case bytecode.Less, bytecode.LessConstant, bytecode.GreaterConstant:
				x, y := &r[in.B], &r[in.C]
				switch in.Op {
				case bytecode.LessConstant:
					y = &code.constants[in.C]
				case bytecode.GreaterConstant:
					x, y = &code.constants[in.C], x
				}
				if x.isInt() && y.isInt() {
					holds = int64(x.bits) < int64(y.bits)
					goto branch
				}
				if x.fitsFloat() && y.fitsFloat() {
					holds = x.number() < y.number()
					goto branch
				}
			case bytecode.LessEqual, bytecode.LessEqualConstant, bytecode.GreaterEqualConstant:
				x, y := &r[in.B], &r[in.C]
				switch in.Op {
				case bytecode.LessEqualConstant:
					y = &code.constants[in.C]
				case bytecode.GreaterEqualConstant:
					x, y = &code.constants[in.C], x
				}
				if x.isInt() && y.isInt() {
					holds = int64(x.bits) <= int64(y.bits)
					goto branch
				}
				if x.fitsFloat() && y.fitsFloat() {
					holds = x.number() <= y.number()
					goto branch
				}

			case bytecode.Loop:
				if t.vm.fuel >= 0 {
					goto jump
				}
			case bytecode.ForNext:
				if at, turnsLeft := &r[in.A], &r[in.A+1].bits; at.isInt() && t.vm.fuel >= 0 {
					if *turnsLeft == 0 {
						continue
					}
					*turnsLeft--
					at.bits += r[in.A+2].bits
					r[in.A+3] = Value{ref: intMarker{}, bits: at.bits}
					goto jump
				}
			case bytecode.Iterate:
				table, isTable := r[in.A+1].ref.(*Table)
				if at := &r[in.A+2]; isTable && r[in.A].ref == nextItemFunction && in.C <= 2 && at.isInt() {
					if at.bits < uint64(len(table.list)) && table.list[at.bits].ref != nil {
						r[in.A+5] = table.list[at.bits]
						r[in.A+4] = Value{ref: intMarker{}, bits: at.bits + 1}
						continue
					}
				}
			case bytecode.IterateNext:
				if r[in.A+4].ref == nil {
					continue
				}
				if t.vm.fuel >= 0 {
					r[in.A+2] = r[in.A+4]
					goto jump
				}

			case bytecode.Call:
				called, isFunction := r[in.A].ref.(*Function)
				if !isFunction || called.code == nil || called.code.Variadic || int(in.B) <= called.code.Parameters {
					break
				}
				f := t.frame
				slot, next := f.base+int(in.A), f.callee
				if next != nil && slot+called.code.Registers < t.limit && t.vm.fuel >= pc+callCost && t.vm.hooks == nil {
					f.pc = pc
					t.vm.fuel -= pc + callCost
					next.begin(called, slot, int(in.C)-1)
					t.frame = next
					continue frames
				}
			case bytecode.Return:
				f := t.frame
				if (in.B == 2 && f.want <= 1 || in.B == 1 && f.want == 0) && t.vm.hooks == nil {
					t.stack[f.slot] = r[in.A]
					t.top = f.slot + f.want&1
					t.frame = f.caller
					t.vm.fuel -= pc
					if f.fromGo {
						return nil
					}
					continue frames
				}
			case bytecode.CloseUpvalues:
				t.closeUpvalues(t.frame.base + int(in.A))
				continue
			case bytecode.Defer:
				if !Truthy(r[in.A]) {
					continue
				}
			case bytecode.CloseDeferred:
				if len(t.coroutine.deferred) == 0 {
					continue
				}
			}
		general:
			t.frame.pc = pc
			t.vm.fuel -= pc
			return in
		branch:
			if holds != (in.A == 1) {
				continue
			}
		jump:
			pc += int(in.X)
			t.vm.fuel += int(in.X)
		}
	}
}

// hint gives the position at which an instruction last found its field.
func hint(in *bytecode.Instruction) int { return int(atomic.LoadUint32(&in.Hint)) }

// holdsAt reports that a field is at a position, and is not nil. It may miss one that is.
func (e *entries) holdsAt(at int, name *field) bool {
	if at >= len(e.values) {
		return false
	}
	text, _ := e.keys[at].ref.(*string)
	return text == name.text && e.values[at].ref != nil
}

// indexTable gives a metatable's __index if that is a table, and nil otherwise.
func (t *Table) indexTable() *Table {
	if t == nil || t.afterIndexEvent == 0 {
		return nil
	}
	table, _ := t.values[t.afterIndexEvent-1].ref.(*Table)
	return table
}

func (v *Value) isInt() bool {
	_, ok := v.ref.(intMarker)
	return ok
}

func (v *Value) isFloat() bool {
	_, ok := v.ref.(floatMarker)
	return ok
}

func (v *Value) isString() bool {
	_, ok := v.ref.(*string)
	return ok
}

func (v *Value) isBool() bool {
	_, ok := v.Bool()
	return ok
}

// isPlainTable reports a table that has no metatable.
func (v *Value) isPlainTable() bool {
	table, isTable := v.ref.(*Table)
	return isTable && table.metatable == nil
}

func (v *Value) isNumber() bool { return v.isFloat() || v.isInt() }

// isSameShortString leaves long strings to the general case, so that they cost the same whether or not they are one copy.
func (v *Value) isSameShortString(other *Value) bool {
	text, isText := v.ref.(*string)
	return isText && other.ref == text && v.bits != 0
}

// fitsFloat reports a number that a float holds exactly.
func (v *Value) fitsFloat() bool { return v.isFloat() || v.isInt() && v.bits+1<<53 <= 1<<54 }

// number gives an integer or a float as a float.
func (v *Value) number() float64 {
	if v.isFloat() {
		return math.Float64frombits(v.bits)
	}
	return float64(int64(v.bits))
}
