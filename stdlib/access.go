package stdlib

import (
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/access"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxAccessEntries = 100_000
	maxBanSeconds    = 100 * 365 * 24 * 60 * 60

	errUserID      = rt.Reason("invalid_user_id")
	errAccessLimit = rt.Reason("access_list_full")
)

func defineAccess(a api) {
	g := a.needing("players.access")
	g.define(accessStatus, "Open77.access.status")
	g.define(func(i *host.Instance, on bool) error {
		i.Host.Access.SetWhitelisting(on)
		return nil
	}, "Open77.access.setWhitelist")
	g.define(func(i *host.Instance, user string) error {
		err := mayList(i, user)
		if err == nil {
			i.Host.Access.Allowed.Set(user, true)
		}
		return err
	}, "Open77.access.allow")
	g.define(func(i *host.Instance, user string) bool { return i.Host.Access.Allowed.Delete(user) }, "Open77.access.disallow")
	g.define(func(i *host.Instance, user string) bool { return i.Host.Access.Allowed.Has(user) }, "Open77.access.isAllowed")
	g.define(func(i *host.Instance, user string) bool {
		_, banned := i.Host.Access.BanOf(user, i.Host.Now())
		return banned
	}, "Open77.access.isBanned")
	g.define(banUser, "Open77.access.ban")
	g.define(func(i *host.Instance, user string) bool { return i.Host.Access.Unban(user) }, "Open77.access.unban")
	a.needing("players.ban").define(func(i *host.Instance, id int, reason *string, seconds *float64) error {
		p, err := presentPlayer(i, id)
		if err != nil {
			return err
		}
		return banUser(i, p.Identifier, reason, seconds, nil)
	}, "Open77.players.ban")
}

func mayList(i *host.Instance, user string) error {
	if host.CheckIdentifier(user) != nil {
		return errUserID
	} else if i.Host.Access.Len()+i.Host.Rights.Granted.Len() >= maxAccessEntries {
		return errAccessLimit
	}
	return nil
}

func banUser(i *host.Instance, user string, reason *string, seconds *float64, name *string) error {
	length := orDefault(seconds, 0)
	if !(length >= 0 && length <= maxBanSeconds) {
		return host.ErrArgument
	}
	err := mayList(i, user)
	if err == nil {
		i.Effect(func() {
			i.Host.Ban(user, orDefault(name, ""), orDefault(reason, ""), time.Duration(length*float64(time.Second)))
		})
	}
	return err
}

type banRow struct {
	UserID       string `lua:"userId"`
	Name, Reason string
	ExpiresAt    string `lua:",omitzero"`
}

func accessStatus(t *rt.Thread, i *host.Instance) (status struct {
	Whitelist bool
	Allowed   []string
	Bans      []banRow
}) {
	list := i.Host.Access
	t.Charge(32 * list.Len())
	status.Whitelist, status.Allowed = list.Whitelisting(), list.Allowed.Keys()
	list.Banned(i.Host.Now(), func(identifier string, ban access.Ban) {
		row := banRow{UserID: identifier, Name: ban.Name, Reason: ban.Reason}
		if !ban.Until.IsZero() {
			row.ExpiresAt = timestamp(ban.Until)
		}
		status.Bans = append(status.Bans, row)
	})
	return status
}
