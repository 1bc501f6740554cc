package lualib

import rt "github.com/readyroom/readyroom/runtime"

// CompileLine compiles what a person has typed: as an expression if it is one, and otherwise as statements.
func CompileLine(name, source string) (*rt.Chunk, error) {
	if chunk, err := rt.Compile(name, "return "+source); err == nil {
		return chunk, nil
	}
	return rt.Compile(name, source)
}

// LineHooks returns hooks that pass each line that runs to onLine. It returns nil if onLine is nil.
func LineHooks(onLine func(rt.Site)) *rt.Hooks {
	if onLine == nil {
		return nil
	}
	return &rt.Hooks{Line: func(t *rt.Thread) { onLine(t.Site()) }}
}
