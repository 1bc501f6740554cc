package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/readyroom/readyroom/cmd/internal/explore"
	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/cmd/internal/starter"
	"github.com/readyroom/readyroom/internal/text"
)

func exploreCommand(program *server.Program) *cobra.Command {
	command := &cobra.Command{
		Use:   "explore [DIR]",
		Short: "Look for join races by playing thousands of schedules",
		Args:  cobra.MaximumNArgs(1),
	}
	var options explore.Options
	flags := command.Flags()
	flags.Uint64Var(&options.Seed, "seed", 1, "the `number` of the first schedule")
	flags.IntVar(&options.Schedules, "schedules", 0, "how many to play (default: up to 5000, in a few seconds)")
	replay := flags.Uint64("replay", 0, "play only the schedule of a `seed`")
	save := flags.Bool("save", false, "write each finding as a failing test in DIR/tests")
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
		if flags.Changed("replay") {
			options.Seed = *replay
			options.Schedules = 1
		}

		meter := newProgressMeter("schedule")
		options.Progress = meter.show
		result, err := explore.Run(untilSignal(command.Context()), plan, options)
		meter.erase()

		// A run that was interrupted still prints what it has found.
		return cmp.Or(printExploration(folder, result, *save), err)
	}
	return command
}

// printExploration prints a result, and with save also writes each finding as a test.
// It returns statusFailed if there are findings.
func printExploration(folder server.Folder, result explore.Result, save bool) error {
	for _, finding := range result.Findings {
		fmt.Print(finding)
		if save {
			path, err := saveTest(folder, finding.Test)
			if err != nil {
				return err
			}
			fmt.Println("  Saved as", path)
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

// saveTest writes a test as the first tests/found_N_test.lua that is free, and returns its path.
// If it comes to a file with the same text first, it returns that file's path instead.
func saveTest(folder server.Folder, test string) (string, error) {
	for number := 1; ; number++ {
		path := filepath.Join(folder.Dir, "tests", fmt.Sprintf("found_%d_test.lua", number))
		written, err := starter.Create(path, []byte(test))
		if written || err != nil {
			return path, err
		}
		if existing, err := os.ReadFile(path); err == nil && string(existing) == test {
			return path, nil
		}
	}
}
