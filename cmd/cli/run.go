package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/internal/logs"
)

// untilSignal returns a context that ends at the first SIGINT, SIGTERM or SIGHUP. A later SIGINT or SIGTERM
// kills the process. A later SIGHUP does not, since a terminal that closes may send two.
func untilSignal(parent context.Context) context.Context {
	if !signal.Ignored(syscall.SIGHUP) { // Under nohup it is ignored, and stays so.
		hungUp, cancel := context.WithCancel(parent)
		hangups := make(chan os.Signal, 1)
		signal.Notify(hangups, syscall.SIGHUP)
		go func() {
			<-hangups
			cancel()
		}()
		parent = hungUp
	}
	ctx, stop := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}

func addSetFlag(command *cobra.Command) *[]string {
	const help = "override a setting of server.jsonc, as `a.b=value`; may be repeated"
	return command.PersistentFlags().StringArray("set", nil, help)
}

func runCommand(program *server.Program) *cobra.Command {
	command := &cobra.Command{Use: "run [DIR]", Short: "Run the server in a folder", Args: cobra.MaximumNArgs(1)}
	listen := command.Flags().String("listen", "", "the `address` to serve on (default 127.0.0.1:7777)")
	overrides := addSetFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if *listen != "" {
			*overrides = append(*overrides, "network.listen="+*listen)
		}
		folder, err := program.OpenFolder(dirOf(args), *overrides...)
		if err != nil {
			return err
		}
		signal.Ignore(syscall.SIGPIPE) // Players stay on even if whatever read the log has gone.
		err = server.Run(untilSignal(command.Context()), folder, server.WithInput)
		if errors.Is(err, server.ErrRestart) {
			err = runAgain(err)
		}
		if err != nil {
			printWithoutHanging("readyroom: " + err.Error())
			return statusFailed
		}
		return nil
	}
	return command
}

// printWithoutHanging writes a line to stderr, and gives up if nothing reads it.
func printWithoutHanging(line string) {
	stderr := logs.NewQueue(os.Stderr, func(int) {})
	fmt.Fprintln(stderr, line)
	stderr.Flush()
}

// runAgain replaces the process with a new run of the same command, which keeps its id and its terminal.
// Where the system cannot do that, the process fails instead, so that a service manager starts it again.
func runAgain(stopped error) error {
	printWithoutHanging(stopped.Error()) // It also holds any error of the shutdown.
	program, err := os.Executable()
	if err == nil {
		err = syscall.Exec(program, os.Args, os.Environ())
	}
	return fmt.Errorf("cannot start the server again: %w", err)
}
