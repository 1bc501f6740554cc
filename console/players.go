package console

import (
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
)

var playerCommands = []Command{
	{Usage: "kick ID [REASON]...", Help: "disconnect a player", Run: func(c *Call) error {
		p, err := c.player(0)
		if err == nil {
			p.AnnounceKick(engine.ByOperator)
			p.Disconnect(c.Text(1))
			c.Printf("kicked player %d", p.ID)
		}
		return err
	}},
	{Usage: "say TEXT...", Help: "send a line of chat to everyone", Run: func(c *Call) error {
		c.engine.Say(engine.Everyone, c.Text(0))
		c.engine.Emit(wire.AdminAnnouncement, c.Text(0))
		c.Printf("%s: %s", engine.ServerAuthor, c.Text(0))
		return nil
	}},
}
