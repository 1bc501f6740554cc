package engine

import (
	"cmp"
	"time"

	"github.com/readyroom/readyroom/internal/access"
	"github.com/readyroom/readyroom/internal/wire"
)

// Author says who kicked or banned a player. It names no person, since every resource hears of it.
type Author string

// The authors, in Open77's words.
const (
	ByOperator Author = "warden"
	ByResource Author = "resource"
)

// AnnounceKick tells resources that the player is being kicked. Call it before Kick or Disconnect.
func (p *Player) AnnounceKick(by Author) {
	if p.Gone == "" && !p.kicked {
		p.host.Emit(wire.AdminPlayerKicked, p.ID, string(by))
	}
}

// AnnounceBan tells resources that an identifier is being banned, with a length of 0 for good.
// The event names a player's id, so nothing is sent unless they are on.
func (h *Host) AnnounceBan(identifier string, length time.Duration, by Author) {
	if p := h.byIdentifier[identifier]; p != nil {
		seconds := (length + time.Second - 1) / time.Second // Rounded up, so that only a ban for good has 0.
		h.Emit(wire.AdminPlayerBanned, p.ID, string(by), int(seconds))
	}
}

// Ban keeps an identifier out for a time, or with 0 for good, and kicks whoever is on with it.
//
// The ban of a guest who is on, is joining or has just left also keeps guests from joining from their address.
// Other guests who are on from there stay, since they may be a whole household or LAN party.
func (h *Host) Ban(identifier, name, reason string, length time.Duration) access.Ban {
	seen := h.lastSighting(identifier)
	target := access.Target{Identifier: identifier, Name: cmp.Or(name, seen.name), Network: seen.network}
	ban := h.Access.Ban(target, reason, h.Now(), length)
	if p := h.byIdentifier[identifier]; p != nil {
		p.Kick(ban.Message())
	}
	return ban
}
