package netaddr

import (
	"net/netip"
	"sync"
)

// Quota limits how many of something each network may have at once. It is safe for concurrent use.
type Quota struct {
	// Limit must be set before the first use.
	Limit int

	mutex sync.Mutex
	taken map[netip.Prefix]int
}

// Take counts one more for a network, and reports whether that is within the limit. Either way, Release must
// follow.
func (q *Quota) Take(network netip.Prefix) (isWithinLimit bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.taken == nil {
		q.taken = map[netip.Prefix]int{}
	}
	q.taken[network]++
	return q.taken[network] <= q.Limit
}

// Release counts one fewer for a network.
func (q *Quota) Release(network netip.Prefix) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.taken[network]--
	if q.taken[network] == 0 {
		delete(q.taken, network)
	}
}
