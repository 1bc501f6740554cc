package stdlib

import (
	"fmt"
	"time"

	"github.com/readyroom/readyroom/internal/access"
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxAccessEntries  = 100_000
	maxBanSeconds     = 100 * 365 * 24 * 60 * 60
	maxBanReasonBytes = 512

	// accessRowCost is what listing one entry spends, in instructions.
	accessRowCost = 32

	errUserID        = rt.Reason("invalid_user_id")
	errAccessLimit   = rt.Reason("access_list_full")
	errAccessStorage = rt.Reason("access_persistence_failed")
	errBanStorage    = rt.Reason("ban_persistence_failed")
)

func defineAccess(a API) {
	manage := a.Needing("players.access")
	manage.Define(accessStatus, "Open77.access.status")
	manage.Define(setWhitelist, "Open77.access.setWhitelist")
	manage.Define(allowUser, "Open77.access.allow")
	manage.Define(banUser, "Open77.access.ban")
	manage.Define(withUserID(disallowUser), "Open77.access.disallow")
	manage.Define(withUserID(isUserAllowed), "Open77.access.isAllowed")
	manage.Define(withUserID(isUserBanned), "Open77.access.isBanned")
	manage.Define(withUserID(unbanUser), "Open77.access.unban")
	a.Needing("players.ban").Define(banPlayer, "Open77.players.ban", "BanPlayer")
}

// readUserID reads a value that could be a player's identifier. That player need not be known.
func readUserID(v rt.Value) (string, error) {
	user, _ := rt.AsString(v)
	if engine.CheckIdentifier(user) != nil {
		return "", errUserID
	}
	return user, nil
}

// withUserID makes a Lua function whose only argument is a user id, and whose result is a boolean.
func withUserID(act func(h *engine.Host, user string) bool) any {
	return func(i *engine.Instance, id rt.Value) (bool, error) {
		user, err := readUserID(id)
		if err != nil {
			return false, err
		}
		return act(i.Host, user), nil
	}
}

func disallowUser(h *engine.Host, user string) bool { return h.Access.Allowed.Delete(user) }

func isUserAllowed(h *engine.Host, user string) bool { return h.Access.Allowed.Has(user) }

func unbanUser(h *engine.Host, user string) bool { return h.Access.Unban(user) }

func isUserBanned(h *engine.Host, user string) bool {
	_, banned := h.Access.BanOf(user, h.Now())
	return banned
}

// actorOf returns the name under which the lists record a resource that has changed them.
func actorOf(i *engine.Instance) string { return "resource:" + i.Name() }

func accessListsAreFull(h *engine.Host) bool {
	return h.Access.Len()+h.Rights.Granted.Len() >= maxAccessEntries
}

// newEntry reads the user id for a new entry of a list, and checks that the entry can be stored. diskFailure is
// the reason to refuse with while the disk takes no writes.
func newEntry(h *engine.Host, id rt.Value, diskFailure rt.Reason) (user string, err error) {
	user, err = readUserID(id)
	switch {
	case err != nil:
		return "", err
	case accessListsAreFull(h):
		return "", errAccessLimit
	case h.Store.Refusal() != nil:
		return "", diskFailure
	}
	return user, nil
}

func setWhitelist(i *engine.Instance, on bool) error {
	if i.Host.Store.Refusal() != nil {
		return errAccessStorage
	}
	i.Host.Access.SetWhitelisting(on)
	return nil
}

func allowUser(i *engine.Instance, id rt.Value, label *string) error {
	user, err := newEntry(i.Host, id, errAccessStorage)
	if err == nil {
		i.Host.Access.Allow(user, orDefault(label, ""), actorOf(i), i.Host.Now())
	}
	return err
}

// banUser bans an identifier for some seconds, or for good if they are nil or 0.
func banUser(i *engine.Instance, id, reason, seconds rt.Value, name *string) error {
	why, isText := rt.AsString(reason)
	if !isText && !rt.IsNil(reason) {
		return errReason
	}
	length, isNumber := rt.ToFloat(rt.FirstOf(seconds, rt.Int(0)))
	if !isNumber || isOutside(&length, 0, maxBanSeconds) {
		return fmt.Errorf("%w: give the seconds of up to 100 years, or nil for good", errDuration)
	}
	user, err := newEntry(i.Host, id, errBanStorage)
	if err != nil {
		return err
	}

	duration := time.Duration(length * float64(time.Second))
	i.Effect(func() {
		i.Host.AnnounceBan(user, duration, engine.ByResource)
		i.Host.Ban(user, orDefault(name, ""), why, duration)
		i.Host.Access.SignBan(user, actorOf(i))
	})
	return nil
}

func banPlayer(i *engine.Instance, id, reason, seconds rt.Value) error {
	p, err := presentPlayer(i, idOf(id))
	if err != nil {
		return err
	}
	if why, _ := rt.AsString(reason); len(why) > maxBanReasonBytes {
		return fmt.Errorf("%w: a reason may have %d bytes", errReason, maxBanReasonBytes)
	}
	// A length that was worked out as 0 must not turn into a ban for good.
	if length, isNumber := rt.ToFloat(seconds); isNumber && length == 0 {
		return fmt.Errorf("%w: give more than 0 seconds, or nil for good", errDuration)
	}
	return banUser(i, rt.String(p.Identifier), reason, seconds, nil)
}

// accessLists is the result of Open77.access.status. A record of format 1 may have no time and no author.
type accessLists struct {
	WhitelistEnabled bool
	Whitelist        []whitelistRow
	Bans             []banRow
}

type whitelistRow struct {
	UserID           string `lua:"userId"`
	Label            string
	AddedAt, AddedBy string `lua:",omitzero"`
}

type banRow struct {
	UserID                        string `lua:"userId"`
	Name, Reason                  string
	BannedAt, BannedBy, ExpiresAt string `lua:",omitzero"`
	// Address is set only for a resource that may read players' addresses.
	Address string `lua:",omitzero"`
}

func newBanRow(user string, ban access.Ban) banRow {
	return banRow{
		UserID:    user,
		Name:      ban.Name,
		Reason:    ban.Reason,
		BannedAt:  timestampIfSet(ban.At),
		BannedBy:  ban.By,
		ExpiresAt: timestampIfSet(ban.Until),
	}
}

func accessStatus(t *rt.Thread, i *engine.Instance) accessLists {
	list := i.Host.Access
	t.Charge(accessRowCost * list.Len())
	status := accessLists{WhitelistEnabled: list.Whitelisting()}
	for _, user := range list.Allowed.Keys() {
		entry, _ := list.Allowed.Get(user)
		status.Whitelist = append(status.Whitelist, whitelistRow{
			UserID:  user,
			Label:   entry.Label,
			AddedAt: timestampIfSet(entry.At),
			AddedBy: entry.By,
		})
	}
	list.Banned(i.Host.Now(), func(user string, ban access.Ban) {
		row := newBanRow(user, ban)
		if i.Allowed(engine.AddressPermission) {
			row.Address = ban.Address()
		}
		status.Bans = append(status.Bans, row)
	})
	return status
}
