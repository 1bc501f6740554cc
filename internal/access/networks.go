package access

import (
	"cmp"
	"math"
	"net/netip"
	"time"

	"github.com/google/btree"
)

// reasonSameAddress stands in for a ban's reason when another guest is refused. It has neither the reason, which
// may be about someone else, nor the address, since every resource hears of a refusal.
const reasonSameAddress = "a guest from your address is banned, so you need a ticket to join"

// networkBan is an entry of the index that finds bans by their network.
type networkBan struct {
	network netip.Prefix
	// end is when the ban ends, in Unix microseconds. A ban for good has the highest value.
	end        int64
	identifier string
}

func newNetworkBan(identifier string, ban Ban) networkBan {
	entry := networkBan{network: ban.Network, end: math.MaxInt64, identifier: identifier}
	if !ban.Until.IsZero() {
		entry.end = ban.Until.UnixMicro()
	}
	return entry
}

// isBefore orders the index by network, and puts each network's longest ban first.
func (a networkBan) isBefore(b networkBan) bool {
	return cmp.Or(a.network.Compare(b.network), cmp.Compare(b.end, a.end), cmp.Compare(a.identifier, b.identifier)) < 0
}

// indexNetworks builds the index from the stored bans.
func (l *List) indexNetworks() {
	const degree = 32
	l.networks = btree.NewG(degree, networkBan.isBefore)
	for identifier := range l.bans.KeysWithPrefix(GuestPrefix) {
		ban, _ := l.bans.Get(identifier)
		l.addToIndex(identifier, ban)
	}
}

func (l *List) addToIndex(identifier string, ban Ban) {
	if ban.Network.IsValid() {
		l.networks.ReplaceOrInsert(newNetworkBan(identifier, ban))
	}
}

// longestOn returns the index's first entry for a network.
func (l *List) longestOn(network netip.Prefix) (entry networkBan, found bool) {
	l.networks.AscendGreaterOrEqual(networkBan{network: network, end: math.MaxInt64}, func(first networkBan) bool {
		entry = first
		found = first.network == network
		return false
	})
	return entry, found
}

// NetworkRefusal returns why a guest may not connect from a network, or "". A guest on the whitelist may, even
// while the whitelist is off.
func (l *List) NetworkRefusal(guest string, network netip.Prefix, now time.Time) string {
	if l.Allowed.Has(guest) {
		return ""
	}
	for {
		entry, found := l.longestOn(network)
		if !found {
			return ""
		}
		ban, stands := l.BanOf(entry.identifier, now)
		if stands && newNetworkBan(entry.identifier, ban) == entry {
			return ban.messageWith(reasonSameAddress)
		}
		l.networks.Delete(entry) // The ban has run out, or was lifted during a trial.
	}
}

// Address returns the network that the ban covers as people write it, such as "203.0.113.7" or
// "2001:db8:0:1::/64". It returns "" if the ban covers none.
func (b Ban) Address() string {
	switch {
	case !b.Network.IsValid():
		return ""
	case b.Network.IsSingleIP():
		return b.Network.Addr().String()
	}
	return b.Network.String()
}
