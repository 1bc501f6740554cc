// Package fetch lets a host's scripts make HTTP requests, with PerformHttpRequest and Open77.http.request.
// Without it those calls fail with http_unavailable.
//
// List the hosts that scripts may ask in the settings. Open the client before the host starts, and close it
// after the host:
//
//	settings := config.Default()
//	settings.HTTP.AllowedHosts = []string{"api.example.com"}
//	h := host.New(host.Options{Config: &settings, Modules: modules, Resources: resources})
//	defer fetch.Open(h).Close()
//	h.Run(ctx)
//
// An entry with a wildcard, such as "*.example.com", reaches only public addresses. To let scripts reach your own
// machine or network, name the host in full. No redirect is followed, and a body has at most 256 KiB.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"syscall"
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/internal/background"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/web"
	rt "github.com/readyroom/readyroom/runtime"
)

// shutdownGrace is how long a server that is stopping waits for the requests that are left.
const shutdownGrace = 3 * time.Second

// These limit the connections that a client keeps open, and the headers of a response.
const (
	idleTimeout    = time.Minute
	maxIdle        = 64
	maxIdlePerHost = 16
	maxHeaderBytes = 64 << 10
)

// Client makes the HTTP requests of one host's scripts.
type Client struct {
	host     *engine.Host
	requests *background.Group
	// anywhere serves the hosts that the settings name in full, and publicOnly those that a wildcard allows.
	anywhere, publicOnly *http.Client
}

// Open lets the scripts of a host make requests. Call it before the host starts, and Close after the host's own.
func Open(h *host.Host) *Client {
	c := &Client{
		host:       engine.Behind(h),
		requests:   background.NewGroup(h.Post),
		anywhere:   newHTTPClient(&net.Dialer{}),
		publicOnly: newHTTPClient(&net.Dialer{Control: refusePrivate}),
	}
	web.SetBackend(c.host, backend{c})
	return c
}

// Close gives the requests that are left up to 3 seconds to finish. It always returns nil.
func (c *Client) Close() error {
	c.requests.Close(shutdownGrace)
	c.anywhere.CloseIdleConnections()
	c.publicOnly.CloseIdleConnections()
	return nil
}

func newHTTPClient(dialer *net.Dialer) *http.Client {
	return &http.Client{
		CheckRedirect: web.FollowNoRedirect,
		Transport: &http.Transport{
			DialContext:            dialer.DialContext,
			ForceAttemptHTTP2:      true,
			IdleConnTimeout:        idleTimeout,
			MaxIdleConns:           maxIdle,
			MaxIdleConnsPerHost:    maxIdlePerHost,
			MaxResponseHeaderBytes: maxHeaderBytes,
		},
	}
}

// refusePrivate checks an address as it is dialled, so that no name can be made to point at a private network.
func refusePrivate(_, address string, _ syscall.RawConn) error {
	target, _ := netip.ParseAddrPort(address)
	if !web.IsPublic(target.Addr()) {
		return web.ErrNotAllowed
	}
	return nil
}

// backend is a Client as the host's scripts use it. It keeps those methods out of the Client's public ones.
type backend struct{ *Client }

// Check implements web.Backend.
func (c backend) Check(url string) error {
	_, err := web.Allow(c.host.Config.HTTP.AllowedHosts, url)
	return err
}

// Do implements web.Backend.
func (c backend) Do(request web.Request, done func(web.Response, error)) {
	settings := c.host.Config.HTTP
	client := c.publicOnly
	if named, _ := web.Allow(settings.AllowedHosts, request.URL); named {
		client = c.anywhere
	}

	c.requests.Go(func(ctx context.Context) func() {
		ctx, cancel := context.WithTimeout(ctx, settings.TimeoutSeconds.Duration())
		defer cancel()
		response, err := send(ctx, client, request)
		if err != nil {
			err = c.reasonFor(ctx, err)
		}
		return func() { done(response, err) }
	})
}

// reasonFor returns what a script is told about a request that has failed.
func (c *Client) reasonFor(ctx context.Context, err error) rt.Reason {
	if reason, known := errors.AsType[rt.Reason](err); known {
		return reason
	}
	if ctx.Err() != nil {
		return web.ErrTimeout
	}
	// The outer error has the URL, which may hold a secret.
	cause := cmp.Or(errors.Unwrap(err), err)
	c.host.Log.Named("http").Debug("a request failed: " + cause.Error())
	return web.ErrFailed
}

func send(ctx context.Context, client *http.Client, given web.Request) (web.Response, error) {
	request, err := http.NewRequestWithContext(ctx, given.Method, given.URL, strings.NewReader(given.Body))
	if err != nil {
		return web.Response{}, err
	}
	for name, value := range given.Headers {
		request.Header.Set(name, value)
	}

	response, err := client.Do(request)
	if err != nil {
		return web.Response{}, err
	}
	defer response.Body.Close()

	body, err := io.ReadAll(io.LimitReader(response.Body, web.MaxBodyBytes+1))
	if len(body) > web.MaxBodyBytes {
		return web.Response{}, web.ErrTooLarge
	}
	return web.Response{Status: response.StatusCode, Body: string(body), Headers: web.Flatten(response.Header)}, err
}
