// Package bags holds state bags: named values that all resources share, and that clients get a copy of.
//
// A [Handle] names a bag, and [Bags] has all the bags of a host. A write takes effect at once for scripts. Clients
// and change handlers hear of it at the next tick, which is the job of replication.go. Each value counts towards
// the memory of the resource that wrote it, which is the job of memory.go.
package bags

import (
	"errors"
	"maps"
	"regexp"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxKeys       = 64
	maxValueBytes = 4 << 10
	maxBagBytes   = 16 << 10
	maxEntityBags = 8192

	// ErrUnknown refuses a bag that has no values.
	ErrUnknown = rt.Reason("unknown_bag")
)

var validKey = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.-]{0,63}$`)

// CheckKey returns a refusal unless a text can be a key of a bag.
func CheckKey(key string) error {
	if !validKey.MatchString(key) {
		return rt.Reason("invalid_state_key")
	}
	return nil
}

// Change is what happened to a key between two ticks.
type Change struct {
	Bag *Bag
	Key string
	// Value is set at the tick. Previous is the value as of the tick before. Either is nil for an absent key.
	Value, Previous rt.Value
	// wasShared and previousJSON describe Previous as clients have it.
	wasShared    bool
	previousJSON string
}

// Bags holds all the bags of one host. It belongs to the host's loop.
type Bags struct {
	// Changed is told of each change at the next tick.
	Changed engine.Hook[*Change]

	host *engine.Host
	// filled has the bags that have been written to, by name, and entities counts the entities' bags among them.
	filled   map[string]*Bag
	entities int
	// changes wait, in the order of their first writes, for timer to publish them at the next tick.
	changes []*Change
	timer   eventloop.Timer
	// syncedBucket is the routing bucket whose bags each player's client has.
	syncedBucket map[*engine.Player]int
	// owed has the clients that are behind; see pacing.go.
	owed map[*engine.Player]*debts
}

// Of returns the bags of a host, and sets them up on the first call.
func Of(h *engine.Host) *Bags { return engine.SharedFrom(h, newBags) }

func newBags(h *engine.Host) *Bags {
	all := &Bags{
		host:         h,
		filled:       map[string]*Bag{},
		syncedBucket: map[*engine.Player]int{},
		owed:         map[*engine.Player]*debts{},
	}
	for p := range h.Players() {
		all.syncedBucket[p] = p.Bucket
	}

	all.timer.Fire = all.flush
	h.Hooks.Joined.Add(all.sendAllTo)
	h.Hooks.Left.Add(all.drop)
	h.Hooks.Stopped.Add(all.evict)
	h.Hooks.BucketChanged.Add(func(*engine.Player) { all.schedule() })
	return all
}

// Bag is the named values of the world, a player or an entity.
type Bag struct {
	Handle
	// Revision counts the writes that have changed something.
	Revision int

	// entries has the present values, and changes the keys that have been written since the last tick. Both are
	// nil until the first write.
	entries map[string]entry
	changes map[string]*Change
}

// entry is the value of one key. The zero entry stands for an absent key.
type entry struct {
	value rt.Value
	// json is the encoded value, by which two values are compared and a bag's size is measured.
	json string
	// shared says that clients get the value.
	shared bool
	// writer, unless it is nil, is the account that bytes have been added to.
	writer *engine.Account
	bytes  int
}

// Find returns the bag of a handle. For a bag that is empty or has ended, it returns a new one that is not kept.
// An entity of unknown kind stands for the vehicle, NPC or prop with its id, unless it has a bag of its own.
func (all *Bags) Find(handle Handle) *Bag {
	if bag := all.filled[handle.Name]; bag != nil && bag.Player == handle.Player {
		return bag
	}
	if handle.Kind == AnyEntity {
		for _, kind := range []string{"vehicle", "npc", "prop"} {
			if bag := all.filled[bagName(kind, handle.ID)]; bag != nil {
				return bag
			}
		}
	}
	return &Bag{Handle: handle}
}

// Get returns the value of a key, or nil. The caller must not change the value.
func (b *Bag) Get(key string) rt.Value { return b.entries[key].value }

// Keys lists the keys that have a value, in order.
func (b *Bag) Keys() []string { return slices.Sorted(maps.Keys(b.entries)) }

// published returns a key's value as of the last tick, and whether clients have it.
func (b *Bag) published(key string) (v rt.Value, shared bool) {
	if change := b.changes[key]; change != nil {
		return change.Previous, change.wasShared
	}
	return b.Get(key), b.entries[key].shared
}

// publishedKeys lists, in order, every key that may have had a value at the last tick.
func (b *Bag) publishedKeys() []string {
	keys := slices.AppendSeq(b.Keys(), maps.Keys(b.changes))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Set stores a copy of a value; nil deletes. Clients get it only if it is shared.
func (all *Bags) Set(handle Handle, key string, v rt.Value, shared bool) error {
	_, err := all.SetFor(nil, handle, key, v, shared)
	return err
}

// SetFor is Set for a value that counts towards a resource's memory. It also returns the bytes of JSON
// that it encoded, which measure its work whether or not the value is refused.
func (all *Bags) SetFor(writer *engine.Account, handle Handle, key string, v rt.Value, shared bool) (int, error) {
	if err := CheckKey(key); err != nil {
		return 0, err
	}
	bag := all.Find(handle)
	encoded, encodeErr := luajson.Encoder{MaxBytes: maxValueBytes, MendText: true}.Append(nil, v)
	if err := all.check(bag, key, v, encoded, encodeErr); err != nil {
		return len(encoded), err
	}

	old, has := bag.entries[key]
	switch {
	case rt.IsNil(v):
		if has {
			all.put(bag, key, entry{})
		}
	case old.json != string(encoded) || old.shared != shared:
		value := rt.Clone([]rt.Value{v})[0]
		bytes := entryBytes + len(encoded) + rt.Weigh(value)
		all.put(bag, key, entry{value: value, json: string(encoded), shared: shared, writer: writer, bytes: bytes})
	}
	return len(encoded), nil
}

// check refuses a value that does not fit, given the outcome of encoding it.
func (all *Bags) check(bag *Bag, key string, v rt.Value, encoded []byte, encodeErr error) error {
	size := len(key) + len(encoded)
	for other, e := range bag.entries {
		if other != key {
			size += len(other) + len(e.json)
		}
	}
	_, has := bag.entries[key]
	switch {
	case bag.hasEnded():
		return engine.ErrNoPlayer
	case errors.Is(encodeErr, rt.ErrTooLarge):
		return rt.Reason("state_value_too_large")
	case encodeErr != nil:
		return rt.Reason("state_value_not_serializable")
	case rt.IsNil(v):
		return nil
	case !has && len(bag.entries) >= maxKeys:
		return rt.Reason("bag_key_limit")
	case size > maxBagBytes:
		return rt.Reason("bag_byte_limit")
	case bag.entries == nil && bag.IsEntity() && all.entities >= maxEntityBags:
		return rt.Reason("bag_limit")
	}
	return nil
}

// put replaces the entry of a key, and notes the change for the next tick. A load that fails undoes it.
func (all *Bags) put(bag *Bag, key string, next entry) {
	old := bag.entries[key]
	if next.json == old.json && next.shared == old.shared {
		return
	}
	if bag.entries == nil {
		all.keep(bag)
	}
	all.host.Store.Remember([2]any{bag, key}, func() { all.put(bag, key, old) })

	if bag.changes[key] == nil {
		change := &Change{Bag: bag, Key: key, Previous: old.value, wasShared: old.shared, previousJSON: old.json}
		bag.changes[key] = change
		all.changes = append(all.changes, change)
		all.schedule()
	}

	old.count(-1)
	next.count(1)
	if rt.IsNil(next.value) {
		delete(bag.entries, key)
	} else {
		bag.entries[key] = next
	}
	bag.Revision++
}

// keep adds a bag to the host's, at its first write.
func (all *Bags) keep(bag *Bag) {
	bag.entries = map[string]entry{}
	bag.changes = map[string]*Change{}
	all.filled[bag.Name] = bag
	if bag.IsEntity() {
		all.entities++
	}
}
