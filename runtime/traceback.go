package runtime

import (
	"fmt"
	"strings"

	"github.com/readyroom/readyroom/internal/lua/bytecode"
)

// Site is a line of Lua source. The zero Site is unknown.
type Site struct {
	File string
	Line int
}

// String returns "file:line", or "?" for the zero Site.
func (s Site) String() string {
	if s.File == "" {
		return "?"
	}
	return fmt.Sprintf("%s:%d", s.File, s.Line)
}

// prefix returns "file:line: " for the start of an error message, or "" for the zero Site.
func (s Site) prefix() string {
	if s.File == "" {
		return ""
	}
	return s.String() + ": "
}

// DefinedAt returns the line at which a Lua function starts, or the zero Site for any other value.
func DefinedAt(fn Value) Site {
	if function, ok := fn.Function(); ok && function.code != nil {
		return Site{function.code.File, max(function.code.FirstLine, 1)}
	}
	return Site{}
}

// Arity returns how many parameters a Lua function names, plus one if it takes `...`. It returns 0 for any
// other value.
func Arity(fn Value) int {
	function, ok := fn.Function()
	switch {
	case !ok || function.code == nil:
		return 0
	case function.code.Variadic:
		return function.code.Parameters + 1
	}
	return function.code.Parameters
}

func (f *frame) site() Site {
	if !f.isLua() {
		return Site{}
	}
	code := f.function.code
	return Site{code.File, int(code.Lines[max(f.pc, 1)-1])}
}

// Site returns the innermost line of Lua that is running.
func (t *Thread) Site() Site {
	for f := t.frame; f.function != nil; f = f.caller {
		if f.isLua() {
			return f.site()
		}
	}
	if outer := t.coroutine.outer; outer != nil {
		return outer.thread.Site()
	}
	return Site{}
}

// frameAt returns the frame at a level, where 0 is the running function. Past the outermost call it returns
// the root.
func (t *Thread) frameAt(level int) *frame {
	f := t.frame
	for ; level > 0 && f.function != nil; level-- {
		f = f.caller
		t.vm.fuel--
	}
	return f
}

// where returns "file:line: " for a level of the stack, where 0 is the running
// function, or "" if that is not Lua.
func (t *Thread) where(level int) string { return t.frameAt(level).site().prefix() }

// calledAs returns the name by which a frame's function was called.
func (f *frame) calledAs() (bytecode.Origin, bool) {
	in := f.caller.lastInstruction()
	switch {
	case in == nil || f.afterTailCall:
	case in.Op == bytecode.Call || in.Op == bytecode.TailCall:
		return f.caller.originOf(int(in.A))
	case in.Op == bytecode.Iterate:
		return f.caller.originOf(int(in.A) + firstVariableSlot)
	default:
		return f.caller.runningMetamethod()
	}
	return bytecode.Origin{}, false
}

// runningMetamethod names the metamethod that a frame's last instruction calls, if it may call one.
func (f *frame) runningMetamethod() (bytecode.Origin, bool) {
	if in := f.lastInstruction(); in != nil && in.Op.Event() != "" {
		return bytecode.Origin{Kind: "metamethod", Name: in.Op.Event()}, true
	}
	return bytecode.Origin{}, false
}

// callee returns the name by which the running Go function was called, or else its name in the library.
func (t *Thread) callee() bytecode.Origin {
	origin, named := t.frame.calledAs()
	if !named {
		origin.Name = t.vm.globalName(t.frame.function)
	}
	return origin
}

// globalName finds a function among the globals and their tables, or returns "?".
func (vm *VM) globalName(function *Function) string {
	for name, v := range vm.library.globals.Keyed() {
		if v.ref == function {
			return name.String()
		}
		if table, ok := AsTable(v); ok {
			for field, v := range table.Keyed() {
				if v.ref == function {
					return name.String() + "." + field.String()
				}
			}
		}
	}
	return "?"
}

const (
	tracebackHeader = "stack traceback:"
	// tracebackLineCost is what one line of a traceback spends, in instructions.
	tracebackLineCost = 128
)

// traceback lists the calls in progress from a level on, and then those of the
// coroutines that resumed this one.
func (t *Thread) traceback(level int) string {
	trace := tracebackHeader + t.describeFrames(level)
	for outer := t.coroutine.outer; outer != nil; outer = outer.outer {
		trace += outer.thread.describeFrames(0)
	}
	t.ChargeBytes(len(trace))
	return trace
}

// describeFrames returns a line of a traceback for each call from a level on. It leaves out the middle of a
// deep stack.
func (t *Thread) describeFrames(level int) string {
	const head, tail = 10, 11
	var lines strings.Builder
	shown := 0
	for f := t.frameAt(level); f.function != nil; f = f.caller {
		t.vm.fuel--
		shown++
		if shown > head && f.depth > tail {
			if shown == head+1 {
				fmt.Fprintf(&lines, "\n\t...\t(skipping %d levels)", f.depth-tail)
			}
			continue
		}
		t.vm.fuel -= tracebackLineCost
		place := "[Go]"
		if f.isLua() {
			place = f.site().String()
		}
		fmt.Fprintf(&lines, "\n\t%s: in %s", place, t.describeFunction(f))
		if f.afterTailCall {
			lines.WriteString("\n\t(...tail calls...)")
		}
	}
	return lines.String()
}

// libraryNameCost is what searching the library for a function's name spends, in instructions.
const libraryNameCost = 100

func (t *Thread) describeFunction(f *frame) string {
	origin, named := f.calledAs()
	if named && origin.Kind == "global" {
		return fmt.Sprintf("function '%s'", origin.Name)
	}
	if !f.isLua() {
		t.vm.fuel -= libraryNameCost
		if name := t.vm.globalName(f.function); name != "?" {
			return fmt.Sprintf("function '%s'", name)
		}
	}
	switch {
	case named:
		return fmt.Sprintf("%s '%s'", origin.Kind, origin.Name)
	case !f.isLua():
		return "?"
	case f.function.code.IsMain:
		return "main chunk"
	}
	return fmt.Sprintf("function <%s>", DefinedAt(f.function.Value()))
}
