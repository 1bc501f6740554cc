package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/readyroom/readyroom/cmd/internal/secrets"
	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/host/ticket"
	"github.com/readyroom/readyroom/internal/engine"
)

func ticketCommand(program *server.Program) *cobra.Command {
	command := &cobra.Command{
		Use:   "ticket IDENTIFIER [NAME]",
		Short: "Print a player's ticket, signed with a server's key",
		Args:  cobra.RangeArgs(1, 2),
	}
	dir := command.Flags().String("dir", ".", "the server's `folder`")
	life := command.Flags().Duration("ttl", 24*time.Hour, "how long the ticket lasts")
	command.RunE = func(command *cobra.Command, args []string) error {
		identifier, name := args[0], ""
		if len(args) > 1 {
			name = args[1]
		}
		if err := engine.CheckIdentifier(identifier); err != nil {
			return err
		}
		if *life <= 0 {
			return errors.New("--ttl must be positive")
		}
		key, err := signingKey(command.Context(), program, *dir)
		if err != nil {
			return err
		}
		signed, err := ticket.Key(key).Sign(identifier, name, time.Now().Add(*life))
		if err == nil {
			fmt.Println(signed)
		}
		return err
	}
	return command
}

// signingKey returns the key that the folder's server signs with, which in a fleet is the fleet's.
func signingKey(ctx context.Context, program *server.Program, dir string) (string, error) {
	folder, err := program.OpenFolder(dir)
	if err != nil {
		return "", err
	}
	inFleet := folder.Fleet().URL != "" && secrets.TicketKey.FromEnvironment() == ""
	if inFleet {
		// The folder's copy may be an older key of the fleet. Hosts accept that too, so it serves while NATS is away.
		hasCopy := secrets.FleetTicketKey.Find(dir) != ""
		key, err := fleetSigningKey(ctx, folder, hasCopy)
		if err == nil || !hasCopy {
			return key, err
		}
	}
	keys, err := secrets.TicketKeys(dir)
	if err != nil {
		return "", err
	}
	return keys[len(keys)-1], nil
}

// fleetSigningKey asks NATS for the key that a folder's fleet signs with. With briefly, it soon gives up.
func fleetSigningKey(ctx context.Context, folder server.Folder, briefly bool) (string, error) {
	limit := fleetTimeout
	if briefly {
		limit = 2 * time.Second
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	connection, err := connectFleet(ctx, folder)
	if err != nil {
		return "", err
	}
	defer connection.Close()
	keys, err := folder.ShareTicketKeys(ctx, connection)
	return keys.Signing, err
}
