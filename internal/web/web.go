// Package web makes resources' HTTP requests, to the hosts that the owner allows.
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

// Why a request fails.
const (
	ErrUnavailable = rt.Reason("http_unavailable")
	ErrTimeout     = rt.Reason("timeout")
	ErrFailed      = rt.Reason("request_failed")
	errURL         = rt.Reason("invalid_url")
	ErrNotAllowed  = rt.Reason("host_not_allowed")
	ErrTooLarge    = rt.Reason("response_too_large")
)

// Request is what a script asks for.
type Request struct {
	Method, Body string
	URL          string `lua:"url"`
	Headers      map[string]string
}

// Response has its headers by their names in lower case.
type Response struct {
	Status  int
	Body    string
	Headers map[string]string
}

// Backend is the host's service that makes requests. Its methods and callbacks are the loop's.
type Backend interface {
	// Check refuses a URL that may not be asked.
	Check(url string) error
	// Do makes a request that has passed Check, and calls done once.
	Do(request Request, done func(Response, error))
}

// Allow checks a URL against http.allowedHosts. named says that an entry without a * has its host.
func Allow(allowed []string, address string) (named bool, err error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return false, errURL
	}
	name, port := strings.ToLower(u.Hostname()), cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	err = fmt.Errorf("%w: %.256s is not in http.allowedHosts", ErrNotAllowed, name)
	for _, entry := range allowed {
		pattern, wantedPort, noPort := net.SplitHostPort(entry)
		if noPort != nil {
			pattern, wantedPort = strings.Trim(entry, "[]"), port
		}
		if matches, _ := path.Match(strings.ToLower(pattern), name); matches && wantedPort == port {
			named, err = named || !strings.ContainsAny(pattern, "*?["), nil
		}
	}
	return named, err
}

// notPublic is what netip does not already know to be private: this network,
// carrier NAT, reserved ranges, and IPv6 that stands for IPv4.
var notPublic = strings.Fields("0.0.0.0/8 100.64.0.0/10 192.0.0.0/24 198.18.0.0/15 240.0.0.0/4 ::/96 64:ff9b::/32 2002::/16")

// IsPublic reports an address of the internet at large.
func IsPublic(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	for _, network := range notPublic {
		if netip.MustParsePrefix(network).Contains(ip) {
			return false
		}
	}
	return ip.IsGlobalUnicast() && !ip.IsPrivate()
}

// Flatten gives headers as scripts get them.
func Flatten(header http.Header) map[string]string {
	flat := map[string]string{}
	for name, values := range header {
		flat[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return flat
}

// BackendOf returns a host's Backend, or nil if its scripts cannot make requests.
func BackendOf(h *engine.Host) Backend { return *engine.Shared[Backend](h) }

// SetBackend gives a host its Backend.
func SetBackend(h *engine.Host, backend Backend) { *engine.Shared[Backend](h) = backend }
