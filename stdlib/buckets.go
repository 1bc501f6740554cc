package stdlib

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// maxBucketRecords limits both the buckets that have a policy and the entities outside bucket 0.
	maxBucketRecords = 65536

	errBucketRecords = rt.Reason("quota_exceeded")
)

var lockdownModes = strings.Fields("inactive relaxed strict full")

func defineBuckets(a API) {
	a.Define(playerBucket, "Open77.routingBuckets.getPlayer", "GetPlayerRoutingBucket")
	a.Define(setPlayerBucket, "Open77.routingBuckets.setPlayer", "SetPlayerRoutingBucket")
	a.Define(func(i *engine.Instance, entity int) int { return entityBucketsOf(i)[entity] },
		"Open77.routingBuckets.getEntity", "GetEntityRoutingBucket")
	a.Define(setEntityBucket, "Open77.routingBuckets.setEntity", "SetEntityRoutingBucket")
	a.Define(setLockdownMode, "Open77.routingBuckets.setLockdownMode", "SetRoutingBucketEntityLockdownMode")
	a.Define(setPopulation, "Open77.routingBuckets.setPopulationEnabled", "SetRoutingBucketPopulationEnabled")
	a.Define(playersInBucket, "Open77.players.inBucket", "GetPlayersInBucket")
	a.Define(isInScope, "Open77.players.isInScope", "IsPlayerInScope")
	a.Define(playersInScope, "Open77.players.inScope", "GetPlayersInScope")
	a.Define(playersInScope, "Open77.players.observers", "GetPlayerObservers") // Scope is mutual.
}

func playerBucket(i *engine.Instance, id int) int {
	if p := i.Host.Player(id); p != nil {
		return p.Bucket
	}
	return 0
}

func setPlayerBucket(t *rt.Thread, i *engine.Instance, id, bucket int) error {
	t.Charge(100 + 8*i.Host.Humans())
	p, err := presentPlayer(i, id)
	if err != nil {
		return err
	}
	if !engine.IsBucket(bucket) {
		return engine.ErrBucket
	}
	i.Effect(func() { _ = p.SetBucket(bucket) })
	return nil
}

func playersInBucket(t *rt.Thread) int {
	bucket := int(t.IntArg(1))
	if !engine.IsBucket(bucket) {
		return t.Fail(rt.Bool(false), engine.ErrBucket)
	}
	ids := playerIDs(t, engine.InstanceOf(t), func(p *engine.Player) bool { return p.Bucket == bucket })
	return t.Return(t.ToValue(ids))
}

func isInScope(i *engine.Instance, viewerID, subjectID int) (bool, error) {
	if viewerID <= 0 || subjectID <= 0 {
		return false, errPlayerNumber
	}
	viewer, subject := i.Host.Present(viewerID), i.Host.Present(subjectID)
	return viewer != nil && subject != nil && viewer.Sees(subject), nil
}

func playersInScope(t *rt.Thread) int {
	i, id := engine.InstanceOf(t), int(t.IntArg(1))
	if id <= 0 {
		return t.Fail(rt.Bool(false), errPlayerNumber)
	}
	var ids []int
	if viewer := i.Host.Present(id); viewer != nil {
		ids = playerIDs(t, i, viewer.Sees)
	}
	return t.Return(t.ToValue(ids))
}

// entityBuckets has the bucket of each entity that is not in bucket 0. The
// entities themselves belong to whichever game or resource gave out their ids.
type entityBuckets map[int]int

func entityBucketsOf(i *engine.Instance) entityBuckets {
	return engine.SharedFrom(i.Host, func(*engine.Host) entityBuckets { return entityBuckets{} })
}

func setEntityBucket(i *engine.Instance, entity, bucket int) error {
	buckets := entityBucketsOf(i)
	switch {
	case entity <= 0:
		return rt.Reason("invalid_entity_id")
	case !engine.IsBucket(bucket):
		return engine.ErrBucket
	case bucket != 0 && buckets[entity] == 0 && len(buckets) >= maxBucketRecords:
		return errBucketRecords
	}
	i.Effect(func() {
		previous := buckets[entity]
		buckets[entity] = bucket
		if bucket == 0 {
			delete(buckets, entity)
		}
		if bucket != previous {
			i.Host.Emit(wire.OnEntityBucketChange, entity, bucket, previous)
		}
	})
	return nil
}

func setLockdownMode(t *rt.Thread, bucket int, mode string) error {
	if !slices.Contains(lockdownModes, mode) {
		return fmt.Errorf("%w: the mode must be one of %s", engine.ErrArgument, strings.Join(lockdownModes, ", "))
	}
	if mode == "inactive" {
		mode = ""
	}
	return changePolicy(t, bucket, func(policy *engine.BucketPolicy) { policy.Lockdown = mode })
}

func setPopulation(t *rt.Thread, bucket int, enabled bool) error {
	return changePolicy(t, bucket, func(policy *engine.BucketPolicy) { policy.NoPopulation = !enabled })
}

func changePolicy(t *rt.Thread, bucket int, change func(*engine.BucketPolicy)) error {
	i := engine.InstanceOf(t)
	h := i.Host
	t.Charge(100 + 8*h.Humans())
	if !engine.IsBucket(bucket) {
		return engine.ErrBucket
	}
	if h.BucketPolicy(bucket) == (engine.BucketPolicy{}) && h.BucketPolicies() >= maxBucketRecords {
		return errBucketRecords
	}
	i.Effect(func() {
		policy := h.BucketPolicy(bucket)
		change(&policy)
		h.SetBucketPolicy(bucket, policy)
	})
	return nil
}
