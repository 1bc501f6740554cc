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

var lockdownModes = []string{"inactive", "relaxed", "strict", "full"}

func defineBuckets(a API) {
	a.Define(playerBucket, "Open77.routingBuckets.getPlayer", "GetPlayerRoutingBucket")
	a.Define(setPlayerBucket, "Open77.routingBuckets.setPlayer", "SetPlayerRoutingBucket")
	a.Define(entityBucket, "Open77.routingBuckets.getEntity", "GetEntityRoutingBucket")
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
	chargeAnnouncement(t)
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
	ids := playerIDs(t, func(p *engine.Player) bool { return p.Bucket == bucket })
	return t.Return(t.ToValue(ids))
}

func isInScope(i *engine.Instance, viewerID, subjectID int) (bool, error) {
	if viewerID <= 0 || subjectID <= 0 {
		return false, errInvalidPlayer
	}
	viewer := i.Host.Present(viewerID)
	subject := i.Host.Present(subjectID)
	return viewer != nil && subject != nil && viewer.Sees(subject), nil
}

func playersInScope(t *rt.Thread) int {
	id := int(t.IntArg(1))
	if id <= 0 {
		return t.Fail(rt.Bool(false), errInvalidPlayer)
	}
	var ids []int
	if viewer := engine.InstanceOf(t).Host.Present(id); viewer != nil {
		ids = playerIDs(t, viewer.Sees)
	}
	return t.Return(t.ToValue(ids))
}

// entityBuckets has the bucket of each entity that is not in bucket 0. The
// entities themselves belong to whichever game or resource gave out their ids.
type entityBuckets map[int]int

func entityBucket(i *engine.Instance, entity int) int {
	return (*engine.Shared[entityBuckets](i.Host))[entity]
}

func setEntityBucket(i *engine.Instance, entity, bucket int) error {
	buckets := engine.Shared[entityBuckets](i.Host)
	needsRecord := bucket != 0 && (*buckets)[entity] == 0
	switch {
	case entity <= 0:
		return errEntityID
	case !engine.IsBucket(bucket):
		return engine.ErrBucket
	case needsRecord && len(*buckets) >= maxBucketRecords:
		return errBucketRecords
	}

	i.Effect(func() { buckets.move(i.Host, entity, bucket) })
	return nil
}

// move records an entity's bucket, and announces it if it has changed.
func (buckets *entityBuckets) move(h *engine.Host, entity, bucket int) {
	previous := (*buckets)[entity]
	if bucket == 0 {
		delete(*buckets, entity)
	} else {
		put(buckets, entity, bucket)
	}
	if bucket != previous {
		h.Emit(wire.OnEntityBucketChange, entity, bucket, previous)
	}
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

// changePolicy applies a change to the policy of a routing bucket, as an effect.
func changePolicy(t *rt.Thread, bucket int, change func(*engine.BucketPolicy)) error {
	i := engine.InstanceOf(t)
	h := i.Host
	chargeAnnouncement(t)
	if !engine.IsBucket(bucket) {
		return engine.ErrBucket
	}
	needsRecord := h.BucketPolicy(bucket) == engine.BucketPolicy{}
	if needsRecord && h.BucketPolicies() >= maxBucketRecords {
		return errBucketRecords
	}

	i.Effect(func() {
		policy := h.BucketPolicy(bucket)
		change(&policy)
		h.SetBucketPolicy(bucket, policy)
	})
	return nil
}
