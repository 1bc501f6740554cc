package bags

import (
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// The bags of a server can be far more than a client's send queue holds. So while a client is behind, the host
// only notes what it owes that client. At each tick it sends as much as there is room for, with the values that
// the keys have by then. A slow client thus skips values, and ends with the same state as everyone else.

// debts is what one client has yet to be sent.
type debts struct {
	// order has the names of the bags, oldest first. It may also have names that byBag has dropped.
	order []string
	byBag map[string]*debt
}

// debt is what a client is owed of one bag: all of it, or some keys.
type debt struct {
	isWhole bool
	keys    []string
	// clearsFirst says that the client has an old copy, which it must forget.
	clearsFirst bool
}

// isBehind reports whether what there is for a client must be noted, and not sent.
func (all *Bags) isBehind(viewer *engine.Player) bool {
	return all.owed[viewer] != nil || viewer.IsCongested()
}

// debtOf returns what a client is owed of a bag, which starts as nothing.
func (all *Bags) debtOf(viewer *engine.Player, bag *Bag) *debt {
	owed := all.owed[viewer]
	if owed == nil {
		owed = &debts{byBag: map[string]*debt{}}
		all.owed[viewer] = owed
		all.schedule()
	}
	if owed.byBag[bag.Name] == nil {
		owed.byBag[bag.Name] = &debt{}
		owed.order = append(owed.order, bag.Name)
	}
	return owed.byBag[bag.Name]
}

// sendBag sends a whole bag to a client that has no copy of it, now or when there is room.
func (all *Bags) sendBag(viewer *engine.Player, bag *Bag) {
	if all.isBehind(viewer) {
		*all.debtOf(viewer, bag) = debt{isWhole: true}
	} else {
		bag.sendTo(viewer)
	}
}

// oweKey notes that a client has missed a change.
func (all *Bags) oweKey(viewer *engine.Player, bag *Bag, key string) {
	switch d := all.debtOf(viewer, bag); {
	case d.isWhole || slices.Contains(d.keys, key):
	case len(d.keys) < 2*maxKeys:
		d.keys = append(d.keys, key)
	default:
		// Keys come and go faster than the client reads, so it starts again with this bag.
		*d = debt{isWhole: true, clearsFirst: true}
	}
}

// clearCopy has a client forget a bag, with whatever it was still owed of it.
func (all *Bags) clearCopy(viewer *engine.Player, bag *Bag) {
	if owed := all.owed[viewer]; owed != nil {
		delete(owed.byBag, bag.Name)
	}
	viewer.Send(wire.StateClear, bag.Name)
}

// catchUp sends each client that is behind as much as it has room for.
func (all *Bags) catchUp() {
	if len(all.owed) == 0 {
		return
	}
	for viewer := range all.host.Players() {
		owed := all.owed[viewer]
		if owed == nil {
			continue
		}
		for len(owed.order) > 0 && !viewer.IsCongested() {
			name := owed.order[0]
			owed.order = owed.order[1:]
			if d := owed.byBag[name]; d != nil {
				delete(owed.byBag, name)
				all.pay(viewer, name, d)
			}
		}
		if len(owed.order) == 0 {
			delete(all.owed, viewer)
		} else {
			all.schedule()
		}
	}
}

// pay sends what a client is owed of a bag, which may have been emptied and forgotten since.
func (all *Bags) pay(viewer *engine.Player, name string, d *debt) {
	if d.clearsFirst {
		viewer.Send(wire.StateClear, name)
	}
	bag := all.filled[name]
	if d.isWhole && bag != nil {
		bag.sendTo(viewer)
	}
	for _, key := range d.keys {
		value := rt.Nil
		if bag != nil {
			if published, shared := bag.published(key); shared {
				value = published
			}
		}
		viewer.Send(wire.StateSet, name, key, value)
	}
}
