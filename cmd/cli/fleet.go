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
	"github.com/readyroom/readyroom/cmd/internal/matchmode"
	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/jsonc"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// fleetTimeout limits the wait for the reply to a command.
	fleetTimeout = 30 * time.Second
	// maxListBytes limits a file of match configs.
	maxListBytes = 64 << 20
)

func connectFleet(ctx context.Context, folder server.Folder) (*fleet.Fleet, error) {
	if folder.Fleet().URL == "" {
		return nil, errors.New(
			"no fleet is set; give --url, READYROOM_FLEET_URL, or a folder whose server.jsonc has fleet.url")
	}
	return fleet.Connect(ctx, folder.Fleet())
}

// organiser is what a subcommand of fleet works with, once it has connected.
type organiser struct {
	*fleet.Fleet
	ctx      context.Context
	folder   server.Folder
	gamemode fleet.Gamemode
}

// fleetFlags has the flags that all subcommands of fleet take.
type fleetFlags struct {
	program   *server.Program
	dir, url  *string
	overrides *[]string
}

// connected returns the RunE of a subcommand, which connects to the fleet and then calls run.
func (flags fleetFlags) connected(run func(o organiser, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		folder, err := flags.program.OpenFolder(*flags.dir, *flags.overrides...)
		if err != nil {
			return err
		}
		folder.FleetURL = *flags.url

		ctx := untilSignal(command.Context())
		connection, err := connectFleet(ctx, folder)
		if err != nil {
			return err
		}
		defer connection.Close()
		return run(organiser{Fleet: connection, ctx: ctx, folder: folder, gamemode: matchmode.Gamemode{}}, args)
	}
}

func fleetCommand(program *server.Program) *cobra.Command {
	root := &cobra.Command{Use: "fleet", Short: "Queue matches for a fleet of hosts, and follow them"}
	flags := fleetFlags{
		program:   program,
		dir:       root.PersistentFlags().String("dir", ".", "a server's `folder`, for its fleet settings"),
		url:       root.PersistentFlags().String("url", "", "the NATS `URL` (default: fleet.url)"),
		overrides: addSetFlag(root),
	}

	submit := &cobra.Command{
		Use:   "submit FILE...",
		Short: "Queue the match configs in files; each has one, or a list",
		Args:  cobra.MinimumNArgs(1),
		RunE:  flags.connected(organiser.submit),
	}

	status := &cobra.Command{Use: "status", Short: "List the hosts, the queue and the matches", Args: cobra.NoArgs}
	asJSON := status.Flags().Bool("json", false, "print JSON")
	status.RunE = flags.connected(func(o organiser, _ []string) error { return o.status(*asJSON) })

	events := &cobra.Command{
		Use:   "events",
		Short: "Print all hosts' events, one JSON object a line",
		Args:  cobra.NoArgs,
	}
	follow := events.Flags().BoolP("follow", "f", false, "go on printing new ones")
	events.RunE = flags.connected(func(o organiser, _ []string) error { return o.events(*follow) })

	command := &cobra.Command{
		Use:   "command MATCH_ID TYPE|JSON",
		Short: "Send a controller command to a match, and print the reply",
		Args:  cobra.ExactArgs(2),
		RunE:  flags.connected(organiser.command),
	}

	cancel := &cobra.Command{
		Use:   "cancel MATCH_ID...",
		Short: "Take matches out of the queue",
		Args:  cobra.MinimumNArgs(1),
		RunE:  flags.connected(organiser.cancel),
	}

	root.AddCommand(submit, status, cancel, events, command)
	return root
}

// submission is a match that is ready for the queue.
type submission struct {
	id     string
	config []byte
}

// readSubmissions returns the matches in a file, which has one config or a list of them.
func (o organiser) readSubmissions(path string) ([]submission, error) {
	data, err := text.ReadPath(path, maxListBytes)
	if err != nil {
		return nil, err
	}
	given, err := jsonc.Value(path, data, maxListBytes, nil)
	if err != nil {
		return nil, err
	}
	items := []rt.Value{given}
	if list, _ := rt.AsTable(given); list != nil && list.IsList() {
		items = list.Items()
	}

	var all []submission
	for n, item := range items {
		match, err := o.submissionOf(item)
		if err != nil {
			return nil, fmt.Errorf("%s: match %d: %w", path, n+1, err)
		}
		all = append(all, match)
	}
	return all, nil
}

// submissionOf returns the match that an item of a file describes. A match without an id gets a new one.
func (o organiser) submissionOf(item rt.Value) (submission, error) {
	object, isObject := rt.AsTable(item)
	if !isObject {
		return submission{}, errors.New("expected an object")
	}
	config := o.gamemode.ConfigIn(object)

	id := uuid.NewString()
	if given := config.Field(controller.MatchField); !rt.IsNil(given) {
		id, _ = rt.AsString(given)
	}
	if err := fleet.CheckMatchID(id); err != nil {
		return submission{}, err
	}
	config.SetField(controller.MatchField, rt.String(id))

	encoded, err := luajson.Encoder{MaxBytes: controller.MaxEventBytes}.Append(nil, config.Value())
	return submission{id: id, config: encoded}, err
}

// checkedSubmissions returns the matches in some files. It has the folder's own gamemode try each on a virtual
// host, and fails at the first that is wrong.
func (o organiser) checkedSubmissions(paths []string) ([]submission, error) {
	trial := o.folder
	trial.Config.Resources.Load = []string{o.gamemode.Resource()}
	trial.Config.Startup.Commands = nil
	plan, err := rig.NewPlan(trial)
	if err != nil {
		return nil, err
	}

	var all []submission
	for _, path := range paths {
		matches, err := o.readSubmissions(path)
		if err != nil {
			return nil, err
		}
		for n, match := range matches {
			if err := o.gamemode.Check(plan.Refusal, match.config); err != nil {
				return nil, fmt.Errorf("%s: match %d: %w; nothing was queued", path, n+1, err)
			}
		}
		all = append(all, matches...)
	}
	return all, nil
}

// submit queues the matches in some files. If any config is wrong, it queues none.
func (o organiser) submit(paths []string) error {
	matches, err := o.checkedSubmissions(paths)
	if err != nil {
		return err
	}
	queue := o.Queue()
	var failure error
	for _, match := range matches {
		earlier, isNew, err := queue.Submit(o.ctx, match.id, match.config)
		if err != nil {
			return fmt.Errorf("%s: %w", match.id, err)
		}
		if isNew {
			fmt.Println(match.id, "queued")
			continue
		}

		reply, refused := replyToRepeat(earlier, match.config)
		fmt.Println(match.id, text.Escape(reply))
		if refused {
			failure = statusFailed
		}
	}
	return failure
}

// replyToRepeat returns what to tell an organiser who has submitted a config under the id of an earlier match, and
// whether that counts as a refusal.
func replyToRepeat(earlier fleet.Match, config []byte) (reply string, refused bool) {
	const (
		repeat  = "was submitted before, and is played only once (%s)"
		changed = "was NOT queued: it was submitted before with another config, which stands (%s); %s"
		newID   = "give this config another match_id"
	)
	switch {
	case earlier.State == fleet.Rejected:
		return fmt.Sprintf("was NOT queued: a host has rejected it before (%s); %s", earlier.Detail, newID), true
	case earlier.ConfigHash == "":
		return fmt.Sprintf(repeat, earlier.State) + "; its config is not on record, and this one is not used", false
	case earlier.HasConfig(config):
		return fmt.Sprintf(repeat, earlier.State), false
	case earlier.State == fleet.Queued:
		return fmt.Sprintf(changed, earlier.State, "to replace it, run fleet cancel and submit again"), true
	default:
		return fmt.Sprintf(changed, earlier.State, newID), true
	}
}

// cancel takes matches out of the queue. It tries them all, and fails if any is not cancelled.
func (o organiser) cancel(ids []string) error {
	queue := o.Queue()
	var failure error
	for _, id := range ids {
		match, err := queue.Cancel(o.ctx, id)
		switch {
		case errors.Is(err, fleet.ErrUnknownMatch):
			fmt.Println(id, "was NOT cancelled: the fleet has no such match")
		case err != nil:
			return fmt.Errorf("%s: %w", text.Escape(id), err)
		case match.State == fleet.Cancelled:
			fmt.Println(id, "cancelled")
			continue
		case match.State == fleet.Claimed || match.State == fleet.Playing:
			fmt.Println(id, "was NOT cancelled: a host has taken it; to end it, run fleet command", id, "cancel_match")
		default:
			fmt.Printf("%s was NOT cancelled: it is over (%s)\n", id, text.Escape(match.State))
		}
		failure = statusFailed
	}
	return failure
}

// status prints the fleet's hosts, its queue and its matches.
func (o organiser) status(asJSON bool) error {
	status, err := o.Status(o.ctx)
	if err != nil {
		return err
	}
	if asJSON {
		defer fmt.Println()
		return json.MarshalWrite(os.Stdout, status)
	}

	const padding = 2
	table := tabwriter.NewWriter(os.Stdout, 0, 0, padding, ' ', 0)
	row := func(format string, args ...any) { fmt.Fprintln(table, text.Escape(fmt.Sprintf(format, args...))) }
	taken := 0
	for _, m := range status.Matches {
		if m.State != fleet.Cancelled {
			taken++
		}
	}
	row("%d hosts, %d matches queued, %d taken", len(status.Hosts), status.Queued, taken)
	for _, h := range status.Hosts {
		row("host\t%s\t%s\t%s\t%d players\t%s", h.Allocation, h.State, h.Address, h.Players, h.MatchID)
	}
	for _, m := range status.Matches {
		if m.State == fleet.Lost {
			m.Detail = "with the host " + m.Allocation
		}
		row("match\t%s\t%s\t%s\t%s", m.ID, m.State, m.Address, m.Detail)
	}
	for _, m := range status.Queue {
		row("match\t%s\t%s\t\tsince %s", m.ID, fleet.Queued, m.SubmittedAt.Format(time.RFC3339))
	}
	return table.Flush()
}

// events prints the events of all hosts. With follow, each line is printed as soon as its event has come.
func (o organiser) events(follow bool) error {
	out := bufio.NewWriter(os.Stdout)
	err := o.Events(o.ctx, follow, func(event []byte) error {
		_, err := out.WriteString(escapeJSON(event) + "\n")
		if follow {
			return out.Flush()
		}
		return err
	})
	return cmp.Or(err, out.Flush())
}

// escapeJSON keeps the control characters that JSON leaves unescaped from steering a terminal.
func escapeJSON(data []byte) string { return text.Clean(string(data), len(data)) }

// command sends a command to a match, and prints the reply. The command is JSON, or only its type.
func (o organiser) command(args []string) error {
	matchID := args[0]
	command := []byte(args[1])
	if !bytes.HasPrefix(bytes.TrimSpace(command), []byte("{")) {
		command, _ = json.Marshal(map[string]string{"type": args[1]})
	}

	ctx, cancel := context.WithTimeout(o.ctx, fleetTimeout)
	defer cancel()
	reply, err := o.Command(ctx, matchID, command)
	if err != nil {
		return err
	}
	fmt.Println(escapeJSON(reply))
	if controller.RefusalIn(reply) != nil {
		return statusFailed
	}
	return nil
}
