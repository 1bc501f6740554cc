package lualib

import (
	"io"
	"math"
	"strings"
	"time"

	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/text"
)

// Script is a Lua program that runs on its own, with no host.
type Script struct {
	Name, Source string
	Args         []string
	Output       io.Writer
	// Library is what the script gets besides print, load and the like.
	Library *rt.Library
}

var scriptLimits = rt.Limits{
	Instructions: math.MaxInt, MemoryBytes: 2<<30 - 1, Coroutines: 100000, CallDepth: 200000, ResultBytes: 1 << 30,
}

// Run gives the status that the script passed to os.exit, or its error: a
// *syntax.Error or a *runtime.Error.
func (s Script) Run() (status int, err error) {
	chunk, err := rt.Compile(s.Name, s.Source)
	if err != nil {
		return 1, err
	}
	vm := rt.New(rt.Options{Library: s.library(), Limits: scriptLimits})
	defer vm.Close()
	args, _ := rt.AsTable(rt.ToValue(s.Args))
	args.Set(rt.Int(0), rt.String(s.Name))
	vm.Globals.SetField("arg", args.Value())

	var task rt.Task
	vm.Prepare(&task, chunk.Function(vm.Globals), rt.Clone(args.Items()))
	switch _, failure := task.Resume(); {
	case failure == nil:
		return 0, nil
	case failure.Stop == rt.Exited:
		code, _ := failure.Value.Int()
		return int(code), nil
	default:
		return 1, failure
	}
}

func (s Script) library() *rt.Library {
	library, started := s.Library.Clone(), time.Now()
	write := func(t *rt.Thread, text string) {
		if _, err := io.WriteString(s.Output, text); err != nil {
			t.Raise("%s", err)
		}
	}
	define(library, "", functions{
		"dofile":   doFile,
		"load":     load,
		"os.clock": func(t *rt.Thread) int { return t.Return(rt.Float(time.Since(started).Seconds())) },
		"os.exit":  exit,
		"os.time":  unixTime,
		"print": func(t *rt.Thread) int {
			write(t, Printed(t)+"\n")
			return 0
		},
		"io.write": func(t *rt.Thread) int {
			for i := range t.ArgCount() {
				write(t, t.StringArg(i+1))
			}
			return t.Return(rt.Bool(true))
		},
	})
	return library
}

func doFile(t *rt.Thread) int {
	path := t.StringArg(1)
	source, err := text.ReadPath(path, rt.MaxSourceBytes)
	if err != nil {
		t.Raise("%s", err)
	}
	chunk, err := rt.Compile(path, string(source))
	if err != nil {
		t.Throw(rt.String(err.Error()))
	}
	t.Push(chunk.Function(t.VM().Globals))
	return t.Call(0, rt.AllResults)
}

func load(t *rt.Thread) int {
	source, isText := rt.AsString(t.Arg(1))
	name := source
	if !isText {
		var failure rt.Value
		if source, failure = readPieces(t, t.FunctionArg(1)); !rt.IsNil(failure) {
			return t.Return(rt.Nil, failure)
		}
		name = "=(load)"
	}
	if mode := t.OptionalStringArg(3, "t"); !strings.Contains(mode, "t") {
		return t.Return(rt.Nil, rt.String("attempt to load a text chunk (mode is '"+mode+"')"))
	}
	env := t.VM().Globals
	if t.ArgCount() >= 4 {
		env = t.TableArg(4)
	}
	chunk, err := rt.Compile(chunkName(t.OptionalStringArg(2, name)), source)
	if err != nil {
		return t.Return(rt.Nil, rt.String(err.Error()))
	}
	return t.Return(chunk.Function(env))
}

func readPieces(t *rt.Thread, reader rt.Value) (source string, failure rt.Value) {
	var pieces strings.Builder
	for pieces.Len() <= rt.MaxSourceBytes {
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

// chunkName gives the name under which load's errors show a chunk.
func chunkName(given string) string {
	const longest = 45
	if strings.HasPrefix(given, "=") || strings.HasPrefix(given, "@") {
		return given[1:]
	}
	if line, _, more := strings.Cut(given, "\n"); more || len(line) >= longest {
		given = line[:min(len(line), longest)] + "..."
	}
	return `[string "` + given + `"]`
}

func exit(t *rt.Thread) int {
	switch success, isBool := t.Arg(1).Bool(); {
	case success:
		t.Exit(rt.Int(0))
	case isBool:
		t.Exit(rt.Int(1))
	}
	t.Exit(rt.Int(t.OptionalIntArg(1, 0)))
	return 0
}

func unixTime(t *rt.Thread) int {
	if rt.IsNil(t.Arg(1)) {
		return t.Return(rt.Int(time.Now().Unix()))
	}
	date := struct {
		Year, Month, Day int `lua:",required"`
		Hour, Min, Sec   int
	}{Hour: 12}
	if err := rt.FromValue(t.Arg(1), &date); err != nil {
		t.ArgError(1, "%s", err)
	}
	return t.Return(rt.Int(time.Date(date.Year, time.Month(date.Month), date.Day, date.Hour, date.Min, date.Sec, 0, time.Local).Unix()))
}
