package console

import (
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
)

var playerCommands = []Command{
	{Usage: "kick ID [REASON]...", Help: "disconnect a player", Run: kick},
	{Usage: "say TEXT...", Help: "send a line of chat to everyone", Run: say},
}

func kick(c *Call) error {
	p, err := c.player(0)
	if err != nil {
		return err
	}
	p.AnnounceKick(engine.ByOperator)
	p.Disconnect(c.Text(1))
	c.Printf("kicked player %d", p.ID)
	return nil
}

func say(c *Call) error {
	line := c.Text(0)
	c.engine.Say(engine.Everyone, line)
	c.engine.Emit(wire.AdminAnnouncement, line)
	c.Printf("%s: %s", engine.ServerAuthor, line)
	return nil
}
