package lualib

import (
	"io"
	"math"
	"time"

	rt "github.com/readyroom/readyroom/runtime"
)

// Script is a Lua program that runs on its own, with no host.
type Script struct {
	// Name is the file as errors show it, and the script's arg[0].
	Name   string
	Source string
	// Args are the script's `...`, and arg[1] onwards.
	Args []string
	// Output receives what the script passes to print and io.write.
	Output io.Writer
	// Library is what the script gets besides print, load, require and os. Run does not change it.
	Library *rt.Library
}

var scriptLimits = rt.Limits{
	Instructions: math.MaxInt,
	MemoryBytes:  2<<30 - 1,
	Coroutines:   100_000,
	CallDepth:    200_000,
	ResultBytes:  1 << 30,
}

// Run runs the script to its end, and returns the status that it passed to os.exit, or else 0.
// If it fails, the status is 1 and the error is a *syntax.Error or a *runtime.Error.
func (s Script) Run() (status int, err error) {
	chunk, err := rt.Compile(s.Name, s.Source)
	if err != nil {
		return 1, err
	}

	library := s.library()
	library.Set("os.exit", func(t *rt.Thread) int {
		status = exitStatusArg(t)
		t.Suspend() // Nothing resumes the task, so no more Lua runs.
		return 0
	})
	vm := rt.New(rt.Options{Library: library, Limits: scriptLimits})
	defer vm.Close()

	args, _ := rt.AsTable(rt.ToValue(s.Args))
	args.Set(rt.Int(0), rt.String(s.Name))
	vm.Globals.SetField("arg", args.Value())

	var task rt.Task
	vm.Prepare(&task, chunk.Function(vm.Globals), rt.Clone(args.Items()))
	if _, failure := task.Resume(); failure != nil {
		return 1, failure
	}
	return status, nil
}

// library returns a copy of s.Library with the functions that reach the clock, files and s.Output.
func (s Script) library() *rt.Library {
	library := s.Library.Clone()
	started := time.Now()
	OpenOS(library, func(*rt.Thread) (time.Time, time.Duration) { return time.Now(), time.Since(started) })
	library.OnNewVM(openPackage)
	library.Set("dofile", doFile)
	library.Set("io.write", s.ioWrite)
	library.Set("load", load)
	library.Set("loadfile", loadFile)
	library.Set("print", s.print)
	return library
}

func (s Script) print(t *rt.Thread) int {
	s.write(t, Printed(t)+"\n")
	return 0
}

func (s Script) ioWrite(t *rt.Thread) int {
	for i := range t.ArgCount() {
		s.write(t, t.StringArg(i+1))
	}
	return t.Return(rt.Bool(true))
}

func (s Script) write(t *rt.Thread, text string) {
	if _, err := io.WriteString(s.Output, text); err != nil {
		t.Raise("%s", err)
	}
}

// exitStatusArg reads the argument of os.exit: true for success, false for failure, or a number.
func exitStatusArg(t *rt.Thread) int {
	success, isBool := t.Arg(1).Bool()
	switch {
	case !isBool:
		return int(t.OptionalIntArg(1, 0))
	case success:
		return 0
	}
	return 1
}
