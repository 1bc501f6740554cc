package engine

import (
	"slices"
	"time"
)

// Flags are what leases do to a body. The first four have Open77's values.
type Flags int

// A body has a flag while any of its leases has it.
const (
	FlagGhosted Flags = 1 << iota
	FlagFrozen
	FlagHidden
	FlagNoFallDamage
	FlagNoDriveBy
	FlagKnockedDown
)

// Why the host ends a lease. A disconnect and the end of the owner end every lease.
const (
	EndDied         = "died"
	EndRespawned    = "respawned"
	EndBucketChange = "bucket_changed"
	EndDisconnected = "disconnected"
	EndStopped      = "resource_stopped"
	EndExpired      = "expired"
)

// Lease is something that one generation of a resource does to a player's body,
// such as holding it still. It never outlasts the generation or the player, so
// a script that has gone cannot strand anyone.
type Lease struct {
	Flags Flags
	// EndsOn lists which of EndDied, EndRespawned and EndBucketChange end it.
	EndsOn []string
	// Partner, if set, is another player whose changes end it as the player's own do.
	Partner *Player
	// Ended, if set, is called once when the lease has ended.
	Ended func(reason string)
	// Detail is for whoever made the lease to recognise it by.
	Detail any

	// Owner and Player are set by Grant.
	Owner  *Instance
	Player *Player

	expiry Timer
	// forget takes the lease off its owner's list. It is nil once the lease has ended.
	forget func()
}

// Grant starts a lease on a player who has a body. The caller checks MayPlace first.
func (i *Instance) Grant(p *Player, lease *Lease) {
	lease.Owner = i
	lease.Player = p
	lease.forget = i.OnClose(func() { lease.End(EndStopped) })
	p.leases = append(p.leases, lease)
	if lease.Partner != nil {
		lease.Partner.partnered = append(lease.Partner.partnered, lease)
	}
	p.announceFlags()
}

// Leases returns the leases on the player's body, oldest first. Do not change the slice.
func (p *Player) Leases() []*Lease { return p.leases }

// Partnered returns the leases on others that have this player as their Partner. Do not change the slice.
func (p *Player) Partnered() []*Lease { return p.partnered }

// ExpireIn makes the lease end after a time from now, or with 0 never.
func (l *Lease) ExpireIn(length time.Duration) {
	l.expiry.Clear()
	if length > 0 {
		l.Owner.SetTimer(&l.expiry, length, func() { l.End(EndExpired) })
	}
}

// Remaining returns the time until the lease expires, or 0 if it does not expire.
func (l *Lease) Remaining() time.Duration {
	if !l.expiry.IsSet() {
		return 0
	}
	return l.expiry.timer.Due() - l.Owner.Host.Loop.Now()
}

// End ends the lease, unless it has ended.
func (l *Lease) End(reason string) {
	l.remove(reason)
	l.Player.announceFlags()
}

// remove is End without the change to the body's flags.
func (l *Lease) remove(reason string) {
	if l.forget == nil {
		return
	}
	l.forget()
	l.forget = nil
	l.expiry.Clear()
	isThis := func(other *Lease) bool { return other == l }
	l.Player.leases = slices.DeleteFunc(l.Player.leases, isThis)
	if l.Partner != nil {
		l.Partner.partnered = slices.DeleteFunc(l.Partner.partnered, isThis)
	}
	if l.Ended != nil {
		l.Ended(reason)
	}
}

func (l *Lease) endsOn(reason string) bool {
	return reason == EndDisconnected || slices.Contains(l.EndsOn, reason)
}

// endLeases ends the leases that end for a reason, such as the player's death. The caller updates the player's
// own flags.
func (p *Player) endLeases(reason string) {
	for _, lease := range slices.Clone(p.leases) {
		if lease.endsOn(reason) {
			lease.remove(reason)
		}
	}
	for _, lease := range slices.Clone(p.partnered) {
		if lease.endsOn(reason) {
			lease.End(reason)
		}
	}
}

// updateFlags works out the body's flags, and reports whether they have changed.
func (p *Player) updateFlags() (changed bool) {
	life := p.Life
	var flags Flags
	if life.ghost.on {
		flags = FlagGhosted
	}
	for _, lease := range p.leases {
		flags |= lease.Flags
	}
	changed = flags != life.Flags
	life.Flags = flags
	life.Ghosted = flags&FlagGhosted != 0
	life.Frozen = flags&FlagFrozen != 0
	life.Hidden = flags&FlagHidden != 0
	return changed
}

// announceFlags updates the body's flags and, if they have changed, tells the game and the client.
func (p *Player) announceFlags() {
	if p.Life != nil && p.Gone == "" && p.updateFlags() {
		p.AnnounceLife("changed")
	}
}
