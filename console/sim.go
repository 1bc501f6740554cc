package console

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.uber.org/zap"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/sim"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

var simCommands = []Command{
	{Usage: "sim join NAME [IDENTIFIER]", Help: "connect a simulated player; the log shows what they receive", Run: simJoin},
	{Usage: "sim spawn ID", Help: "report that their client is in the world", Run: simulated(simSpawn)},
	{Usage: "sim say ID TEXT...", Help: "type in their chat", Run: simulated(func(c *Call, client *sim.Client) error {
		return client.Emit(wire.ChatSubmit, rt.String(c.Text(1)))
	})},
	{Usage: "sim emit ID EVENT [JSON]...", Help: "send an event from their client", Run: simulated(simEmit)},
	{Usage: "sim leave ID", Help: "disconnect them", Run: simulated(func(_ *Call, client *sim.Client) error {
		client.Leave()
		return nil
	})},
}

// frameLog logs what a simulated player receives.
type frameLog struct {
	log  *zap.Logger
	name string
	// An event that streams is shown at first, and then only at debug level.
	lastEvent string
	repeats   int
}

const simRepeatsShown = 20

func (s *frameLog) add(frame []byte) {
	event, _, _ := strings.Cut(string(frame[:min(len(frame), engine.MaxEventName)]), ",")
	s.repeats++
	if event != s.lastEvent || isForReading(event) {
		s.lastEvent, s.repeats = event, 0
	}
	level := zap.InfoLevel
	if s.repeats >= simRepeatsShown || streams(event) {
		level = zap.DebugLevel
	}
	if s.log.Core().Enabled(level) {
		s.log.Log(level, fmt.Sprintf("%s <- %s", s.name, frame))
	}
}

// isForReading reports the events that carry text for the player, which are shown however often they come.
func isForReading(event string) bool {
	return strings.HasPrefix(event, `["chat:`) || event == wire.Prefix(wire.NotificationShow) ||
		event == wire.Prefix(wire.CommandResult)
}

// streams reports the bundled events that come too often, or are too long, to read.
func streams(event string) bool {
	return strings.HasPrefix(event, `["arena:`) || slices.Contains([]string{`["match:state"`, `["practice:scores"`, wire.Prefix(wire.PlayerLabel), wire.Prefix(wire.PlayerHealth)}, event)
}

func simJoin(c *Call) error {
	identity := engine.Identity{Name: engine.CleanName(c.Args[0])}
	identity.Identifier = "sim:" + identity.Name
	if len(c.Args) > 1 {
		identity.Identifier = c.Args[1]
	}
	frames := &frameLog{log: c.engine.Log.Named("sim"), name: identity.Name}
	client := &sim.Client{OnFrame: frames.add}
	client.Connect(c.engine, identity)
	p := client.Player
	c.afterwards = func() {
		switch {
		case p.ID != 0:
			c.Printf("%s joined as player %d (session %d)", p.Name, p.ID, p.Gate.Session)
		case p.Gone != "":
			c.failure = fmt.Errorf("%s was refused: %s", p.Name, p.Gone)
		default:
			c.Printf("%s is waiting for the connection checks", p.Name)
		}
	}
	return nil
}

// simSpawn sends what a real client does once its world and its chat are up.
func simSpawn(_ *Call, client *sim.Client) error {
	if err := client.Emit(wire.GameplayReady); err != nil {
		return err
	}
	return client.Emit(wire.ChatReady)
}

// simulated makes a command that acts for a simulated player, and never for a real one.
func simulated(act func(c *Call, client *sim.Client) error) func(*Call) error {
	return func(c *Call) error {
		p, err := c.player(0)
		if err != nil {
			return err
		}
		client := sim.ClientOf(p)
		if client == nil {
			return fmt.Errorf("player %d is not simulated", p.ID)
		}
		return act(c, client)
	}
}

func simEmit(c *Call, client *sim.Client) error {
	source := skipWords(c.rest, 2)
	if strings.HasPrefix(source, "@") {
		source = strings.Join(c.Args[2:], " ")
	}
	event, _ := jsontext.AppendQuote(nil, c.Args[1]) // It mends what is not UTF-8.
	items := []string{string(event)}
	for values := jsontext.NewDecoder(strings.NewReader(source)); ; {
		value, err := values.ReadValue()
		if errors.Is(err, io.EOF) {
			return client.Transmit([]byte("[" + strings.Join(items, ",") + "]"))
		} else if err != nil {
			return fmt.Errorf(`argument %d is not JSON (a string needs its "quotes"): %w`, len(items), err)
		}
		items = append(items, string(value))
	}
}
