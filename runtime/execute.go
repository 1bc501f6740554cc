package runtime

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/runtime/bytecode"
	"github.com/readyroom/readyroom/runtime/internal/gopher"
)

// Done runs after gopher-lua has fetched an instruction and before it runs it.
// It counts the instruction, and carries out the extended ones, which gopher-lua
// then passes over as a NOP. A budget stop is a panic, so it never gives a channel.
func (h *hook) Done() <-chan struct{} {
	t := (*Thread)(h)
	if t.fuel--; t.fuel <= 0 {
		t.poll()
	}
	frame := t.state.Frame
	word := lastWord(frame)
	if opcode := bytecode.Opcode(word); opcode >= lua.OP_CLOSURE {
		switch opcode {
		case lua.OP_NOP:
			t.execute(frame, word)
		case lua.OP_CLOSURE:
			t.vm.memory.debt += closureBytes + 2*upvalueBytes
		case lua.OP_VARARG:
			t.vm.instructions += frame.ArgCount / 2
		}
	}
	return nil
}

func lastWord(frame *gopher.Frame) uint32 { return frame.Function.Proto.Code[max(frame.PC, 1)-1] }

func (t *Thread) set(register int, v Value) {
	r := t.registers
	r.Values[register] = v
	if register >= r.Top {
		r.Top = register + 1
	}
}

// execute carries out an extended instruction, and any that follow it directly.
func (t *Thread) execute(frame *gopher.Frame, word uint32) {
	code, constants := frame.Function.Proto.Code, frame.Function.Proto.Constants
	base, registers, boxes := frame.Base, t.registers, &t.vm.boxes
	rk := func(operand int) Value {
		if operand >= bytecode.ConstantBit {
			return constants[operand-bytecode.ConstantBit]
		}
		return registers.Values[base+operand]
	}
	for {
		op, argument := bytecode.Extension(code[frame.PC])
		frame.PC++
		a, b, c := bytecode.Operands(word)
		ra := base + a

		switch op {
		case bytecode.Add, bytecode.Subtract, bytecode.Multiply, bytecode.Divide, bytecode.FloorDivide,
			bytecode.Modulo, bytecode.Power, bytecode.BitAnd, bytecode.BitOr, bytecode.BitXor,
			bytecode.ShiftLeft, bytecode.ShiftRight, bytecode.BitNot, bytecode.Negate:
			x, y := rk(b), rk(c)
			result := t.calculate(op, x, y)
			if result == nil {
				result = t.calculateByMetamethod(op, operand{x, b}, operand{y, c})
			}
			t.set(ra, result)
		case bytecode.Length:
			t.set(ra, t.length(operand{rk(b), b}))
		case bytecode.Concat:
			t.set(ra, t.concat(base, b, c))
		case bytecode.Equal:
			if t.Equal(rk(b), rk(c)) == (a == 1) {
				frame.PC += argument
			}
		case bytecode.Less, bytecode.LessEqual:
			if t.less(rk(b), rk(c), op == bytecode.LessEqual) == (a == 1) {
				frame.PC += argument
			}
		case bytecode.NewTable:
			t.Allocate(tableBytes + (argument+3*b)*slotBytes)
			t.set(ra, NewTable(argument, b).Value())
		case bytecode.Get:
			t.set(ra, t.get(operand{rk(b), b}, rk(c)))
		case bytecode.GetField:
			t.set(ra, t.field(operand{registers.Values[base+b], b}, constants[argument]))
		case bytecode.GetGlobal:
			t.set(ra, t.field(operand{frame.Function.Env, unnamed}, constants[argument]))
		case bytecode.Self:
			object := registers.Values[base+b]
			t.set(ra, t.field(operand{object, b}, constants[argument]))
			t.set(ra+1, object)
		case bytecode.Set:
			t.assign(operand{registers.Values[ra], a}, rk(b), rk(c))
		case bytecode.SetGlobal:
			t.SetIndex(frame.Function.Env, rk(b), rk(c))
		case bytecode.SetList:
			if b == 0 {
				b = registers.Top - ra - 1
				t.Allocate(2 * b * slotBytes)
			}
			table, _ := AsTable(registers.Values[ra])
			table.SetItems(argument, registers.Values[ra+1:ra+1+b])
		case bytecode.Globals:
			t.set(ra, frame.Function.Env)
		case bytecode.ForPrepare:
			if !t.prepareFor(ra) {
				frame.PC += argument
			}
		case bytecode.ForNext:
			if next := nextInFor(registers.Values[ra:ra+3], boxes); next != nil {
				t.set(ra+3, next)
				frame.PC += argument
			}
		case bytecode.Iterate:
			if t.iterate(ra, c) {
				frame.PC += argument
			}
		case bytecode.Defer:
			t.deferClose(ra, a)
		case bytecode.Close:
			t.closeFrom(ra)
		}

		// Leaving and coming back costs more than a move does, so those are done here.
		for word = code[frame.PC]; bytecode.Opcode(word) != lua.OP_NOP; word = code[frame.PC] {
			if t.fuel <= 1 {
				return
			}
			switch a, b, c := bytecode.Operands(word); bytecode.Opcode(word) {
			case lua.OP_MOVE:
				t.set(base+a, registers.Values[base+b])
			case lua.OP_LOADK:
				t.set(base+a, constants[c<<9|b])
			case lua.OP_GETUPVAL:
				t.set(base+a, frame.Function.Upvalues[b].Value())
			default:
				return
			}
			frame.PC++
			t.fuel--
		}
		frame.PC++
		if t.fuel--; t.fuel <= 0 {
			t.poll()
		}
	}
}
