package runtime

import lua "github.com/yuin/gopher-lua"

// Observe has observe called before each call of the Go function at a path, for tools that record
// what scripts do. Scripts see no difference. A path that holds anything else is left as it is.
func (l *Library) Observe(path string, observe func(*Thread)) {
	original, isFunction := l.Get(path).(*Function)
	if !isFunction || !original.IsG {
		return
	}
	observed := *original
	observed.GFunction = func(state *lua.LState) int {
		observe((*Thread)(state.Context().(*hook)))
		return original.GFunction(state)
	}
	l.Set(path, &observed)
}
