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

	errUserID        = rt.Reason("invalid_user_id")
	errAccessLimit   = rt.Reason("access_list_full")
	errAccessStorage = rt.Reason("access_persistence_failed")
	errBanStorage    = rt.Reason("ban_persistence_failed")
	errBanLength     = rt.Reason("invalid_duration")
	errBanReason     = rt.Reason("invalid_reason")
)

func defineAccess(a API) {
	g := a.Needing("players.access")
	g.Define(accessStatus, "Open77.access.status")
	g.Define(setWhitelist, "Open77.access.setWhitelist")
	g.Define(allowUser, "Open77.access.allow")
	g.Define(banUser, "Open77.access.ban")
	g.Define(aboutUser(func(h *engine.Host, user string) bool {
		return h.Access.Allowed.Delete(user)
	}), "Open77.access.disallow")
	g.Define(aboutUser(func(h *engine.Host, user string) bool {
		return h.Access.Allowed.Has(user)
	}), "Open77.access.isAllowed")
	g.Define(aboutUser(func(h *engine.Host, user string) bool {
		_, banned := h.Access.BanOf(user, h.Now())
		return banned
	}), "Open77.access.isBanned")
	g.Define(aboutUser(func(h *engine.Host, user string) bool { return h.Access.Unban(user) }), "Open77.access.unban")
	a.Needing("players.ban").Define(banPlayer, "Open77.players.ban", "BanPlayer")
}

// readUserID takes what could be a player's identifier.
func readUserID(v rt.Value) (string, error) {
	user, _ := rt.AsString(v)
	if engine.CheckIdentifier(user) != nil {
		return "", errUserID
	}
	return user, nil
}

// aboutUser makes a function whose only argument is a user id.
func aboutUser(act func(h *engine.Host, user string) bool) any {
	return func(i *engine.Instance, id rt.Value) (bool, error) {
		user, err := readUserID(id)
		return err == nil && act(i.Host, user), err
	}
}

// actorOf is how the lists name a resource that has changed them.
func actorOf(i *engine.Instance) string { return "resource:" + i.Name() }

func accessListsAreFull(h *engine.Host) bool {
	return h.Access.Len()+h.Rights.Granted.Len() >= maxAccessEntries
}

// newEntry reads the user id for an entry of a list, and checks that one can be stored.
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

func banUser(i *engine.Instance, id, reason, seconds rt.Value, name *string) error {
	why, isText := rt.AsString(reason)
	if !isText && !rt.IsNil(reason) {
		return errBanReason
	}
	length, isNumber := rt.ToFloat(seconds)
	if !rt.IsNil(seconds) && (!isNumber || !engine.IsFinite(length) || length < 0 || length > maxBanSeconds) {
		return fmt.Errorf("%w: give the seconds of up to 100 years, or nil for good", errBanLength)
	}
	user, err := newEntry(i.Host, id, errBanStorage)
	if err == nil {
		duration := time.Duration(length * float64(time.Second))
		i.Effect(func() {
			i.Host.AnnounceBan(user, duration, engine.ByResource)
			i.Host.Ban(user, orDefault(name, ""), why, duration)
			i.Host.Access.SignBan(user, actorOf(i))
		})
	}
	return err
}

func banPlayer(i *engine.Instance, id, reason, seconds rt.Value) error {
	number, _ := rt.ToInt(id)
	p, err := presentPlayer(i, int(number))
	if err != nil {
		return err
	}
	if why, _ := rt.AsString(reason); len(why) > maxBanReasonBytes {
		return fmt.Errorf("%w: a reason may have %d bytes", errBanReason, maxBanReasonBytes)
	}
	// A length that was worked out as 0 must not turn into a ban for good.
	if length, isNumber := rt.ToFloat(seconds); isNumber && length == 0 {
		return fmt.Errorf("%w: give more than 0 seconds, or nil for good", errBanLength)
	}
	return banUser(i, rt.String(p.Identifier), reason, seconds, nil)
}

// accessLists is what Open77.access.status gives. A record of format 1 may have no time and no author.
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
}

func accessStatus(t *rt.Thread, i *engine.Instance) accessLists {
	list := i.Host.Access
	t.Charge(32 * list.Len())
	status := accessLists{WhitelistEnabled: list.Whitelisting()}
	for _, user := range list.Allowed.Keys() {
		entry, _ := list.Allowed.Get(user)
		status.Whitelist = append(status.Whitelist, whitelistRow{
			UserID: user, Label: entry.Label, AddedAt: timestampIfSet(entry.At), AddedBy: entry.By,
		})
	}
	list.Banned(i.Host.Now(), func(user string, ban access.Ban) {
		status.Bans = append(status.Bans, banRow{
			UserID: user, Name: ban.Name, Reason: ban.Reason,
			BannedAt: timestampIfSet(ban.At), BannedBy: ban.By, ExpiresAt: timestampIfSet(ban.Until),
		})
	})
	return status
}

func timestampIfSet(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return timestamp(at)
}
