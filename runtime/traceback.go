package runtime

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/readyroom/readyroom/runtime/bytecode"
	"github.com/readyroom/readyroom/runtime/internal/gopher"
)

// Site is a line of Lua source. The zero Site is unknown.
type Site struct {
	File string
	Line int
}

func (s Site) String() string {
	if s.File == "" {
		return "?"
	}
	return fmt.Sprintf("%s:%d", s.File, s.Line)
}

func (s Site) prefix() string {
	if s.File == "" {
		return ""
	}
	return s.String() + ": "
}

// DefinedAt gives where a Lua function starts.
func DefinedAt(fn Value) Site {
	if fn, ok := fn.(*Function); ok && !fn.IsG {
		return Site{fn.Proto.SourceName, max(fn.Proto.LineDefined, 1)}
	}
	return Site{}
}

// Arity gives how many parameters a Lua function names, and one more for `...`.
func Arity(fn Value) int {
	if fn, ok := fn.(*Function); ok && !fn.IsG {
		return int(fn.Proto.NumParameters + min(fn.Proto.IsVarArg, 1))
	}
	return 0
}

func siteOf(frame *gopher.Frame) Site {
	if frame == nil || frame.Function.IsG {
		return Site{}
	}
	proto := frame.Function.Proto
	return Site{proto.SourceName, proto.DbgSourcePositions[max(frame.PC, 1)-1]}
}

// Site gives the innermost line of Lua that is running.
func (t *Thread) Site() Site {
	frame := t.state.Frame
	for frame != nil && frame.Function.IsG {
		frame = frame.Caller
	}
	if outer := t.coroutine.outer; frame == nil && outer != nil {
		return outer.thread.Site()
	}
	return siteOf(frame)
}

func (t *Thread) frameAt(level int) *gopher.Frame {
	frame := t.state.Frame
	for ; level > 0 && frame != nil; level-- {
		frame = frame.Caller
		t.vm.instructions++
	}
	return frame
}

// Where gives "file:line: " for a level of the stack, where 0 is the running
// function, or "" if that is not Lua.
func (t *Thread) Where(level int) string { return siteOf(t.frameAt(level)).prefix() }

// calledAs gives the name by which a frame's function was called.
func calledAs(frame *gopher.Frame) (bytecode.Origin, bool) {
	caller := frame.Caller
	if caller == nil || caller.Function.IsG || frame.TailCalls > 0 {
		return bytecode.Origin{}, false
	}
	word := lastWord(caller)
	opcode := bytecode.Opcode(word)
	if opcode != lua.OP_CALL && opcode != lua.OP_TAILCALL {
		return bytecode.Origin{}, false
	}
	register, _, _ := bytecode.Operands(word)
	return bytecode.OriginOf(caller.Function.Proto, caller.PC, register)
}

// callee gives the name by which the running Go function was called, or else its name in the library.
func (t *Thread) callee() bytecode.Origin {
	origin, named := calledAs(t.state.Frame)
	if !named {
		origin.Name = t.vm.globalName(t.state.Frame.Function)
	}
	return origin
}

// globalName finds a function among the globals and their tables, or gives "?".
func (vm *VM) globalName(fn *Function) string {
	for name, v := range vm.library.globals.Keyed() {
		if v == Value(fn) {
			return name.String()
		}
		if table, ok := AsTable(v); ok {
			for field, v := range table.Keyed() {
				if v == Value(fn) {
					return name.String() + "." + field.String()
				}
			}
		}
	}
	return "?"
}

const tracebackHeader = "stack traceback:"

// Traceback lists the calls in progress from a level on, and then those of the
// coroutines that resumed this one.
func (t *Thread) Traceback(level int) string {
	trace := tracebackHeader + t.describeFrames(level)
	for outer := t.coroutine.outer; outer != nil; outer = outer.outer {
		trace += outer.thread.describeFrames(0)
	}
	t.ChargeBytes(len(trace))
	return trace
}

func (t *Thread) describeFrames(level int) string {
	const head, tail = 10, 11
	var lines strings.Builder
	shown := 0
	for frame := t.frameAt(level); frame != nil; frame = frame.Caller {
		t.vm.instructions++
		if shown++; shown > head && frame.Depth >= tail {
			if shown == head+1 {
				fmt.Fprintf(&lines, "\n\t...\t(skipping %d levels)", frame.Depth+1-tail)
			}
			continue
		}
		t.vm.instructions += 32
		place := "[Go]"
		if !frame.Function.IsG {
			place = siteOf(frame).String()
		}
		fmt.Fprintf(&lines, "\n\t%s: in %s", place, describeFunction(frame))
		if frame.TailCalls > 0 {
			lines.WriteString("\n\t(...tail calls...)")
		}
	}
	return lines.String()
}

func describeFunction(frame *gopher.Frame) string {
	switch origin, named := calledAs(frame); {
	case named && origin.Kind == "global":
		return fmt.Sprintf("function '%s'", origin.Name)
	case named:
		return fmt.Sprintf("%s '%s'", origin.Kind, origin.Name)
	case frame.Function.IsG:
		return "?"
	case frame.Function.Proto.LineDefined == 0:
		return "main chunk"
	}
	return fmt.Sprintf("function <%s>", DefinedAt(frame.Function))
}
