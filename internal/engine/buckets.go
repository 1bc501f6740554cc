package engine

import (
	"math"
	"strconv"

	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// ErrBucket refuses a number that is not a routing bucket.
const ErrBucket = rt.Reason("invalid_bucket")

// IsBucket reports a number that can be a routing bucket.
func IsBucket(bucket int) bool { return bucket >= 0 && int64(bucket) <= math.MaxUint32 }

// BucketPolicy is what the clients in a routing bucket are to do about the
// things that their own games create. The zero value is that of a new bucket.
type BucketPolicy struct {
	Lockdown     string // "" for inactive
	NoPopulation bool
}

// BucketPolicy gives that of a bucket.
func (h *Host) BucketPolicy(bucket int) BucketPolicy { return h.policies[bucket] }

// BucketPolicies counts the buckets whose policy is not the zero value.
func (h *Host) BucketPolicies() int { return len(h.policies) }

// SetBucketPolicy changes that of a bucket, and tells the clients in it.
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

// updatePolicy tells the client the policy of its bucket, unless it has the same one.
func (p *Player) updatePolicy() {
	policy := p.host.policies[p.Bucket]
	if policy == p.policy {
		return
	}
	p.policy = policy
	if policy.Lockdown == "" {
		policy.Lockdown = "inactive"
	}
	p.Send(wire.BucketPolicy, struct {
		Lockdown   string
		Population bool
	}{policy.Lockdown, !policy.NoPopulation})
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
	p.announceScope("LeftScope", EndBucketChange)
	p.Bucket = bucket
	p.host.Hooks.BucketChanged.Notify(p)
	p.endLeases(EndBucketChange)
	p.announceFlags()
	p.updatePolicy()
	p.host.Emit(wire.OnPlayerBucketChange, p.ID, bucket, previous)
	p.announceScope("EnteredScope", EndBucketChange)
	return nil
}

// Sees reports whether another player is in this one's scope: both have a body,
// in the same routing bucket. Everyone sees themselves.
func (p *Player) Sees(other *Player) bool {
	return p == other || p.Life != nil && other.Life != nil && p.Bucket == other.Bucket
}

// announceScope raises the events of a change, "EnteredScope" or "LeftScope",
// both ways between the player and each other one in their scope.
func (p *Player) announceScope(change, reason string) {
	event, fiveMEvent := "onPlayer"+change, "player"+change
	if !p.host.isHeard(event) && !p.host.isHeard(fiveMEvent) {
		return
	}
	announce := func(subject, viewer *Player) {
		p.host.Emit(event, subject.ID, viewer.ID, reason)
		p.host.Emit(fiveMEvent, map[string]string{"player": strconv.Itoa(subject.ID), "for": strconv.Itoa(viewer.ID)})
	}
	for other := range p.host.Players() {
		if other != p && p.Sees(other) {
			announce(p, other)
			announce(other, p)
		}
	}
}

// isHeard reports whether any resource handles an event, for one that is costly to make.
func (h *Host) isHeard(event string) bool {
	for _, i := range h.running {
		if i.Handles(event) {
			return true
		}
	}
	return false
}
