package console

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readyroom/readyroom/internal/access"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
)

// These commands take an identifier and never a player's id, because an identifier may be a small number too.
var grantCommands = []Command{
	{Usage: "acl.grant IDENTIFIER RIGHT", Help: "give someone a right, and store it", Run: changeRights(grantRight)},
	{Usage: "acl.revoke IDENTIFIER RIGHT", Help: "take back a stored right", Run: changeRights(revokeRight)},
	{Usage: "acl.role add IDENTIFIER ROLE", Help: "give someone a role, and store it", Run: changeRights(addRole)},
	{Usage: "acl.role remove IDENTIFIER ROLE", Help: "take back a stored role", Run: changeRights(removeRole)},
}

// changeRights makes a command that applies a change to the right or role of an identifier.
func changeRights(change func(c *Call, identifier, name string) error) func(*Call) error {
	return func(c *Call) error {
		if err := c.engine.Store.Refusal(); err != nil {
			return fmt.Errorf("the change could not be stored: %w", err)
		}
		if err := engine.CheckIdentifier(c.Args[0]); err != nil {
			return err
		}
		return change(c, c.Args[0], c.Args[1])
	}
}

func grantRight(c *Call, identifier, right string) error {
	if !access.IsPattern(right) || !utf8.ValidString(right) {
		return fmt.Errorf("a right has 1 to %d bytes with no space, and may be * or end in .*", access.MaxNameBytes)
	}
	return addGrants(c, identifier, access.Grants{Permissions: []string{right}}, "grant", "the right "+right)
}

func addRole(c *Call, identifier, role string) error {
	if _, known := c.engine.Rights.Role(role); !known {
		return fmt.Errorf("there is no role %q; add it to %s, and type acl.reload", role, aclFile(c))
	}
	return addGrants(c, identifier, access.Grants{Roles: []string{role}}, "addRole", "the role "+role)
}

// addGrants stores more grants for an identifier. The operation is for onAclChanged, and what is for people.
func addGrants(c *Call, identifier string, more access.Grants, operation, what string) error {
	_, _, hasConnected := c.engine.HistoryOf(identifier)
	if p, err := c.player(0); err == nil && !hasConnected {
		return fmt.Errorf("give an identifier, not a player's id; that of player %d is %s", p.ID, p.Identifier)
	}
	if strings.HasPrefix(identifier, engine.GuestPrefix) {
		return errors.New("guests have no rights; the player needs a ticket")
	}

	had, _ := c.engine.Rights.Granted.Get(identifier)
	c.engine.Rights.Granted.Set(identifier, had.With(more))
	announceRights(c, operation, fmt.Sprintf("gave %s to %s", what, identifier))
	if !hasConnected {
		c.Printf("nobody has connected as %s yet, so check the spelling", identifier)
	}
	return nil
}

func revokeRight(c *Call, identifier, right string) error {
	rights := c.engine.Rights
	revoked := rights.Revoke(identifier, right)
	if revoked {
		announceRights(c, "revoke", fmt.Sprintf("took the right %s from %s", right, identifier))
	}

	switch {
	case rights.Listed(identifier).Allow(right):
		return stillInFile(c, identifier, right)
	case rights.Allows(identifier, right):
		return fmt.Errorf("%s still has %s through a role or a pattern; acl.list shows them", identifier, right)
	case !revoked:
		return fmt.Errorf("%s was not given %s", identifier, right)
	}
	return nil
}

func removeRole(c *Call, identifier, role string) error {
	rights := c.engine.Rights
	removed := rights.RemoveRole(identifier, role)
	if removed {
		announceRights(c, "removeRole", fmt.Sprintf("took the role %s from %s", role, identifier))
	}

	switch {
	case slices.Contains(rights.Listed(identifier).Roles, role):
		return stillInFile(c, identifier, role)
	case !removed:
		return fmt.Errorf("%s was not given the role %s", identifier, role)
	}
	return nil
}

func aclFile(c *Call) string { return c.engine.Config.AccessControl.File }

func stillInFile(c *Call, identifier, name string) error {
	return fmt.Errorf("%s still has %s from %s; edit that file, and type acl.reload", identifier, name, aclFile(c))
}

// announceRights tells the operator, the log and the resources of a change.
func announceRights(c *Call, operation, change string) {
	c.Printf("%s", change)
	c.engine.Log.Info("the console " + change)
	c.engine.Emit(wire.OnACLChanged, c.engine.Rights.NextRevision(), access.Console, operation)
}
