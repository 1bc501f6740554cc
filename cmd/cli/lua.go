package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap/zapcore"

	"github.com/readyroom/readyroom/internal/lua/luajson"
	"github.com/readyroom/readyroom/internal/lua/lualib"
	"github.com/readyroom/readyroom/internal/lua/syntax"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

func luaCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lua FILE [ARGS]...",
		Short: "Run one Lua file, with no host and no instruction limit",
		Args:  cobra.MinimumNArgs(1),
		RunE:  func(_ *cobra.Command, args []string) error { return runLua(args[0], args[1:]) },
	}
	command.Flags().SetInterspersed(false) // flags after FILE are the script's
	return command
}

// runLua runs a file with Lua's own library and json. A status other than 0 from the script becomes the error.
func runLua(path string, args []string) error {
	source, err := text.ReadPath(path, syntax.MaxSourceBytes)
	if err != nil {
		return err
	}
	library := rt.StandardLibrary()
	luajson.Open(library)

	output := bufferedStdout()
	script := lualib.Script{Name: path, Source: string(source), Args: args, Output: output, Library: library}
	status, err := script.Run()
	if failure, ok := errors.AsType[*rt.Error](err); ok {
		err = fmt.Errorf("%w\n%s", err, failure.Traceback)
	}
	err = errors.Join(err, output.Stop())
	if err != nil || status == 0 {
		return err
	}
	return exitStatus(status)
}

// bufferedStdout returns a writer that is fast for a script that prints much, and that still shows a slow script's
// lines promptly. Its Stop flushes the rest.
func bufferedStdout() *zapcore.BufferedWriteSyncer {
	const flushInterval = 20 * time.Millisecond
	// The wrapper hides the file's Sync, which fails on a pipe or a terminal.
	writer := struct{ io.Writer }{os.Stdout}
	return &zapcore.BufferedWriteSyncer{WS: zapcore.AddSync(writer), FlushInterval: flushInterval}
}
