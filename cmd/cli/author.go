package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/readyroom/readyroom/cmd/internal/check"
	"github.com/readyroom/readyroom/cmd/internal/explore"
	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/cmd/internal/starter"
	"github.com/readyroom/readyroom/internal/text"
)

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// progress gives a function that shows a count on a terminal once a run has
// proved long, and one that clears it. The first is safe from any goroutine.
func progress(what string) (show func(count int), erase func()) {
	var mutex sync.Mutex
	next, isTerminal := time.Now().Add(300*time.Millisecond), term.IsTerminal(int(os.Stderr.Fd()))
	write := func(text string) {
		if isTerminal {
			fmt.Fprint(os.Stderr, "\r\x1b[K", text)
		}
	}
	return func(count int) {
		mutex.Lock()
		defer mutex.Unlock()
		if time.Now().After(next) {
			next = time.Now().Add(100 * time.Millisecond)
			write(plural(count, what) + " so far")
		}
	}, func() { write("") }
}

func newCommand(program *server.Program) *cobra.Command {
	return &cobra.Command{
		Use: "new DIR", Short: "Write a starter server, with a test and editor set-up", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			err := starter.Write(args[0], program.API(), func(path string, written bool) {
				fmt.Println(map[bool]string{true: "wrote", false: "kept "}[written], path)
			})
			if err == nil {
				fmt.Println("\nIn that folder, try: readyroom test, readyroom explore, readyroom check and readyroom run")
			}
			return err
		},
	}
}

func checkCommand(program *server.Program) *cobra.Command {
	command := &cobra.Command{Use: "check [DIR]", Short: "Find faults in a server or one resource, without running any script", Args: cobra.MaximumNArgs(1)}
	asJSON := command.Flags().Bool("json", false, "print the findings as a JSON list")
	overrides := addSetFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		folder, only, err := program.FindFolder(dirOf(args), *overrides...)
		if folder.Dir == "" {
			return err
		}
		findings, resources := check.Folder(folder, err, only)
		if *asJSON {
			data, _ := json.Marshal(findings, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
			fmt.Println(string(data))
		} else {
			for _, finding := range findings {
				fmt.Println(finding)
			}
			fmt.Fprintf(os.Stderr, "%s in %s\n", plural(len(findings), "finding"), plural(resources, "resource"))
		}
		if len(findings) > 0 {
			return statusFailed
		}
		return nil
	}
	return command
}

func exploreCommand(program *server.Program) *cobra.Command {
	command := &cobra.Command{Use: "explore [DIR]", Short: "Look for join races by playing thousands of schedules", Args: cobra.MaximumNArgs(1)}
	var options explore.Options
	command.Flags().Uint64Var(&options.Seed, "seed", 1, "the `number` of the first schedule")
	command.Flags().IntVar(&options.Schedules, "schedules", 0, "how many to play (default: up to 5000, in a few seconds)")
	replay := command.Flags().Uint64("replay", 0, "play only the schedule of a `seed`")
	save := command.Flags().Bool("save", false, "write each finding as a failing test in DIR/tests")
	overrides := addSetFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		folder, _, err := program.FindFolder(dirOf(args), *overrides...)
		if err != nil {
			return err
		}
		plan, err := rig.NewPlan(folder)
		if err != nil {
			return err
		}
		if command.Flags().Changed("replay") {
			options.Seed, options.Schedules = *replay, 1
		}
		show, erase := progress("schedule")
		options.Progress = show
		result, err := explore.Run(untilSignal(command.Context()), plan, options)
		erase()
		return cmp.Or(printExploration(folder, result, *save), err)
	}
	return command
}

func printExploration(folder server.Folder, result explore.Result, save bool) error {
	for _, finding := range result.Findings {
		fmt.Print(finding)
		for number, saved := 1, !save; !saved; number++ {
			path := filepath.Join(folder.Dir, "tests", fmt.Sprintf("found_%d_test.lua", number))
			written, err := starter.Create(path, []byte(finding.Test))
			if err != nil {
				return err
			}
			if there, _ := os.ReadFile(path); written || string(there) == finding.Test {
				saved = true
				fmt.Println("  Saved as", path)
			}
		}
		fmt.Println()
	}
	for _, note := range result.Notes {
		fmt.Println("note:", text.Escape(note))
	}
	summary := fmt.Sprintf("%s in %s", plural(len(result.Findings), "finding"), plural(result.Schedules, "schedule"))
	if len(result.Unreached) > 0 {
		fmt.Println("No schedule reached these, so they are untested; tests/explore.lua can describe the way there:")
		for _, place := range result.Unreached {
			fmt.Println(" ", text.Escape(place))
		}
		summary += fmt.Sprintf(", with %s not reached", plural(len(result.Unreached), "place"))
	}
	if result.Schedules > 0 {
		fmt.Println(summary)
	}
	if len(result.Findings) > 0 {
		return statusFailed
	}
	return nil
}
