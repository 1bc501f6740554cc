package bags

import (
	"fmt"
	"maps"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/logs"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// A player's bag reaches only the clients in that player's routing bucket, and
// every other bag reaches all. Clients are brought up to date at the tick.

// schedule has the next tick tell clients and handlers what has changed.
func (all *Bags) schedule() { all.host.Loop.Set(&all.timer, all.host.After(0)) }

// flush runs at the tick, and publishes all that has changed since the last one.
func (all *Bags) flush() {
	changes := all.changes
	all.changes = nil
	for _, change := range changes {
		all.publish(change)
	}
	all.followMoves()
	all.catchUp()
}

// publish tells clients and handlers of a change, unless the key is back as it was or the bag has ended.
func (all *Bags) publish(change *Change) {
	bag := change.Bag
	delete(bag.changes, change.Key)
	if all.filled[bag.Name] != bag {
		return
	}

	now := bag.entries[change.Key]
	change.Value = now.value
	differs := now.json != change.previousJSON
	if now.shared && (differs || !change.wasShared) {
		all.sendKey(bag, change.Key, now.value)
	} else if change.wasShared && !now.shared {
		all.sendKey(bag, change.Key, rt.Nil)
	}
	if differs {
		all.Changed.Notify(change)
	}

	if bag.IsEntity() && len(bag.entries)+len(bag.changes) == 0 {
		delete(all.filled, bag.Name)
		all.entities--
	}
}

// hasCopy reports whether a player's client has been sent a bag.
func (all *Bags) hasCopy(viewer *engine.Player, bag *Bag) bool {
	return bag.Player == nil || all.syncedBucket[viewer] == all.syncedBucket[bag.Player]
}

// sendKey sends a value to the clients that have a copy of its bag, and may still see it.
func (all *Bags) sendKey(bag *Bag, key string, v rt.Value) {
	frame, err := all.host.Frame(wire.StateSet, []rt.Value{rt.String(bag.Name), rt.String(key), v})
	if err != nil {
		log := all.host.Log
		if bag.Player != nil {
			log = log.With(logs.Player(bag.Player.ID))
		}
		log.Error(fmt.Sprintf("cannot send %s of the state bag %s: %s", key, bag.Name, err))
		return
	}
	for viewer := range all.host.Players() {
		maySee := bag.Player == nil || viewer.Bucket == bag.Player.Bucket
		switch {
		case !maySee || !all.hasCopy(viewer, bag):
		case all.isBehind(viewer):
			all.oweKey(viewer, bag, key)
		default:
			viewer.SendFrame(frame)
		}
	}
}

// followMoves sends or clears the copies of players' bags, for each pair of players that a change of bucket has
// brought together or parted.
func (all *Bags) followMoves() {
	var movers []*engine.Player
	for p := range all.host.Players() {
		if all.hasMoved(p) {
			movers = append(movers, p)
		}
	}
	for _, mover := range movers {
		for other := range all.host.Players() {
			all.updateCopy(mover, other)
			if !all.hasMoved(other) {
				all.updateCopy(other, mover)
			}
		}
	}
	for _, mover := range movers {
		all.syncedBucket[mover] = mover.Bucket
	}
}

// hasMoved reports whether a player has changed bucket since their client was last brought up to date.
func (all *Bags) hasMoved(p *engine.Player) bool {
	return p.Gone == "" && all.syncedBucket[p] != p.Bucket
}

// updateCopy sends a viewer the bag of a player who has come into their bucket, or clears that of one who has left it.
func (all *Bags) updateCopy(viewer, owner *engine.Player) {
	maySee := viewer.Bucket == owner.Bucket
	had := all.syncedBucket[viewer] == all.syncedBucket[owner]
	if maySee == had {
		return
	}
	bag := all.filled[playerBagName(owner.ID)]
	if bag == nil {
		return
	}

	if maySee {
		all.sendBag(viewer, bag)
	} else {
		all.clearCopy(viewer, bag)
	}
}

// sendTo sends a bag as the other clients have it. What is about to change follows at the tick.
func (b *Bag) sendTo(viewer *engine.Player) {
	for _, key := range b.publishedKeys() {
		if v, shared := b.published(key); shared {
			viewer.Send(wire.StateSet, b.Name, key, v)
		}
	}
}

// sendAllTo sends a joiner the bags that they may see. Those of entities come last, since there may be thousands.
func (all *Bags) sendAllTo(p *engine.Player) {
	all.syncedBucket[p] = p.Bucket
	var entities []*Bag
	for _, name := range slices.Sorted(maps.Keys(all.filled)) {
		switch bag := all.filled[name]; {
		case bag.IsEntity():
			entities = append(entities, bag)
		case !bag.hasEnded() && all.hasCopy(p, bag):
			all.sendBag(p, bag)
		}
	}
	for _, bag := range entities {
		all.sendBag(p, bag)
	}
}

// drop ends a leaver's bag once their disconnect handlers have had the chance to read it.
func (all *Bags) drop(p *engine.Player) {
	defer delete(all.syncedBucket, p)
	delete(all.owed, p)
	bag := all.filled[playerBagName(p.ID)]
	if bag == nil {
		return
	}
	for viewer := range all.host.Players() {
		if all.hasCopy(viewer, bag) {
			all.clearCopy(viewer, bag)
		}
	}
	all.host.Defer(func() { all.end(bag) })
}

// end deletes a leaver's bag, and tells the change handlers that each of its keys has gone.
func (all *Bags) end(bag *Bag) {
	if all.filled[bag.Name] == bag {
		delete(all.filled, bag.Name)
	}
	bag.forget()
	for _, key := range bag.publishedKeys() {
		if previous, _ := bag.published(key); !rt.IsNil(previous) {
			all.Changed.Notify(&Change{Bag: bag, Key: key, Value: rt.Nil, Previous: previous})
		}
	}
}
