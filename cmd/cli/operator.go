package cli

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/internal/text"
)

func fail(status exitStatus, format string, args ...any) error {
	fmt.Fprintln(os.Stderr, "readyroom:", text.Escape(strings.TrimSpace(fmt.Sprintf(format, args...))))
	return status
}

// asker sends a request to a running server, and gives the body of a 200.
type asker func(timeout time.Duration, route string, body []byte) ([]byte, error)

func addServerFlags(program *server.Program, command *cobra.Command) asker {
	address := command.Flags().String("addr", "", "the server's `HOST:PORT` (default: that of the folder's server)")
	dir := command.Flags().String("dir", ".", "the server's `folder`")
	return func(timeout time.Duration, route string, body []byte) ([]byte, error) {
		folder, err := program.OpenFolder(*dir)
		if err != nil && *address == "" && !server.IsRunning(*dir) {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(command.Context(), timeout)
		defer cancel()
		switch status, answer, err := folder.Ask(ctx, *address, route, body); {
		case err != nil:
			return nil, fail(statusNoAnswer, "%s", err)
		case status == http.StatusUnauthorized, status == http.StatusTooManyRequests:
			return nil, fail(statusRefused, "the server refused the token; set READYROOM_TOKEN, or run this in the server's folder")
		case status != http.StatusOK:
			return nil, fail(statusFailed, "%.200s", answer)
		default:
			return answer, nil
		}
	}
}

// joinWords gives one argument as the whole line, and several as its words.
func joinWords(args []string) string {
	for n, arg := range args {
		if len(args) > 1 && (arg == "" || strings.ContainsAny(arg, " \t")) && !strings.Contains(arg, `"`) {
			args[n] = `"` + arg + `"`
		}
	}
	return strings.Join(args, " ")
}

func execCommand(program *server.Program) *cobra.Command {
	command := &cobra.Command{
		Use: "exec LINE...", Short: "Send a console line to a running server", Args: cobra.MinimumNArgs(1),
		Long: "Send a console line to a running server.\n\nThe status is 1 if the command failed, 2 if no server answered, and 3 if it refused the token.",
	}
	command.Flags().SetInterspersed(false)
	ask := addServerFlags(program, command)
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		request := console.RemoteRequest{Line: joinWords(args)}
		request.Files, err = console.ReadFiles(".", request.Line)
		if err != nil {
			return err
		}
		body, _ := json.Marshal(request, jsontext.AllowInvalidUTF8(true))
		answer, err := ask(15*time.Minute, "/exec", body)
		var reply console.RemoteReply
		if err != nil {
			return err
		} else if json.Unmarshal(answer, &reply) != nil {
			return fail(statusNoAnswer, "that is not a Readyroom server")
		}
		for _, line := range reply.Lines {
			fmt.Println(text.Escape(line))
		}
		if reply.Error != "" {
			fmt.Fprintln(os.Stderr, text.Escape(reply.Error))
			return statusFailed
		}
		return nil
	}
	return command
}

func healthCommand(program *server.Program) *cobra.Command {
	command := &cobra.Command{
		Use: "health", Short: "Probe a running server", Args: cobra.NoArgs,
		Long: "Probe a running server.\n\nThe status is 1 if its loop is stuck, and 2 if no server answered.",
	}
	ask := addServerFlags(program, command)
	command.RunE = func(*cobra.Command, []string) error {
		_, err := ask(5*time.Second, "/healthz", nil)
		if err == nil {
			fmt.Println("ok")
		}
		return err
	}
	return command
}

func restoreCommand(program *server.Program) *cobra.Command {
	return &cobra.Command{
		Use: "restore FILE [DIR]", Short: "Put a backup into the folder of a server that is not running", Args: cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			folder, err := program.OpenFolder(dirOf(args[1:]))
			if err != nil {
				return err
			}
			replaced, err := folder.Restore(args[0])
			for _, dir := range replaced {
				fmt.Println("the files that were in the way are in", dir)
			}
			if err == nil {
				fmt.Println("restored", args[0])
			}
			return err
		},
	}
}
