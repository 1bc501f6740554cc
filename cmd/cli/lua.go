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

func runLua(path string, args []string) error {
	source, err := text.ReadPath(path, syntax.MaxSourceBytes)
	if err != nil {
		return err
	}
	library := rt.StandardLibrary()
	luajson.Open(library)
	output := &zapcore.BufferedWriteSyncer{WS: zapcore.AddSync(struct{ io.Writer }{os.Stdout}), FlushInterval: 20 * time.Millisecond}
	status, err := lualib.Script{Name: path, Source: string(source), Args: args, Output: output, Library: library}.Run()
	if failure, ok := errors.AsType[*rt.Error](err); ok {
		err = fmt.Errorf("%w\n%s", err, failure.Traceback)
	}
	err = errors.Join(err, output.Stop())
	if err != nil || status == 0 {
		return err
	}
	return exitStatus(status)
}
