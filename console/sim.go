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
)

var simCommands = []Command{
	{Usage: "sim join NAME [IDENTIFIER]", Help: "connect a simulated player; the log shows what they receive", Run: simJoin},
	{Usage: "sim spawn ID", Help: "report that their client is in the world", Run: simulated(simSpawn)},
	{Usage: "sim say ID TEXT...", Help: "type in their chat", Run: simulated(func(c *Call, p *engine.Player) error {
		return simSend(p, "chat:submit", quote(c.Text(1)))
	})},
	{Usage: "sim emit ID EVENT [JSON]...", Help: "send an event from their client", Run: simulated(simEmit)},
	{Usage: "sim leave ID", Help: "disconnect them", Run: simulated(func(_ *Call, p *engine.Player) error {
		p.Disconnect(engine.ReasonClosed)
		return nil
	})},
}

// simClient logs what a simulated player receives.
type simClient struct {
	host *engine.Host
	log  *zap.Logger
	name string
	// An event that streams is shown at first, and then only at debug level.
	lastEvent string
	repeats   int
}

const simRepeatsShown = 20

func (s *simClient) Send(frame []byte) {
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
	return strings.HasPrefix(event, `["chat:`) || event == `["open77:notifications:show"` ||
		event == `["open77:command:result"`
}

// streams reports the bundled events that come too often, or are too long, to read.
func streams(event string) bool {
	return strings.HasPrefix(event, `["arena:`) || slices.Contains([]string{`["match:state"`, `["practice:scores"`, `["player:label"`, `["player:health"`}, event)
}

func (*simClient) Close() {}

func simJoin(c *Call) error {
	identity := engine.Identity{Name: engine.CleanName(c.Args[0])}
	identity.Identifier = "sim:" + identity.Name
	if len(c.Args) > 1 {
		identity.Identifier = c.Args[1]
	}
	p := c.Host.Connect(identity, &simClient{host: c.Host, log: c.Host.Log.Named("sim"), name: identity.Name})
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
func simSpawn(_ *Call, p *engine.Player) error {
	if err := simSend(p, "open77:session:gameplayReady"); err != nil {
		return err
	}
	return simSend(p, "chat:ready")
}

// simulated makes a command that acts for a simulated player, and never for a real one.
func simulated(act func(c *Call, p *engine.Player) error) func(*Call) error {
	return func(c *Call) error {
		p, err := c.Player(0)
		if err != nil {
			return err
		}
		if _, ok := p.Client().(*simClient); !ok {
			return fmt.Errorf("player %d is not simulated", p.ID)
		}
		return act(c, p)
	}
}

func quote(s string) string {
	quoted, _ := jsontext.AppendQuote(nil, s) // it mends what is not UTF-8
	return string(quoted)
}

// simSend sends a frame the way a socket's would come.
func simSend(p *engine.Player, event string, jsonArgs ...string) error {
	frame := "[" + strings.Join(append([]string{quote(event)}, jsonArgs...), ",") + "]"
	name, args, err := p.Client().(*simClient).host.ParseFrame([]byte(frame))
	if err == nil {
		p.Receive(name, args)
	}
	return err
}

func simEmit(c *Call, p *engine.Player) error {
	source := skipWords(c.rest, 2)
	if strings.HasPrefix(source, "@") {
		source = strings.Join(c.Args[2:], " ")
	}
	var args []string
	for values := jsontext.NewDecoder(strings.NewReader(source)); ; {
		value, err := values.ReadValue()
		if errors.Is(err, io.EOF) {
			return simSend(p, c.Args[1], args...)
		} else if err != nil {
			return fmt.Errorf(`argument %d is not JSON (a string needs its "quotes"): %w`, len(args)+1, err)
		}
		args = append(args, string(value))
	}
}
