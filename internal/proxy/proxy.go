// Package proxy undoes what a reverse proxy does to a request, so that handlers see it as the client sent it.
package proxy

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/netaddr"
)

const forwardedFor = "X-Forwarded-For"

// Front is what the settings say stands in front of a server. It is safe for concurrent use.
type Front struct {
	Proxies netaddr.Proxies
	// origin is that of network.publicUrl as a browser writes it, and host is its host part. Both may be empty.
	origin, host string
}

// NewFront reads settings that have been validated.
func NewFront(settings *config.Network) *Front {
	front := &Front{}
	front.Proxies, _ = netaddr.ParseProxies(settings.TrustedProxies)
	if public, err := url.Parse(settings.PublicURL); err == nil && public.Host != "" {
		defaultPort := ":80"
		if public.Scheme == "https" {
			defaultPort = ":443"
		}
		front.host = strings.TrimSuffix(public.Host, defaultPort)
		front.origin = public.Scheme + "://" + front.host
	}
	return front
}

// Restore returns a request with the client's address in place of a trusted proxy's. The port of such an address
// is 0, since proxies do not pass it on.
//
// A proxy may also have replaced the Host header, which checks of a page's origin compare with. So a request from
// a page of the public URL gets that URL's host back.
func (f *Front) Restore(r *http.Request) *http.Request {
	restored := *r
	peer := netaddr.Parse(r.RemoteAddr)
	if client := f.Proxies.Client(peer, r.Header.Values(forwardedFor)); client != peer {
		restored.RemoteAddr = netip.AddrPortFrom(client, 0).String()
	}
	if origin := r.Header.Get("Origin"); f.origin != "" && strings.EqualFold(origin, f.origin) {
		restored.Host = origin[len(origin)-len(f.host):]
	}
	return &restored
}

// Advice returns what the owner should change if a request looks as if it came through a proxy that hides its
// clients, and otherwise "". Only a peer on this machine or a private network is taken for the owner's proxy.
func (f *Front) Advice(r *http.Request) string {
	peer := netaddr.Parse(r.RemoteAddr)
	isForwarded := r.Header.Get(forwardedFor) != ""
	if !isForwarded || f.Proxies.Contain(peer) || !peer.IsLoopback() && !peer.IsPrivate() {
		return ""
	}
	return "requests from " + peer.String() + " have " + forwardedFor + ". If that is your proxy, add it to " +
		"network.trustedProxies; until then all players behind it share its address"
}
