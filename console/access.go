package console

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/readyroom/readyroom/internal/access"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
)

var accessCommands = []Command{
	{Usage: "ban ID [LENGTH] [REASON]...", Help: "ban and kick a player, for good or for a time such as 30m or 7d", Run: func(c *Call) error {
		p, err := c.player(0)
		if err != nil {
			return err
		}
		return ban(c, p.Identifier)
	}},
	{Usage: "ban.id IDENTIFIER [LENGTH] [REASON]...", Help: "the same by identifier", Run: func(c *Call) error { return ban(c, c.Args[0]) }},
	{Usage: "unban IDENTIFIER", Help: "lift a ban", Run: func(c *Call) error {
		return c.confirm(c.engine.Access.Unban(c.Args[0]), "unbanned %s", "%s is not banned")
	}},
	{Usage: "bans", Help: "list the bans", Run: listBans},
	{Usage: "whitelist", Help: "show the whitelist", Run: showWhitelist},
	{Usage: "whitelist on", Help: "admit only those on it; nobody is kicked", Run: switchWhitelist(true)},
	{Usage: "whitelist off", Help: "admit everyone", Run: switchWhitelist(false)},
	{Usage: "whitelist add IDENTIFIER", Help: "put someone on it", Run: func(c *Call) error {
		err := engine.CheckIdentifier(c.Args[0])
		if err == nil {
			c.engine.Access.Allow(c.Args[0], "", access.Console, c.engine.Now())
			c.Printf("added %s", c.Args[0])
		}
		return err
	}},
	{Usage: "whitelist remove IDENTIFIER", Help: "take someone off it", Run: func(c *Call) error {
		return c.confirm(c.engine.Access.Allowed.Delete(c.Args[0]), "removed %s", "%s is not on the whitelist")
	}},
	{Usage: "acl.list", Help: "list who has which rights", Run: listRights},
	{Usage: "acl.check ID RIGHT", Help: "tell whether a player, or an identifier, has a right", Run: checkRight},
	{Usage: "acl.reload", Help: "read acl.jsonc again; a fault changes nothing", Run: func(c *Call) error {
		if err := c.engine.Rights.Reload(); err != nil {
			return err
		}
		c.engine.Emit(wire.OnACLChanged, c.engine.Rights.NextRevision(), access.Console, "reload")
		return listRights(c)
	}},
}

// confirm replies about the first argument, or refuses.
func (c *Call) confirm(done bool, reply, refusal string) error {
	if !done {
		return fmt.Errorf(refusal, c.Args[0])
	}
	c.Printf(reply, c.Args[0])
	return nil
}

// parseLength is time.ParseDuration with days.
func parseLength(word string) (time.Duration, error) {
	if days, inDays := strings.CutSuffix(word, "d"); inDays {
		length, err := time.ParseDuration(days + "h")
		return min(length, 100*365*time.Hour) * 24, err
	}
	return time.ParseDuration(word)
}

func ban(c *Call, identifier string) error {
	if err := engine.CheckIdentifier(identifier); err != nil {
		return err
	}
	var length time.Duration
	reason := c.Text(1)
	if len(c.Args) > 1 && strings.IndexAny(c.Args[1], "-0123456789") == 0 {
		length, _ = parseLength(c.Args[1])
		if length <= 0 {
			return errors.New("a length needs its unit, as in 90s, 30m, 12h or 7d")
		}
		reason = c.Text(2)
	}
	c.engine.AnnounceBan(identifier, length, engine.ByOperator)
	c.engine.Ban(identifier, "", reason, length)
	made, _ := c.engine.Access.BanOf(identifier, c.engine.Now())
	c.Printf("%s is %s", identifier, made.Message())
	if strings.HasPrefix(identifier, engine.GuestPrefix) {
		c.Printf("a guest can come back as someone else; network.allowGuests=false or the whitelist stops that")
	}
	return nil
}

func listBans(c *Call) error {
	rows := []string{"identifier\tname\tban"}
	c.engine.Access.Banned(c.engine.Now(), func(identifier string, ban access.Ban) {
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s", identifier, cmp.Or(ban.Name, "-"), ban.Message()))
	})
	c.TableOr(rows, "nobody is banned")
	return nil
}

func showWhitelist(c *Call) error {
	list := c.engine.Access
	c.Printf("the whitelist is %s, with %d on it", map[bool]string{true: "on", false: "off"}[list.Whitelisting()], list.Allowed.Len())
	c.Table(list.Allowed.Keys())
	return nil
}

func switchWhitelist(on bool) func(*Call) error {
	return func(c *Call) error {
		c.engine.Access.SetWhitelisting(on)
		return showWhitelist(c)
	}
}

func listRights(c *Call) error {
	rows := []string{"identifier\troles\trights"}
	for _, identifier := range c.engine.Rights.Identifiers() {
		grants := c.engine.Rights.Of(identifier)
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s", identifier, cmp.Or(strings.Join(grants.Roles, ", "), "-"), strings.Join(grants.Permissions, ", ")))
	}
	c.TableOr(rows, "nobody has any rights")
	return nil
}

func checkRight(c *Call) error {
	identifier, verdict := c.Args[0], "does not have"
	if p, err := c.player(0); err == nil {
		identifier = p.Identifier
	}
	if c.engine.Rights.Allows(identifier, c.Args[1]) {
		verdict = "has"
	}
	c.Printf("%s %s %s", identifier, verdict, c.Args[1])
	return nil
}
