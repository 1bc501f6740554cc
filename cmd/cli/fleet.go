package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"github.com/readyroom/readyroom/cmd/internal/fleet"
	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/jsonc"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	fleetTimeout = 30 * time.Second
	maxListBytes = 64 << 20
)

func connectFleet(ctx context.Context, folder server.Folder) (*fleet.Fleet, error) {
	if folder.Fleet().URL == "" {
		return nil, errors.New("no fleet is set; give --url, READYROOM_FLEET_URL, or a folder whose server.jsonc has fleet.url")
	}
	return fleet.Connect(ctx, folder.Fleet())
}

// organiser is a subcommand of fleet, at work.
type organiser struct {
	*fleet.Fleet
	ctx    context.Context
	folder server.Folder
}

func fleetCommand(program *server.Program) *cobra.Command {
	command := &cobra.Command{Use: "fleet", Short: "Queue matches for a fleet of hosts, and follow them"}
	dir := command.PersistentFlags().String("dir", ".", "a server's `folder`, for its fleet settings")
	url := command.PersistentFlags().String("url", "", "the NATS `URL` (default: fleet.url)")
	overrides := addSetFlag(command)
	add := func(use, short string, args cobra.PositionalArgs, run func(organiser, []string) error) *cobra.Command {
		sub := &cobra.Command{Use: use, Short: short, Args: args, RunE: func(sub *cobra.Command, args []string) error {
			folder, err := program.OpenFolder(*dir, *overrides...)
			if err != nil {
				return err
			}
			folder.FleetURL = *url
			o := organiser{ctx: untilSignal(sub.Context()), folder: folder}
			o.Fleet, err = connectFleet(o.ctx, folder)
			if err != nil {
				return err
			}
			defer o.Close()
			return run(o, args)
		}}
		command.AddCommand(sub)
		return sub
	}
	var asJSON, follow *bool
	add("submit FILE...", "Queue the match configs in files; each has one, or a list", cobra.MinimumNArgs(1), organiser.submit)
	asJSON = add("status", "List the hosts and matches", cobra.NoArgs, func(o organiser, _ []string) error { return o.status(*asJSON) }).
		Flags().Bool("json", false, "print JSON")
	follow = add("events", "Print all hosts' events, one JSON object a line", cobra.NoArgs, func(o organiser, _ []string) error { return o.events(*follow) }).
		Flags().BoolP("follow", "f", false, "go on printing new ones")
	add("command MATCH_ID TYPE|JSON", "Send a controller command to a match, and print the reply", cobra.ExactArgs(2), organiser.command)
	return command
}

type submission struct {
	id     string
	config []byte
}

func readSubmissions(path string) (all []submission, err error) {
	data, err := text.ReadPath(path, maxListBytes)
	if err != nil {
		return nil, err
	}
	given, err := jsonc.Value(path, data, maxListBytes, nil)
	if err != nil {
		return nil, err
	}
	configs := []rt.Value{given}
	if list, _ := rt.AsTable(given); list != nil && list.IsList() {
		configs = list.Items()
	}
	for n, item := range configs {
		config, _ := rt.AsTable(item)
		if inner, isCommand := rt.AsTable(config.Field("match")); isCommand {
			config = inner
		} else if config == nil {
			return nil, fmt.Errorf("%s: match %d: expected an object", path, n+1)
		}
		id, _ := rt.AsString(config.Field("match_id"))
		if rt.IsNil(config.Field("match_id")) {
			id = uuid.NewString()
		}
		config.SetField("match_id", rt.String(id))
		encoded, err := luajson.Encoder{MaxBytes: controller.MaxEventBytes}.Append(nil, config.Value())
		if err = cmp.Or(fleet.CheckMatchID(id), err); err != nil {
			return nil, fmt.Errorf("%s: match %d: %w", path, n+1, err)
		}
		all = append(all, submission{id, encoded})
	}
	return all, nil
}

// submit has the folder's own gamemode load each match on a virtual host first, so that one bad config queues none.
func (o organiser) submit(paths []string) error {
	var all []submission
	trial := o.folder
	trial.Config.Resources.Load, trial.Config.Startup.Commands = []string{"match"}, nil
	plan, err := rig.NewPlan(trial)
	for _, path := range paths {
		read, unread := readSubmissions(path)
		if err = cmp.Or(err, unread); err != nil {
			return err
		}
		for n, s := range read {
			if refusal := plan.Refusal(`{"type": "load_match", "match": ` + string(s.config) + "}"); refusal != nil && refusal.Code == "config_rejected" {
				return fmt.Errorf("%s: match %d: %s; nothing was queued", path, n+1, refusal.Detail)
			}
		}
		all = append(all, read...)
	}
	for _, s := range all {
		queued, err := o.Submit(o.ctx, s.id, s.config)
		if err != nil {
			return fmt.Errorf("%s: %w", s.id, err)
		}
		fmt.Println(s.id, map[bool]string{true: "queued", false: "was submitted before, and is played only once"}[queued])
	}
	return nil
}

func (o organiser) status(asJSON bool) error {
	ctx, cancel := context.WithTimeout(o.ctx, fleetTimeout)
	defer cancel()
	status, err := o.Status(ctx)
	if err != nil {
		return err
	} else if asJSON {
		defer fmt.Println()
		return json.MarshalWrite(os.Stdout, status)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(format string, args ...any) { fmt.Fprintln(table, text.Escape(fmt.Sprintf(format, args...))) }
	row("%d hosts, %d matches queued, %d taken", len(status.Hosts), status.Queued, len(status.Matches))
	for _, h := range status.Hosts {
		row("host\t%s\t%s\t%s\t%d players\t%s", h.Allocation, h.State, h.Address, h.Players, h.MatchID)
	}
	for _, m := range status.Matches {
		if m.State == fleet.Lost {
			m.Detail = "with the host " + m.Allocation
		}
		row("match\t%s\t%s\t%s\t%s", m.ID, m.State, m.Address, m.Detail)
	}
	return table.Flush()
}

func (o organiser) events(follow bool) error {
	out := bufio.NewWriter(os.Stdout)
	return cmp.Or(o.Events(o.ctx, follow, func(event []byte) error {
		_, err := out.WriteString(escapeJSON(event) + "\n")
		if follow {
			return out.Flush()
		}
		return err
	}), out.Flush())
}

// escapeJSON keeps what JSON leaves unescaped from steering a terminal.
func escapeJSON(data []byte) string { return text.Clean(string(data), len(data)) }

func (o organiser) command(args []string) error {
	command := []byte(args[1])
	if !bytes.HasPrefix(bytes.TrimSpace(command), []byte("{")) {
		command, _ = json.Marshal(map[string]string{"type": args[1]})
	}
	ctx, cancel := context.WithTimeout(o.ctx, fleetTimeout)
	defer cancel()
	reply, err := o.Command(ctx, args[0], command)
	if err != nil {
		return err
	}
	fmt.Println(escapeJSON(reply))
	if controller.RefusalIn(reply) != nil {
		return statusFailed
	}
	return nil
}
