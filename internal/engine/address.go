package engine

import (
	"net/netip"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/readyroom/readyroom/internal/netaddr"
)

// AddressPermission lets a resource read where players connect from.
const AddressPermission = "players.identity.sensitive"

// How long, and for how many guests, the host remembers where a guest was, so that a ban can cover that address.
// The time is short because providers pass addresses on to other people.
const (
	guestMemory         = time.Hour
	maxRememberedGuests = 10_000
)

// trustedProxies returns the parsed setting network.trustedProxies.
func (h *Host) trustedProxies() netaddr.Proxies {
	return SharedFrom(h, func(h *Host) netaddr.Proxies {
		proxies, _ := netaddr.ParseProxies(h.Config.Network.TrustedProxies) // The settings have been validated.
		return proxies
	})
}

// Endpoint returns the "ip:port" that the player connects from, or "" if their client does not know it.
func (p *Player) Endpoint() string {
	if client, knowsAddress := p.client.(Endpointer); knowsAddress {
		return client.Endpoint()
	}
	return ""
}

// Network returns the addresses that a limit or a ban on the player's address covers. There are none for a
// player whose address is unknown, is loopback, or is that of a trusted proxy.
func (p *Player) Network() (network netip.Prefix, applies bool) {
	return p.host.trustedProxies().PlayerNetwork(p.Endpoint())
}

// guestNetwork is Network for a guest. Limits and bans by address apply to nobody else.
func (p *Player) guestNetwork() (network netip.Prefix, applies bool) {
	if !p.IsGuest() {
		return netip.Prefix{}, false
	}
	return p.Network()
}

// IsGuestFrom reports whether the player is a guest who connects from a network.
func (p *Player) IsGuestFrom(network netip.Prefix) bool {
	own, applies := p.guestNetwork()
	return applies && own == network
}

// guestAddresses is what the host knows of where guests connect from.
type guestAddresses struct {
	// seats counts the admitted guests of each network that has any.
	seats map[netip.Prefix]int
	// recent has, by identifier, the guests who lately began to join or left. It is never stored.
	recent *simplelru.LRU[string, sighting]
}

// sighting is the name and the network that a guest had at some time of the loop.
type sighting struct {
	name    string
	network netip.Prefix
	at      time.Duration
}

func (h *Host) guestAddresses() *guestAddresses {
	return SharedFrom(h, func(*Host) *guestAddresses {
		recent, _ := simplelru.NewLRU[string, sighting](maxRememberedGuests, nil) // Only a size of 0 fails.
		return &guestAddresses{seats: map[netip.Prefix]int{}, recent: recent}
	})
}

// countAtAddress adds a change to the count of the guests at the player's address, if the player is a guest.
func (p *Player) countAtAddress(change int) {
	network, applies := p.guestNetwork()
	if !applies {
		return
	}
	seats := p.host.guestAddresses().seats
	seats[network] += change
	if seats[network] == 0 {
		delete(seats, network)
	}
}

// rememberAddress notes where a guest is, for a ban that is made while they are not on.
func (p *Player) rememberAddress() {
	if network, applies := p.guestNetwork(); applies {
		seen := sighting{name: p.Name, network: network, at: p.host.Loop.Now()}
		p.host.guestAddresses().recent.Add(p.Identifier, seen)
	}
}

// lastSighting returns the name and guest network of whoever has an identifier, if they are on or are a
// remembered guest. Otherwise it returns the zero value.
func (h *Host) lastSighting(identifier string) sighting {
	if p := h.byIdentifier[identifier]; p != nil {
		network, _ := p.guestNetwork()
		return sighting{name: p.Name, network: network, at: h.Loop.Now()}
	}
	seen, found := h.guestAddresses().recent.Peek(identifier)
	if !found || h.Loop.Now()-seen.at > guestMemory {
		return sighting{}
	}
	return seen
}
