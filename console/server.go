package console

import (
	"fmt"
	"strings"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
)

var serverCommands = []Command{
	{Usage: "help [COMMAND]", Help: "list the commands", Run: help},
	{Usage: "status", Help: "the players, and any resource that failed", Run: status},
	{Usage: "quit", Help: "stop the server", Run: func(c *Call) error {
		c.Console.quit()
		return nil
	}},
	{Usage: "quit when-empty", Help: "stop it once no human is on", Run: func(c *Call) error {
		c.engine.WhenEmpty(0, c.Console.quit)
		c.engine.Draining = true
		c.Printf("the server stops once no human is on; there are %d", c.engine.Humans())
		return nil
	}},
}

func help(c *Call) error {
	commands, registered := c.Console.commands, c.engine.Commands()
	if len(c.Args) > 0 {
		if family := c.Console.family(c.Args[0]); len(family) > 0 {
			commands, registered = family, nil
		}
	}
	var rows []string
	for _, command := range commands {
		rows = append(rows, command.Usage+"\t"+command.Help)
	}
	for _, command := range registered {
		if len(c.Console.family(command.Name)) == 0 {
			rows = append(rows, fmt.Sprintf("%s\tfrom the resource %s", command.Name, command.Instance.Name()))
		}
	}
	c.Table(rows)
	return nil
}

func status(c *Call) error {
	h := c.engine
	c.Printf("up %s, %d of %d players, %d resources running",
		h.Uptime().Round(time.Second), h.Humans(), h.Config.Network.MaximumPlayers, len(h.Instances()))
	rows := []string{"id\tname\tidentifier\tsession\tgate\tbody"}
	for p := range h.Players() {
		rows = append(rows, fmt.Sprintf("%d\t%s\t%s\t%d\t%s\t%s", p.ID, p.Name, p.Identifier, p.Gate.Session, gateOf(p), bodyOf(p)))
	}
	if len(rows) > 1 {
		c.Table(rows)
	}
	c.noteStandIns()
	c.noteFaults()
	return nil
}

// noteStandIns names the running resources that only imitate a part of the game.
func (c *Call) noteStandIns() {
	var names []string
	for _, i := range c.engine.Instances() {
		if i.Bundle().IsStandIn() {
			names = append(names, i.Name())
		}
	}
	if len(names) > 0 {
		c.Printf("stand-ins are running, and only pretend to do their job: %s", strings.Join(names, ", "))
	}
}

func gateOf(p *engine.Player) string {
	if p.Gate.IsOpen() {
		return "ready"
	}
	return "held"
}

func bodyOf(p *engine.Player) string {
	if p.Life == nil {
		return "none"
	}
	return p.Life.Phase
}
