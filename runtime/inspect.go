package runtime

import (
	"slices"

	"github.com/readyroom/readyroom/internal/lua/bytecode"
)

// Info is what debug.getinfo tells of a function, and of one call of it.
type Info struct {
	Function Value
	// Source is "@" and a file's name, or the name that was given to Load. File is how errors show it.
	Source, File string
	// What is "Lua", "main", or "C" for a Go function.
	What string
	// FirstLine and LastLine are 0 for a main chunk, and -1 for a Go function.
	FirstLine, LastLine int
	Parameters          int
	Variadic            bool

	// Line is the one that the call is at, or -1.
	Line int
	// Name is what the caller called the function, and NameKind "global", "method" or the like. Both may be empty.
	Name, NameKind string
	IsTailCall     bool
}

// FunctionInfo describes fn, which must be a function.
func FunctionInfo(fn Value) Info {
	info := Info{Function: fn, Line: -1}
	function, _ := fn.Function()
	code := function.code
	if code == nil {
		info.Source, info.File, info.What = "=[C]", "[C]", "C"
		info.FirstLine, info.LastLine = -1, -1
		info.Variadic = true
		return info
	}
	info.Source, info.File, info.What = code.Source, code.File, "main"
	info.Parameters, info.Variadic = code.Parameters, code.Variadic
	if !code.IsMain {
		info.What = "Lua"
		info.FirstLine, info.LastLine = code.FirstLine, code.LastLine
	}
	return info
}

// CallInfo describes the call at a level of the coroutine's stack, where 0 is the innermost.
func (co *Coroutine) CallInfo(level int) (info Info, exists bool) {
	if co.thread == nil || level < 0 {
		return Info{}, false
	}
	f := co.thread.frameAt(level)
	if f.function == nil {
		return Info{}, false
	}
	info = FunctionInfo(f.function.Value())
	if f.isLua() {
		info.Line = f.site().Line
	}
	origin, _ := f.calledAs()
	info.Name, info.NameKind = origin.Name, origin.Kind
	info.IsTailCall = f.afterTailCall
	return info, true
}

// UpvalueCount counts a function's upvalues as Lua 5.4 does, for which the globals are one.
func (t *Thread) UpvalueCount(fn Value) int {
	function, _ := fn.Function()
	switch code := function.code; {
	case code == nil:
		return len(function.upvalues)
	case code.IsMain:
		return 1
	case t.usesGlobals(code):
		return len(function.upvalues) + 1
	}
	return len(function.upvalues)
}

func (t *Thread) usesGlobals(c *code) bool {
	t.Charge(1 + len(c.Code)/4)
	for at := range c.Code {
		if op := c.Code[at].Op; op == bytecode.GetGlobal || op == bytecode.SetGlobal {
			return true
		}
	}
	return slices.ContainsFunc(c.inner, t.usesGlobals)
}

// CodeLines gives the line of each instruction of a Lua function. The caller must not change them.
func CodeLines(fn Value) []int32 {
	if function, ok := fn.Function(); ok && function.code != nil {
		return function.code.Lines
	}
	return nil
}
