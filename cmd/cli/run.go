package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // Windows and bare containers have no time zones for the setting schedule.

	"github.com/spf13/cobra"

	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/cmd/internal/systemd"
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
		openFolder := func() (server.Folder, error) { return program.OpenFolder(dirOf(args), *overrides...) }
		signal.Ignore(syscall.SIGPIPE) // Players stay on even if whatever read the log has gone.
		if err := runUntilQuit(command.Context(), openFolder); err != nil {
			printWithoutHanging("readyroom: " + err.Error())
			return statusFailed
		}
		return nil
	}
	return command
}

// runUntilQuit runs a server, and starts it again with fresh settings each time that it stops for a restart.
func runUntilQuit(ctx context.Context, openFolder func() (server.Folder, error)) error {
	// The notifier outlives a signal, since it reports on the stop that follows.
	notifying, stopNotifying := context.WithCancel(context.WithoutCancel(ctx))
	defer stopNotifying()
	notifier := systemd.Open(notifying, func(err error) {
		printWithoutHanging("readyroom: cannot notify the service manager: " + err.Error())
	})

	ctx = untilSignal(ctx)
	for {
		folder, err := openFolder()
		if err != nil {
			return err
		}
		err = server.Run(ctx, folder, server.WithInput, notifier)
		if !errors.Is(err, server.ErrRestart) {
			return err
		}

		printWithoutHanging(err.Error()) // It also holds any error of the shutdown.
		if ctx.Err() != nil {
			return nil // A signal came while the server was closing.
		}
		replaceProcess()
	}
}

// printWithoutHanging writes a line to stderr, and gives up if nothing reads it.
func printWithoutHanging(line string) {
	stderr := logs.NewQueue(os.Stderr, func(int) {})
	fmt.Fprintln(stderr, line)
	stderr.Flush()
}
