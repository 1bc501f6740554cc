// Command readyroom runs Lua resources for game servers, behind a join gate.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func main() {
	paceCollector()
	os.Exit(execute())
}

// exitStatus is an error that has been reported already.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func execute() int {
	root := &cobra.Command{
		Use:           "readyroom",
		Short:         "Readyroom runs Lua resources for game servers, behind a join gate.",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	root.AddCommand(newCommand(), checkCommand(), testCommand(), exploreCommand(), execCommand(), healthCommand(), restoreCommand(), fleetCommand())
	root.AddCommand(stubCommand(), runCommand(), luaCommand(), ticketCommand(), &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { fmt.Println("readyroom", version()) },
	})
	err := root.Execute()
	if status, reported := errors.AsType[exitStatus](err); reported {
		return int(status)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "readyroom:", err)
		return 1
	}
	return 0
}

func version() string {
	release := "(devel)"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		release = build.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", release, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// dirOf gives a command's optional DIR argument.
func dirOf(args []string) string {
	if len(args) > 0 {
		return args[0]
	}
	return "."
}
