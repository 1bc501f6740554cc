package engine

import (
	"cmp"
	"math"
	"strconv"

	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// ErrBucket refuses a number that is not a routing bucket.
const ErrBucket = rt.Reason("invalid_bucket")

// IsBucket reports whether a number can be a routing bucket.
func IsBucket(bucket int) bool { return bucket >= 0 && int64(bucket) <= math.MaxUint32 }

// BucketPolicy is what the clients in a routing bucket are to do about the
// things that their own games create. The zero value is that of a new bucket.
type BucketPolicy struct {
	// Lockdown is the mode that a script has set. Clients are told "inactive" if it is empty.
	Lockdown string
	// NoPopulation turns off the people and traffic that the clients' games create.
	NoPopulation bool
}

// BucketPolicy returns the policy of a routing bucket.
func (h *Host) BucketPolicy(bucket int) BucketPolicy { return h.policies[bucket] }

// BucketPolicies counts the buckets whose policy is not the zero value.
func (h *Host) BucketPolicies() int { return len(h.policies) }

// SetBucketPolicy changes the policy of a routing bucket, and tells the clients in it.
func (h *Host) SetBucketPolicy(bucket int, policy BucketPolicy) {
	if policy == h.policies[bucket] {
		return
	}
	if h.policies == nil {
		h.policies = map[int]BucketPolicy{}
	}
	h.policies[bucket] = policy
	if policy == (BucketPolicy{}) {
		delete(h.policies, bucket)
	}
	for p := range h.Players() {
		if p.Bucket == bucket {
			p.updatePolicy()
		}
	}
}

// policyFrame is the argument of bucket:policy.
type policyFrame struct {
	Lockdown   string
	Population bool
}

// updatePolicy tells the client the policy of its bucket, unless that is what it was last told.
func (p *Player) updatePolicy() {
	policy := p.host.policies[p.Bucket]
	if policy == p.policy {
		return
	}
	p.policy = policy
	frame := policyFrame{Lockdown: cmp.Or(policy.Lockdown, "inactive"), Population: !policy.NoPopulation}
	p.Send(wire.BucketPolicy, frame)
}

// SetBucket moves the player to a routing bucket.
func (p *Player) SetBucket(bucket int) error {
	if !IsBucket(bucket) {
		return ErrBucket
	}
	previous := p.Bucket
	if bucket == previous {
		return nil
	}

	p.announceScope(leftScope, EndBucketChange)
	p.Bucket = bucket
	p.host.Hooks.BucketChanged.Notify(p)
	p.endLeases(EndBucketChange)
	p.announceFlags()
	p.updatePolicy()
	p.host.Emit(wire.OnPlayerBucketChange, p.ID, bucket, previous)
	p.announceScope(enteredScope, EndBucketChange)
	return nil
}

// Sees reports whether another player is in this one's scope: both have a body,
// in the same routing bucket. Everyone sees themselves.
func (p *Player) Sees(other *Player) bool {
	return p == other || p.Life != nil && other.Life != nil && p.Bucket == other.Bucket
}

// scopeChange names the two events, Open77's and FiveM's, that tell of a player entering or leaving a scope.
type scopeChange struct{ event, fiveMEvent string }

var (
	enteredScope = scopeChange{event: wire.OnPlayerEnteredScope, fiveMEvent: wire.PlayerEnteredScope}
	leftScope    = scopeChange{event: wire.OnPlayerLeftScope, fiveMEvent: wire.PlayerLeftScope}
)

// announceScope emits the events of a change, both ways between the player and each other player in their scope.
// A game outside the process decides by itself who sees whom, so it has no such events.
func (p *Player) announceScope(change scopeChange, reason string) {
	h := p.host
	isHandled := h.isHandled(change.event) || h.isHandled(change.fiveMEvent)
	if !isHandled || !p.GameCan(CanExtras) {
		return
	}
	announce := func(subject, viewer *Player) {
		h.Emit(change.event, subject.ID, viewer.ID, reason)
		h.Emit(change.fiveMEvent, map[string]string{"player": strconv.Itoa(subject.ID), "for": strconv.Itoa(viewer.ID)})
	}
	for other := range h.Players() {
		if other != p && p.Sees(other) {
			announce(p, other)
			announce(other, p)
		}
	}
}
