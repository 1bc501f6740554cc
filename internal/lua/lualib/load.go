package lualib

import (
	"fmt"
	"strings"

	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

func load(t *rt.Thread) int {
	source, isText := rt.AsString(t.Arg(1))
	name := source
	if !isText {
		var failure rt.Value
		source, failure = readPieces(t, t.FunctionArg(1))
		if !rt.IsNil(failure) {
			return t.Return(rt.Nil, failure)
		}
		name = "=(load)"
	}
	if err := checkMode(t, 3); err != nil {
		return returnOutcome(t, rt.Nil, err)
	}
	fn, err := rt.Load(t.OptionalStringArg(2, name), source, environmentArg(t, 4))
	return returnOutcome(t, fn, err)
}

func loadFile(t *rt.Thread) int {
	if err := checkMode(t, 2); err != nil {
		return returnOutcome(t, rt.Nil, err)
	}
	fn, err := loadPath(t.StringArg(1), environmentArg(t, 3))
	return returnOutcome(t, fn, err)
}

func doFile(t *rt.Thread) int {
	fn, err := loadPath(t.StringArg(1), t.VM().Globals.Value())
	if err != nil {
		t.Throw(rt.String(err.Error()))
	}
	t.Push(fn)
	return t.Call(0, rt.AllResults)
}

func loadPath(path string, env rt.Value) (rt.Value, error) {
	source, err := text.ReadPath(path, syntax.MaxSourceBytes)
	if err != nil {
		return rt.Nil, err
	}
	return rt.Load("@"+path, string(source), env)
}

// returnOutcome returns v, or else nil and the error's message.
func returnOutcome(t *rt.Thread, v rt.Value, err error) int {
	if err != nil {
		return t.Return(rt.Nil, rt.String(err.Error()))
	}
	return t.Return(v)
}

// checkMode refuses a mode, in argument i, that does not allow text.
func checkMode(t *rt.Thread, i int) error {
	if mode := t.OptionalStringArg(i, "t"); !strings.Contains(mode, "t") {
		return fmt.Errorf("attempt to load a text chunk (mode is '%s')", mode)
	}
	return nil
}

// environmentArg returns argument i, even if it is nil, or the globals if there is none.
func environmentArg(t *rt.Thread, i int) rt.Value {
	if i <= t.ArgCount() {
		return t.Arg(i)
	}
	return t.VM().Globals.Value()
}

// readPieces calls the reader function of `load` until it returns nothing more, and joins the pieces. failure
// is Nil unless the reader fails.
func readPieces(t *rt.Thread, reader rt.Value) (source string, failure rt.Value) {
	var pieces strings.Builder
	for pieces.Len() <= syntax.MaxSourceBytes {
		t.Push(reader)
		results, err := t.PCall(0, rt.Nil)
		if err != nil {
			return "", err.Value
		}
		v := rt.Nil
		for range results {
			v = t.Pop()
		}
		piece, ok := rt.AsString(v)
		if !ok && !rt.IsNil(v) {
			return "", rt.String("reader function must return a string")
		}
		if piece == "" {
			break
		}
		pieces.WriteString(piece)
	}
	return pieces.String(), rt.Nil
}
