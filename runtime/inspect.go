package runtime

import (
	"slices"

	"github.com/readyroom/readyroom/internal/lua/bytecode"
)

// debugInfo is what debug.getinfo reports about a function, and about one call of it.
type debugInfo struct {
	function Value
	// source is "@" and a file's name, or the name that was given to Load. file is how errors show it.
	source, file string
	// what is "Lua", "main", or "C" for a Go function.
	what string
	// firstLine and lastLine are 0 for a main chunk, and -1 for a Go function.
	firstLine, lastLine int
	parameters          int
	variadic            bool

	// line is the line that the call is at, or -1.
	line int
	// name is what the caller called the function, and nameKind "global", "method" or the like. Both may be empty.
	name, nameKind string
	isTailCall     bool
}

// functionInfo describes fn, which must be a function.
func functionInfo(fn Value) debugInfo {
	info := debugInfo{function: fn, line: -1}
	function, _ := fn.Function()
	code := function.code
	if code == nil {
		info.source = "=[C]"
		info.file = "[C]"
		info.what = "C"
		info.firstLine, info.lastLine = -1, -1
		info.variadic = true
		return info
	}
	info.source = code.Source
	info.file = code.File
	info.what = "main"
	info.parameters = code.Parameters
	info.variadic = code.Variadic
	if !code.IsMain {
		info.what = "Lua"
		info.firstLine, info.lastLine = code.FirstLine, code.LastLine
	}
	return info
}

// callInfo describes the call at a level of the coroutine's stack, where 0 is the innermost.
func (co *coroutine) callInfo(level int) (info debugInfo, exists bool) {
	if co.thread == nil || level < 0 {
		return debugInfo{}, false
	}
	f := co.thread.frameAt(level)
	if f.function == nil {
		return debugInfo{}, false
	}
	info = functionInfo(f.function.Value())
	if f.isLua() {
		info.line = f.site().Line
	}
	origin, _ := f.calledAs()
	info.name = origin.Name
	info.nameKind = origin.Kind
	info.isTailCall = f.afterTailCall
	return info, true
}

// upvalueCount counts a function's upvalues as Lua 5.4 does, where _ENV is an upvalue too.
func (t *Thread) upvalueCount(fn Value) int {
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

// usesGlobals reports whether a function, or a function inside it, reads or writes a global.
func (t *Thread) usesGlobals(c *code) bool {
	t.Charge(1 + len(c.Code)/4)
	for at := range c.Code {
		if op := c.Code[at].Op; op == bytecode.GetGlobal || op == bytecode.SetGlobal {
			return true
		}
	}
	return slices.ContainsFunc(c.inner, t.usesGlobals)
}

// codeLines returns the line of each instruction of a Lua function. The caller must not change them.
func codeLines(fn Value) []int32 {
	if function, ok := fn.Function(); ok && function.code != nil {
		return function.code.Lines
	}
	return nil
}
