package stdlib

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/readyroom/readyroom/internal/access"
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// listRolesCost is what listing a player's roles spends, in instructions.
	listRolesCost = 100

	errRight        = rt.Reason("invalid_permission")
	errNotConnected = rt.Reason("principal_not_connected")
)

var guidForm = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

func defineACL(a API) {
	read := a.Needing("acl.read")
	read.Define(playerHasRight, "Open77.acl.isAllowed", "IsPlayerAceAllowed")
	read.Define(userHasRight, "IsPrincipalAceAllowed")
	read.Define(playerRoles, "Open77.acl.roles")
	read.Define(grantsOfUser, "Open77.acl.grants")

	defineGrants(a)
}

// readRight reads the name of one right. It refuses a pattern.
func readRight(v rt.Value) (string, error) {
	right, _ := v.Text()
	if !access.IsName(right) {
		return "", fmt.Errorf("%w: it must be 1 to %d bytes, with no space and no *", errRight, access.MaxNameBytes)
	}
	return right, nil
}

// playerHasRight returns false for an id that nobody has. It refuses the console's id, which is no player's.
func playerHasRight(i *engine.Instance, id, name rt.Value) (bool, error) {
	p, err := knownPlayer(i, idOf(id))
	if errors.Is(err, errPlayerID) {
		return false, err
	}
	right, err := readRight(name)
	return p != nil && i.Host.Rights.Allows(p.Identifier, right), err
}

// userHasRight answers only for a user who is connected.
func userHasRight(t *rt.Thread, i *engine.Instance, id, name rt.Value) (bool, error) {
	user, err := readUserID(id)
	if err != nil {
		return false, err
	}
	right, err := readRight(name)
	if err != nil {
		return false, err
	}

	// Only a GUID is the same in either letter case. Other identifiers that differ in case are two people.
	anyCase := guidForm.MatchString(user)
	for p := range i.Host.Players() {
		t.Charge(playerScanCost)
		if p.Identifier == user || (anyCase && strings.EqualFold(p.Identifier, user)) {
			return i.Host.Rights.Allows(p.Identifier, right), nil
		}
	}
	return false, errNotConnected
}

func playerRoles(t *rt.Thread) int {
	i := engine.InstanceOf(t)
	t.Charge(listRolesCost)
	p, err := knownPlayer(i, idOf(t.Arg(1)))
	if errors.Is(err, errPlayerID) {
		return t.Fail(rt.Bool(false), err)
	}
	var roles []string
	if p != nil {
		roles = i.Host.Rights.Of(p.Identifier).Roles
	}
	return t.Return(t.ToValue(roles))
}

func grantsOfUser(i *engine.Instance, id rt.Value) (access.Grants, error) {
	user, err := readUserID(id)
	grants, _ := i.Host.Rights.Granted.Get(user)
	return grants, err
}
