package fleet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/readyroom/readyroom/internal/storage"
)

// memory is what a host keeps in its own store, to put it back if NATS loses it. It is safe for concurrent use.
type memory struct {
	store *storage.Store
	// In claimsBucket a key is a match's id, and its record is the JSON of this host's claim. In streamsBucket a key
	// is "claims" or "events", and its record is the JSON of the time at which NATS made that stream.
	claimsBucket, streamsBucket string

	mutex   sync.Mutex
	claims  map[string]Match
	streams map[string]time.Time
}

// openMemory returns what a store has about the fleet with an Identity.
func openMemory(store *storage.Store, identity string) (*memory, error) {
	m := &memory{
		store:         store,
		claimsBucket:  storage.LogPrefix + "fleet/claims/" + identity,
		streamsBucket: storage.LogPrefix + "fleet/streams/" + identity,
	}
	var claimsErr, streamsErr error
	m.claims, claimsErr = loadBucket[Match](store, m.claimsBucket)
	m.streams, streamsErr = loadBucket[time.Time](store, m.streamsBucket)
	return m, cmp.Or(claimsErr, streamsErr)
}

func loadBucket[T any](store *storage.Store, bucket string) (map[string]T, error) {
	records := map[string]T{}
	var unreadable error
	err := store.Scan(bucket, "", func(key string, data []byte) bool {
		var record T
		if err := json.Unmarshal(data, &record); err != nil {
			unreadable = fmt.Errorf("cannot read the stored record %s of %s: %w", key, bucket, err)
		}
		records[key] = record
		return unreadable == nil
	})
	return records, cmp.Or(err, unreadable)
}

// claim returns this host's claim on a match, which has no State if there is none.
func (m *memory) claim(id string) Match {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.claims[id]
}

// claimedIDs returns the ids of the matches that this host has claimed, newest first.
func (m *memory) claimedIDs() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.SortedFunc(maps.Keys(m.claims), func(a, b string) int {
		return cmp.Or(m.claims[b].SubmittedAt.Compare(m.claims[a].SubmittedAt), cmp.Compare(a, b))
	})
}

// setClaim remembers a claim, or forgets it if its match is unclaimed.
func (m *memory) setClaim(claim Match) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if claim.State == unclaimed {
		delete(m.claims, claim.ID)
		m.store.PutNow(m.claimsBucket, claim.ID, nil)
		return
	}
	m.claims[claim.ID] = claim
	m.store.PutNow(m.claimsBucket, claim.ID, encode(claim))
}

// ifRemade calls restore if a stream was made at another time than when this host last saw it. It remembers the new
// time only once restore has succeeded.
func (m *memory) ifRemade(stream string, made time.Time, restore func() error) error {
	m.mutex.Lock()
	last, seen := m.streams[stream]
	m.mutex.Unlock()
	if last.Equal(made) {
		return nil
	}
	if seen {
		if err := restore(); err != nil {
			return err
		}
	}

	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.streams[stream] = made
	m.store.PutNow(m.streamsBucket, stream, encode(made))
	return nil
}
