// Package fetch makes resources' HTTP requests, to the hosts that the owner allows.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strings"
	"sync"
	"syscall"
	"time"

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
	errNotAllowed  = rt.Reason("host_not_allowed")
	errTooLarge    = rt.Reason("response_too_large")
)

// farewell is how long a server that is stopping waits for the requests that are left.
const farewell = 3 * time.Second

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
	err = fmt.Errorf("%w: %.256s is not in http.allowedHosts", errNotAllowed, name)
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

// Client is the Backend of a real server.
type Client struct {
	host          *engine.Host
	named, public *http.Transport
	ctx           context.Context
	abort         context.CancelFunc
	running       sync.WaitGroup
}

// Open gives the host its Backend. Close must follow the host's own.
func Open(h *engine.Host) *Client {
	transport := func(control func(_, address string, _ syscall.RawConn) error) *http.Transport {
		return &http.Transport{
			DialContext: (&net.Dialer{Control: control}).DialContext, ForceAttemptHTTP2: true,
			IdleConnTimeout: time.Minute, MaxIdleConns: 64, MaxIdleConnsPerHost: 16, MaxResponseHeaderBytes: 64 << 10,
		}
	}
	// The address is checked as it is dialled, so that no name can be made to point elsewhere.
	c := &Client{host: h, named: transport(nil), public: transport(func(_, address string, _ syscall.RawConn) error {
		if target, _ := netip.ParseAddrPort(address); !IsPublic(target.Addr()) {
			return errNotAllowed
		}
		return nil
	})}
	c.ctx, c.abort = context.WithCancel(context.Background())
	*engine.Shared[Backend](h) = c
	return c
}

// Check implements Backend.
func (c *Client) Check(url string) error {
	_, err := Allow(c.host.Config.HTTP.AllowedHosts, url)
	return err
}

// Do implements Backend. It follows no redirect.
func (c *Client) Do(request Request, done func(Response, error)) {
	client := &http.Client{Transport: c.public, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	if named, _ := Allow(c.host.Config.HTTP.AllowedHosts, request.URL); named {
		client.Transport = c.named
	}
	c.running.Go(func() {
		ctx, cancel := context.WithTimeout(c.ctx, c.host.Config.HTTP.TimeoutSeconds.Duration())
		defer cancel()
		response, err := send(ctx, client, request)
		if reason, known := errors.AsType[rt.Reason](err); known {
			err = reason
		} else if err != nil && ctx.Err() != nil {
			err = ErrTimeout
		} else if err != nil {
			c.host.Log.Named("http").Debug(fmt.Sprint("a request failed: ", cmp.Or(errors.Unwrap(err), err))) // without its URL
			err = ErrFailed
		}
		c.host.Post(func() { done(response, err) })
	})
}

func send(ctx context.Context, client *http.Client, given Request) (Response, error) {
	request, err := http.NewRequestWithContext(ctx, given.Method, given.URL, strings.NewReader(given.Body))
	if err != nil {
		return Response{}, err
	}
	for name, value := range given.Headers {
		request.Header.Set(name, value)
	}
	response, err := client.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxBodyBytes+1))
	if len(body) > MaxBodyBytes {
		return Response{}, errTooLarge
	}
	return Response{response.StatusCode, string(body), Flatten(response.Header)}, err
}

// Flatten gives headers as scripts get them.
func Flatten(header http.Header) map[string]string {
	flat := map[string]string{}
	for name, values := range header {
		flat[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return flat
}

// Close lets the requests that are left finish.
func (c *Client) Close() error {
	defer time.AfterFunc(farewell, c.abort).Stop()
	c.running.Wait()
	c.abort()
	c.named.CloseIdleConnections()
	c.public.CloseIdleConnections()
	return nil
}
