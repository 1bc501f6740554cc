package bags

import (
	"fmt"
	"maps"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
)

// entryBytes is about what the host keeps for a key besides its value: the entry, its change, and a share of the bag.
const entryBytes = 768

// count adds an entry to its writer's account, or with -1 takes it off.
func (e entry) count(sign int) {
	if e.writer != nil {
		e.writer.Add(sign * e.bytes)
	}
}

// forget takes a bag that has ended off its writers' accounts. Its values can still be read.
func (b *Bag) forget() {
	for key, e := range b.entries {
		e.count(-1)
		e.writer = nil
		b.entries[key] = e
	}
}

// evict deletes the values of a stopped resource if they take over half of its memory. Values outlive
// their writer, so it could otherwise never start again.
func (all *Bags) evict(stopped *engine.Instance) {
	account := stopped.LastingAccount()
	if account.Bytes() <= stopped.VM.Limits().MemoryBytes/2 || all.host.Closing() {
		return
	}
	deleted := 0
	for _, name := range slices.Sorted(maps.Keys(all.filled)) {
		bag := all.filled[name]
		for _, key := range bag.Keys() {
			if bag.entries[key].writer == account {
				all.put(bag, key, entry{})
				deleted++
			}
		}
	}
	if deleted > 0 {
		stopped.Log.Warn(fmt.Sprintf("its %d values in state bags were deleted, since they filled its memory", deleted))
	}
}
