// Package web describes the HTTP requests of scripts, and the rules for which hosts they may reach. A Backend makes
// the requests: host/fetch has the real one, and the commands test and explore have a scripted one.
package web

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// MaxBodyBytes limits the body of a request and of a response.
const MaxBodyBytes = 256 << 10

// These are the reasons for which a request fails.
const (
	ErrUnavailable = rt.Reason("http_unavailable")
	ErrTimeout     = rt.Reason("timeout")
	ErrFailed      = rt.Reason("request_failed")
	ErrNotAllowed  = rt.Reason("host_not_allowed")
	ErrTooLarge    = rt.Reason("response_too_large")
	errURL         = rt.Reason("invalid_url")
)

// Request is what a script asks for.
type Request struct {
	Method, Body string
	URL          string `lua:"url"`
	Headers      map[string]string
}

// Response is the answer to a Request. The names of its headers are in lower case.
type Response struct {
	Status  int
	Body    string
	Headers map[string]string
}

// Backend makes the requests of a host's scripts. The loop calls its methods, and they call back on the loop.
type Backend interface {
	// Check returns an error for a URL that scripts may not ask.
	Check(url string) error
	// Do makes a request that has passed Check, and calls done once.
	Do(request Request, done func(Response, error))
}

// BackendOf returns a host's Backend, or nil if its scripts cannot make requests.
func BackendOf(h *engine.Host) Backend { return *engine.Shared[Backend](h) }

// SetBackend gives a host its Backend.
func SetBackend(h *engine.Host, backend Backend) { *engine.Shared[Backend](h) = backend }

// defaultPorts has the port of each scheme that scripts may use.
var defaultPorts = map[string]string{"http": "80", "https": "443"}

// Allow checks a URL against the entries of http.allowedHosts. named reports that an entry without a wildcard
// matches, in which case the request may reach a private address.
func Allow(allowed []string, address string) (named bool, err error) {
	u, err := url.Parse(address)
	if err != nil || defaultPorts[u.Scheme] == "" || u.Hostname() == "" {
		return false, errURL
	}
	name := strings.ToLower(u.Hostname())
	port := cmp.Or(u.Port(), defaultPorts[u.Scheme])

	matched := false
	for _, entry := range allowed {
		pattern, wantedPort, err := net.SplitHostPort(entry)
		if err != nil {
			// An entry without a port allows any port.
			pattern = strings.Trim(entry, "[]")
			wantedPort = port
		}
		nameMatches, _ := path.Match(strings.ToLower(pattern), name)
		if nameMatches && wantedPort == port {
			matched = true
			named = named || !strings.ContainsAny(pattern, "*?[")
		}
	}
	if !matched {
		return false, fmt.Errorf("%w: %.256s is not in http.allowedHosts", ErrNotAllowed, name)
	}
	return named, nil
}

// notPublic has the networks that are not public, although package netip does not call them private.
var notPublic = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),     // this network
	netip.MustParsePrefix("100.64.0.0/10"), // carrier NAT
	netip.MustParsePrefix("192.0.0.0/24"),  // protocol assignments
	netip.MustParsePrefix("198.18.0.0/15"), // benchmarking
	netip.MustParsePrefix("240.0.0.0/4"),   // reserved
	netip.MustParsePrefix("::/96"),         // IPv4-compatible
	netip.MustParsePrefix("64:ff9b::/32"),  // NAT64
	netip.MustParsePrefix("2002::/16"),     // 6to4
}

// IsPublic reports whether an address belongs to the internet at large.
func IsPublic(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	for _, network := range notPublic {
		if network.Contains(ip) {
			return false
		}
	}
	return ip.IsGlobalUnicast() && !ip.IsPrivate()
}

// FollowNoRedirect is the CheckRedirect of an http.Client that takes a redirect for the answer.
func FollowNoRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// Flatten returns headers as scripts get them: by their names in lower case, with repeated values joined.
func Flatten(header http.Header) map[string]string {
	flat := map[string]string{}
	for name, values := range header {
		flat[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return flat
}
