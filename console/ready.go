package console

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/ready"
)

var readyCommands = []Command{
	{Usage: "ready [ID]", Help: "who holds whom; with an id, that player's timeline", Run: showHolds},
	{Usage: "ready release ID", Help: "open a player's gate", Run: openGate},
	{Usage: "ready stats", Help: "each resource's holds, their durations and timeouts", Run: showHoldStats},
}

func showHolds(c *Call) error {
	barrier := c.engine.Barrier
	gates := barrier.Gates()
	if len(c.Args) > 0 {
		if strings.Trim(c.Args[0], "-0123456789") != "" {
			return c.Console.usageError("ready", nil)
		}
		p, err := c.player(0)
		if err != nil {
			return err
		}
		gates = []*ready.Gate{p.Gate}
	}
	c.Printf("participants: %s", cmp.Or(strings.Join(barrier.Participants(), ", "), "none"))
	for _, gate := range gates {
		for _, hold := range gate.Holds {
			c.Printf("player %d (session %d) held by %s [%s]", gate.Player, gate.Session, hold.Resource, hold.Reason)
		}
	}
	if len(c.Args) > 0 {
		showTimeline(c, c.engine.Player(gates[0].Player))
	}
	c.noteFaults()
	return nil
}

func showTimeline(c *Call, p *engine.Player) {
	c.Printf("timeline of player %d (session %d), %s:", p.ID, p.Gate.Session, p.Name)
	for _, line := range p.Gate.Timeline(c.engine.Loop.Now()) {
		c.Printf("%s", line)
	}
	if p.Life == nil {
		c.Printf("no body yet: their client has not reported that it is in the world")
	}
}

// noteFaults names the resources that should be running and are not, or run old code.
func (c *Call) noteFaults() {
	for _, r := range c.engine.Resources() {
		if r.Err != nil && r.Instance != nil {
			c.Printf("resource %s runs its old version: %s", r.Name, r.Err)
		} else if r.Err != nil {
			c.Printf("resource %s %s: %s", r.Name, r.State, r.Err)
		}
	}
}

func openGate(c *Call) error {
	p, err := c.player(0)
	if err != nil {
		return err
	}
	if p.Gate.IsOpen() {
		c.Printf("player %d is ready already", p.ID)
		return nil
	}
	var holders []string
	for _, hold := range p.Gate.Holds {
		holders = append(holders, hold.Resource)
	}
	done := fmt.Sprintf("released player %d (session %d) from %s", p.ID, p.Gate.Session, strings.Join(holders, ", "))
	c.engine.Log.Info("an operator " + done)
	c.engine.Barrier.Overrule(p.Gate)
	c.Printf("%s", done)
	return nil
}

func showHoldStats(c *Call) error {
	rows := []string{"resource\tholds\tp50\tp99\ttimeouts"}
	for _, s := range c.engine.Barrier.Stats() {
		rows = append(rows, fmt.Sprintf("%s\t%d\t%s\t%s\t%d", s.Resource, s.Holds, s.P50.Round(time.Millisecond), s.P99.Round(time.Millisecond), s.Timeouts))
	}
	c.Table(rows)
	return nil
}
