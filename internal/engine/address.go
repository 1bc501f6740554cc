package engine

import (
	"net/netip"

	"github.com/readyroom/readyroom/internal/netaddr"
)

// trustedProxies returns the parsed setting network.trustedProxies.
func (h *Host) trustedProxies() netaddr.Proxies {
	return SharedFrom(h, func(h *Host) netaddr.Proxies {
		proxies, _ := netaddr.ParseProxies(h.Config.Network.TrustedProxies) // The settings have been validated.
		return proxies
	})
}

// Network returns the addresses that a limit or a ban on the player's address covers. There are none for a
// player whose address is unknown, is loopback, or is that of a trusted proxy.
func (p *Player) Network() (network netip.Prefix, applies bool) {
	client, knowsAddress := p.client.(Endpointer)
	if !knowsAddress {
		return netip.Prefix{}, false
	}
	return p.host.trustedProxies().PlayerNetwork(client.Endpoint())
}
