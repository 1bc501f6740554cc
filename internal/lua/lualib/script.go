package lualib

import (
	"io"
	"math"
	"time"

	rt "github.com/readyroom/readyroom/runtime"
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
	OpenOS(library, func(*rt.Thread) (time.Time, time.Duration) { return time.Now(), time.Since(started) })
	library.OnNewVM(openPackage)
	define(library, "", functions{
		"dofile":   doFile,
		"load":     load,
		"os.exit":  exit,
		"loadfile": loadFile,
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
