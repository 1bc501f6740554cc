package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/readyroom/readyroom/cmd/internal/server"
)

func restoreCommand(program *server.Program) *cobra.Command {
	return &cobra.Command{
		Use:   "restore FILE [DIR]",
		Short: "Put a backup into the folder of a server that is not running",
		Args:  cobra.RangeArgs(1, 2),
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
