package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/readyroom/readyroom/cmd/internal/luatest"
	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/host/watch"
)

// testRun is the flags of the test command.
type testRun struct {
	program                   *server.Program
	dir, pattern, junit, lcov string
	overrides                 *[]string
	coverage, watch           bool
}

func testCommand(program *server.Program) *cobra.Command {
	command := &cobra.Command{Use: "test [DIR]", Short: "Run the tests/*_test.lua of a server or one resource", Args: cobra.MaximumNArgs(1)}
	run := testRun{program: program, overrides: addSetFlag(command)}
	command.Flags().StringVar(&run.pattern, "run", "", "run only the cases whose names match a regular `expression`")
	command.Flags().BoolVar(&run.watch, "watch", false, "run again whenever a Lua file is saved")
	command.Flags().StringVar(&run.junit, "junit", "", "write a JUnit report to a `file`")
	command.Flags().BoolVar(&run.coverage, "coverage", false, "list the lines that did not run, and write an lcov file")
	command.Flags().StringVar(&run.lcov, "lcov", "", "the `file` for --coverage (default DIR/lcov.info)")
	command.RunE = func(command *cobra.Command, args []string) error {
		run.dir = dirOf(args)
		if run.watch {
			return run.repeatedly(untilSignal(command.Context()))
		}
		return run.once(command.Context())
	}
	return command
}

func (r testRun) once(ctx context.Context) error {
	start := time.Now()
	folder, only, err := r.program.FindFolder(r.dir, *r.overrides...)
	if err != nil {
		return err
	}
	plan, err := rig.NewPlan(folder)
	if err != nil {
		return err
	}
	var cases atomic.Int64
	show, erase := progress("case")
	options := luatest.Options{Resource: only, Progress: func() { show(int(cases.Add(1))) }}
	options.Pattern, err = regexp.Compile("(?i)" + r.pattern)
	if err != nil {
		return fmt.Errorf("--run: %w", err)
	}
	if r.coverage || r.lcov != "" {
		options.Coverage = &luatest.Coverage{}
	}
	suites, err := luatest.Run(ctx, plan, options)
	erase()
	if err != nil {
		return err
	}
	passed, failed := luatest.Report(os.Stdout, suites)
	if options.Coverage != nil {
		err = os.WriteFile(cmp.Or(r.lcov, folder.Path("lcov.info")), options.Coverage.Report(os.Stdout, plan, only), 0o644)
	}
	if r.junit != "" {
		err = errors.Join(err, os.WriteFile(r.junit, luatest.JUnit(suites), 0o644))
	}
	switch {
	case len(suites) == 0:
		fmt.Printf("no tests: no resource in %s has a tests/NAME_test.lua\n", folder.Root())
	case passed+failed == 0 && r.pattern != "":
		return fmt.Errorf("no case matches --run %s", r.pattern)
	default:
		fmt.Printf("%d passed, %d failed in %s\n", passed, failed, time.Since(start).Round(time.Millisecond))
	}
	if err == nil && failed > 0 {
		return statusFailed
	}
	return err
}

func (r testRun) repeatedly(ctx context.Context) error {
	folder, _, err := r.program.FindFolder(r.dir, *r.overrides...)
	if err != nil {
		return err
	}
	saved := make(chan struct{}, 1)
	for _, root := range []string{folder.Root(), folder.Path("tests")} {
		watcher, err := watch.New(root, folder.Quiet(), func(err error) { fmt.Fprintln(os.Stderr, "saves may be missed:", err) })
		if err != nil {
			return err
		}
		go watcher.Run(ctx, func([]string) {
			select {
			case saved <- struct{}{}:
			default:
			}
		})
	}
	for ctx.Err() == nil {
		if err := r.once(ctx); err != nil && !errors.Is(err, statusFailed) && ctx.Err() == nil {
			fmt.Fprintln(os.Stderr, "readyroom:", err)
		}
		fmt.Print("watching for saves; Ctrl-C ends it\n\n")
		select {
		case <-saved:
		case <-ctx.Done():
		}
	}
	return nil
}
