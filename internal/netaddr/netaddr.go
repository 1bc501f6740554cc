// Package netaddr works out where a connection comes from, for the limits and bans that go by address.
package netaddr

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Parse returns the address in "IP:PORT" or in a bare IP. It returns the zero Addr for any other text.
// An IPv4 address in IPv6 form counts as IPv4, and a zone is dropped.
func Parse(endpoint string) netip.Addr {
	address, err := netip.ParseAddr(endpoint)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(endpoint)
		address = withPort.Addr()
	}
	return address.Unmap().WithZone("")
}

// Network returns the addresses that count as one machine: an IPv4 address alone, or the /64 of an IPv6 address,
// since one subscriber can use all of that. The zero Addr has the zero Prefix.
func Network(address netip.Addr) netip.Prefix {
	const subscriberBits = 64
	network, _ := address.Prefix(min(address.BitLen(), subscriberBits))
	return network
}

// Proxies are the addresses of the reverse proxies that the server trusts.
type Proxies []netip.Prefix

// ParseProxies reads a list of addresses such as "10.0.0.5", and of ranges such as "10.0.0.0/8".
func ParseProxies(list []string) (Proxies, error) {
	var proxies Proxies
	for _, item := range list {
		item = strings.TrimSpace(item)
		prefix, err := netip.ParsePrefix(item)
		if address, notBare := netip.ParseAddr(item); notBare == nil {
			prefix, err = address.Prefix(address.BitLen())
		}
		prefix = unmapPrefix(prefix)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%q is not an IP address, or a range such as 10.0.0.0/8", item)
		case prefix.Bits() == 0:
			return nil, fmt.Errorf("%q would let anyone choose their address; list only your proxies", item)
		}
		proxies = append(proxies, prefix.Masked())
	}
	return proxies, nil
}

// unmapPrefix turns a range of IPv4 addresses in IPv6 form into IPv4 form, which is what Parse returns for them.
func unmapPrefix(prefix netip.Prefix) netip.Prefix {
	const mappingBits = 96
	if !prefix.Masked().Addr().Is4In6() {
		return prefix
	}
	return netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-mappingBits)
}

// Contain reports whether an address is that of a trusted proxy.
func (p Proxies) Contain(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

// PlayerNetwork returns the network that a limit or a ban for an endpoint applies to. There is none for an
// unknown address, for loopback, or for a trusted proxy, since those may stand for every player.
func (p Proxies) PlayerNetwork(endpoint string) (network netip.Prefix, applies bool) {
	address := Parse(endpoint)
	if !address.IsValid() || address.IsLoopback() || p.Contain(address) {
		return netip.Prefix{}, false
	}
	return Network(address), true
}

// Client returns the address of the client behind a peer, given the values of its X-Forwarded-For headers.
// Each proxy adds the address that it saw on the right, and a client can write anything on the left. So the
// client is the rightmost address that is not a trusted proxy.
func (p Proxies) Client(peer netip.Addr, forwardedFor []string) netip.Addr {
	client := peer
	hops := strings.Split(strings.Join(forwardedFor, ","), ",")
	for _, hop := range slices.Backward(hops) {
		address := Parse(strings.TrimSpace(hop))
		if !p.Contain(client) || !address.IsValid() {
			break
		}
		client = address
	}
	return client
}
