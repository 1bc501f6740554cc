// Package bags is state that all resources share, and that clients get a copy of.
package bags

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/loop"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/luajson"
)

const (
	maxKeys       = 64
	maxValueBytes = 4 << 10
	maxBagBytes   = 16 << 10
	maxEntityBags = 4096

	// Global names the bag that belongs to no player or entity.
	Global = "global"
)

var validKey = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.-]{0,63}$`)

// Change is what happened to a key between two ticks.
type Change struct {
	Bag             *Bag
	Key             string
	Value, Previous rt.Value
	wasShared       bool
	previousJSON    string
}

// Bags are a host's.
type Bags struct {
	// Changed is told of each change at the next tick.
	Changed host.Hook[*Change]

	host     *host.Host
	filled   map[string]*Bag // by name
	entities int
	changes  []*Change
	timer    loop.Timer
}

// Of gives those of a host.
func Of(h *host.Host) *Bags {
	return host.Service(h, func(h *host.Host) *Bags {
		all := &Bags{host: h, filled: map[string]*Bag{}}
		all.timer.Fire = all.flush
		h.Hooks.Joined.Add(all.greet)
		h.Hooks.Left.Add(all.drop)
		return all
	})
}

// Handle leads to a bag, which takes no memory while it is empty.
type Handle struct {
	Name, Kind string
	// Player is the session that a player's bag belongs to, so that a kept handle never reaches the id's next owner.
	Player *host.Player
}

// Bag is named values.
type Bag struct {
	Handle
	Revision int

	entries map[string]entry
	changes map[string]*Change
}

type entry struct {
	value  rt.Value
	json   string
	shared bool
}

// PlayerHandle gives that of an id's present owner.
func PlayerHandle(h *host.Host, id int) Handle {
	return Handle{fmt.Sprint("player:", id), "player", h.Player(id)}
}

// Find gives the bag of a handle. One that is empty or has ended is not kept.
func (all *Bags) Find(handle Handle) *Bag {
	if bag := all.filled[handle.Name]; bag != nil && bag.Player == handle.Player {
		return bag
	}
	return &Bag{Handle: handle}
}

// Get gives the value of a key, which must not be changed, or nil.
func (b *Bag) Get(key string) rt.Value { return cmp.Or(b.entries[key].value, rt.Nil) }

// Keys lists them in order.
func (b *Bag) Keys() []string { return slices.Sorted(maps.Keys(b.entries)) }

func (b *Bag) isEntity() bool { return b.Kind != "player" && b.Kind != Global }

// Set stores a copy of a value; nil deletes. Clients get it only if it is shared.
func (all *Bags) Set(handle Handle, key string, v rt.Value, shared bool) error {
	bag := all.Find(handle)
	encoded, err := luajson.Encoder{MaxBytes: maxValueBytes, MendText: true}.Append(nil, v)
	size := len(key) + len(encoded)
	for other, e := range bag.entries {
		if other != key {
			size += len(other) + len(e.json)
		}
	}
	_, has := bag.entries[key]
	switch {
	case bag.Kind == "player" && (bag.Player == nil || bag.Player.Gone != ""):
		return host.ErrNoPlayer
	case !validKey.MatchString(key):
		return rt.Reason("invalid_state_key")
	case errors.Is(err, rt.ErrTooLarge):
		return rt.Reason("state_value_too_large")
	case err != nil:
		return rt.Reason("state_value_not_serializable")
	case rt.IsNil(v):
		if has {
			all.put(bag, key, entry{})
		}
		return nil
	case !has && len(bag.entries) >= maxKeys:
		return rt.Reason("bag_key_limit")
	case size > maxBagBytes:
		return rt.Reason("bag_byte_limit")
	case bag.entries == nil && bag.isEntity() && all.entities >= maxEntityBags:
		return rt.Reason("bag_limit")
	}
	all.put(bag, key, entry{rt.Clone([]rt.Value{v})[0], string(encoded), shared})
	return nil
}

func (all *Bags) put(bag *Bag, key string, next entry) {
	old := bag.entries[key]
	if next.json == old.json && next.shared == old.shared {
		return
	}
	if bag.entries == nil {
		bag.entries, bag.changes, all.filled[bag.Name] = map[string]entry{}, map[string]*Change{}, bag
		if bag.isEntity() {
			all.entities++
		}
	}
	all.host.Store.Remember([2]any{bag, key}, func() { all.put(bag, key, old) })
	if bag.changes[key] == nil {
		bag.changes[key] = &Change{Bag: bag, Key: key, Previous: bag.Get(key), wasShared: old.shared, previousJSON: old.json}
		all.changes = append(all.changes, bag.changes[key])
		all.host.Loop.Set(&all.timer, all.host.After(0))
	}
	if bag.entries[key] = next; next.value == nil {
		delete(bag.entries, key)
	}
	bag.Revision++
}

func (all *Bags) flush() {
	changes := all.changes
	all.changes = nil
	for _, change := range changes {
		bag := change.Bag
		delete(bag.changes, change.Key)
		if all.filled[bag.Name] != bag {
			continue
		}
		now := bag.entries[change.Key]
		change.Value = bag.Get(change.Key)
		if now.shared && (!change.wasShared || now.json != change.previousJSON) {
			all.host.Send(host.Everyone, "state:set", bag.Name, change.Key, now.value)
		} else if change.wasShared && !now.shared {
			all.host.Send(host.Everyone, "state:set", bag.Name, change.Key, nil)
		}
		if now.json != change.previousJSON {
			all.Changed.Tell(change)
		}
		if bag.isEntity() && len(bag.entries)+len(bag.changes) == 0 {
			delete(all.filled, bag.Name)
			all.entities--
		}
	}
}

// greet sends a joiner what the others have. What is about to change follows at the tick.
func (all *Bags) greet(p *host.Player) {
	for _, name := range slices.Sorted(maps.Keys(all.filled)) {
		bag := all.filled[name]
		if bag.Player != nil && bag.Player.Gone != "" {
			continue
		}
		for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(bag.Keys(), maps.Keys(bag.changes))))) {
			v, shared := bag.Get(key), bag.entries[key].shared
			if change := bag.changes[key]; change != nil {
				v, shared = change.Previous, change.wasShared
			}
			if shared {
				p.Send("state:set", name, key, v)
			}
		}
	}
}

// drop ends a leaver's bag once their disconnect handlers have had the chance to read it.
func (all *Bags) drop(p *host.Player) {
	if bag := all.filled[PlayerHandle(all.host, p.ID).Name]; bag != nil {
		all.host.Send(host.Everyone, "state:clear", bag.Name)
		all.host.Defer(func() {
			if all.filled[bag.Name] == bag {
				delete(all.filled, bag.Name)
			}
		})
	}
}
