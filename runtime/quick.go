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
	vm := t.vm
frames:
	for {
		f := t.frame
		code := f.function.code
		r := (*window)(t.stack[f.base:])
		instructions, pc := code.Code, f.pc
		in := &instructions[pc]
		if vm.hooks != nil {
			instructions = t.watched
		}
		vm.fuel += pc
	steps:
		for ; ; in = &instructions[pc] {
			pc++
			x, y := &r[in.B], &r[in.C]
			var holds bool
			switch in.Op {
			case bytecode.Move:
				r[in.A] = *x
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
				r[in.A] = f.function.globals.Value()
				continue
			case bytecode.GetUpvalue:
				r[in.A] = *f.function.upvalues[in.B].value
				continue
			case bytecode.SetUpvalue:
				*f.function.upvalues[in.B].value = r[in.A]
				continue

			case bytecode.GetGlobal:
				if v := f.function.globals.guess(&code.fields[in.X], in); v != nil && v.ref != nil {
					r[in.A] = *v
					continue
				}
			case bytecode.SetGlobal:
				if v := f.function.globals.guess(&code.fields[in.X], in); v != nil && v.ref != nil {
					*v = *x
					continue
				}
			case bytecode.GetMethod:
				r[in.A+1] = *x
				fallthrough
			case bytecode.GetField:
				name := &code.fields[in.X]
				table, isTable := x.ref.(*Table)
				if !isTable && x.isString() {
					table = vm.stringMeta.indexTable()
				}
				for hops := 0; table != nil && hops < freeIndexHops; hops++ {
					v := table.guess(name, in)
					if v != nil && v.ref != nil {
						r[in.A] = *v
						continue steps
					}
					if v == nil && table.filter&name.filter == name.filter {
						break
					}
					if table.metatable == nil {
						r[in.A] = Value{}
						continue steps
					}
					table = table.metatable.indexTable()
				}
			case bytecode.SetField:
				if table, isTable := r[in.A].ref.(*Table); isTable {
					if v := table.guess(&code.fields[in.X], in); v != nil && v.ref != nil {
						*v = *x
						continue
					}
				}
			case bytecode.Get:
				if table, isTable := x.ref.(*Table); isTable && y.isInt() && y.bits-1 < uint64(len(table.list)) {
					if v := &table.list[y.bits-1]; v.ref != nil {
						r[in.A] = *v
						continue
					}
				}
			case bytecode.GetItem:
				if table, isTable := x.ref.(*Table); isTable && uint(in.X-1) < uint(len(table.list)) {
					if v := &table.list[in.X-1]; v.ref != nil {
						r[in.A] = *v
						continue
					}
				}
			case bytecode.Set:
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

			case bytecode.AddConstant:
				y = &code.constants[in.X]
				fallthrough
			case bytecode.Add:
				if x.isInt() && y.isInt() {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits + y.bits}
					continue
				}
				if x.isNumber() && y.isNumber() {
					r[in.A] = Float(x.number() + y.number())
					continue
				}
			case bytecode.SubtractConstant:
				y = &code.constants[in.X]
				fallthrough
			case bytecode.Subtract:
				if x.isInt() && y.isInt() {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits - y.bits}
					continue
				}
				if x.isNumber() && y.isNumber() {
					r[in.A] = Float(x.number() - y.number())
					continue
				}
			case bytecode.MultiplyConstant:
				y = &code.constants[in.X]
				fallthrough
			case bytecode.Multiply:
				if x.isInt() && y.isInt() {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits * y.bits}
					continue
				}
				if x.isNumber() && y.isNumber() {
					r[in.A] = Float(x.number() * y.number())
					continue
				}
			case bytecode.DivideConstant:
				y = &code.constants[in.X]
				fallthrough
			case bytecode.Divide:
				if x.isNumber() && y.isNumber() {
					r[in.A] = Float(x.number() / y.number())
					continue
				}
			case bytecode.FloorDivideConstant:
				y = &code.constants[in.X]
				fallthrough
			case bytecode.FloorDivide:
				if x.isInt() && y.isInt() && int64(x.bits) >= 0 && int64(y.bits) > 0 {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits / y.bits}
					continue
				}
			case bytecode.ModuloConstant:
				y = &code.constants[in.X]
				fallthrough
			case bytecode.Modulo:
				if x.isInt() && y.isInt() && int64(x.bits) >= 0 && int64(y.bits) > 0 {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits % y.bits}
					continue
				}
			case bytecode.BitAndConstant:
				y = &code.constants[in.X]
				fallthrough
			case bytecode.BitAnd:
				if x.isInt() && y.isInt() {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits & y.bits}
					continue
				}
			case bytecode.BitOrConstant:
				y = &code.constants[in.X]
				fallthrough
			case bytecode.BitOr:
				if x.isInt() && y.isInt() {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits | y.bits}
					continue
				}
			case bytecode.BitXorConstant:
				y = &code.constants[in.X]
				fallthrough
			case bytecode.BitXor:
				if x.isInt() && y.isInt() {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits ^ y.bits}
					continue
				}
			case bytecode.ShiftLeftConstant:
				y = &code.constants[in.X]
				fallthrough
			case bytecode.ShiftLeft:
				if x.isInt() && y.isInt() && y.bits < 64 {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits << y.bits}
					continue
				}
			case bytecode.ShiftRightConstant:
				y = &code.constants[in.X]
				fallthrough
			case bytecode.ShiftRight:
				if x.isInt() && y.isInt() && y.bits < 64 {
					r[in.A] = Value{ref: intMarker{}, bits: x.bits >> y.bits}
					continue
				}
			case bytecode.Negate:
				if x.isInt() {
					r[in.A] = Value{ref: intMarker{}, bits: -x.bits}
					continue
				}
				if x.isFloat() {
					r[in.A] = Float(-x.number())
					continue
				}
			case bytecode.Not:
				r[in.A] = Bool(!Truthy(*x))
				continue
			case bytecode.Length:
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
				if Truthy(*x) {
					goto jump
				}
				continue
			case bytecode.JumpIfFalse:
				if !Truthy(*x) {
					goto jump
				}
				continue
			case bytecode.EqualConstant:
				y = &code.constants[in.C]
				fallthrough
			case bytecode.Equal:
				switch {
				case x.isInt() && y.isInt():
					holds = x.bits == y.bits
				case x.ref == nil || y.ref == nil:
					holds = x.ref == nil && y.ref == nil
				case x.isString() && x.bits != y.bits:
					holds = false
				case x.isSameShortString(y):
					holds = true
				default:
					goto general
				}
				goto branch
			case bytecode.LessConstant, bytecode.GreaterConstant:
				if y = &code.constants[in.C]; in.Op == bytecode.GreaterConstant {
					x, y = y, x
				}
				fallthrough
			case bytecode.Less:
				if x.isInt() && y.isInt() {
					holds = int64(x.bits) < int64(y.bits)
					goto branch
				}
				if x.fitsFloat() && y.fitsFloat() {
					holds = x.number() < y.number()
					goto branch
				}
			case bytecode.LessEqualConstant, bytecode.GreaterEqualConstant:
				if y = &code.constants[in.C]; in.Op == bytecode.GreaterEqualConstant {
					x, y = y, x
				}
				fallthrough
			case bytecode.LessEqual:
				if x.isInt() && y.isInt() {
					holds = int64(x.bits) <= int64(y.bits)
					goto branch
				}
				if x.fitsFloat() && y.fitsFloat() {
					holds = x.number() <= y.number()
					goto branch
				}

			case bytecode.Loop:
				if vm.fuel >= 0 {
					goto jump
				}
			case bytecode.ForNext:
				if at, turnsLeft := &r[in.A], &r[in.A+1].bits; at.isInt() && vm.fuel >= 0 {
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
				if vm.fuel >= 0 {
					r[in.A+2] = r[in.A+4]
					goto jump
				}

			case bytecode.Call:
				called, isFunction := r[in.A].ref.(*Function)
				if !isFunction || called.code == nil || called.code.Variadic || int(in.B) <= called.code.Parameters {
					break
				}
				slot, next := f.base+int(in.A), f.callee
				if next != nil && slot+called.code.Registers < t.limit && vm.fuel >= pc+callCost && vm.hooks == nil {
					f.pc = pc
					vm.fuel -= pc + callCost
					next.begin(called, slot, int(in.C)-1)
					t.frame = next
					continue frames
				}
			case bytecode.Return:
				if (in.B == 2 && f.want <= 1 || in.B == 1 && f.want == 0) && vm.hooks == nil {
					t.stack[f.slot] = r[in.A]
					t.top = f.slot + f.want&1
					t.frame = f.caller
					vm.fuel -= pc
					if f.fromGo {
						return nil
					}
					continue frames
				}
			case bytecode.CloseUpvalues:
				t.closeUpvalues(f.base + int(in.A))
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
			f.pc = pc
			vm.fuel -= pc
			return in
		branch:
			if holds != (in.A == 1) {
				continue
			}
		jump:
			pc += int(in.X)
			vm.fuel += int(in.X)
		}
	}
}

// guess gives the place of a field's value if it is where an instruction last found it, and nil otherwise.
func (e *entries) guess(name *field, in *bytecode.Instruction) *Value {
	at := int(atomic.LoadUint32(&in.Hint))
	if at < len(e.keys) && e.keys[at].ref == name.text {
		return &e.values[at]
	}
	return nil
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
