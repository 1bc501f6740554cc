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
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/web"
	rt "github.com/readyroom/readyroom/runtime"
)

// farewell is how long a server that is stopping waits for the requests that are left.
const farewell = 3 * time.Second

// Client makes the HTTP requests of one host's scripts.
type Client struct {
	host          *engine.Host
	named, public *http.Transport
	ctx           context.Context
	abort         context.CancelFunc
	running       sync.WaitGroup
}

// backend is a Client as the host's scripts use it. It keeps those methods out of the Client's public ones.
type backend struct{ *Client }

// Open lets the scripts of a host make requests. Call it before the host starts, and Close after the host's own.
func Open(public *host.Host) *Client {
	h := engine.Behind(public)
	transport := func(control func(_, address string, _ syscall.RawConn) error) *http.Transport {
		return &http.Transport{
			DialContext: (&net.Dialer{Control: control}).DialContext, ForceAttemptHTTP2: true,
			IdleConnTimeout: time.Minute, MaxIdleConns: 64, MaxIdleConnsPerHost: 16, MaxResponseHeaderBytes: 64 << 10,
		}
	}
	// The address is checked as it is dialled, so that no name can be made to point elsewhere.
	c := &Client{host: h, named: transport(nil), public: transport(func(_, address string, _ syscall.RawConn) error {
		if target, _ := netip.ParseAddrPort(address); !web.IsPublic(target.Addr()) {
			return web.ErrNotAllowed
		}
		return nil
	})}
	c.ctx, c.abort = context.WithCancel(context.Background())
	web.SetBackend(h, backend{c})
	return c
}

// Check implements Backend.
func (c backend) Check(url string) error {
	_, err := web.Allow(c.host.Config.HTTP.AllowedHosts, url)
	return err
}

// Do implements Backend. It follows no redirect.
func (c backend) Do(request web.Request, done func(web.Response, error)) {
	client := &http.Client{Transport: c.public, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	if named, _ := web.Allow(c.host.Config.HTTP.AllowedHosts, request.URL); named {
		client.Transport = c.named
	}
	c.running.Go(func() {
		ctx, cancel := context.WithTimeout(c.ctx, c.host.Config.HTTP.TimeoutSeconds.Duration())
		defer cancel()
		response, err := send(ctx, client, request)
		if reason, known := errors.AsType[rt.Reason](err); known {
			err = reason
		} else if err != nil && ctx.Err() != nil {
			err = web.ErrTimeout
		} else if err != nil {
			c.host.Log.Named("http").Debug(fmt.Sprint("a request failed: ", cmp.Or(errors.Unwrap(err), err))) // without its URL
			err = web.ErrFailed
		}
		c.host.Post(func() { done(response, err) })
	})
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

// Close lets the requests that are left finish.
func (c *Client) Close() error {
	defer time.AfterFunc(farewell, c.abort).Stop()
	c.running.Wait()
	c.abort()
	c.named.CloseIdleConnections()
	c.public.CloseIdleConnections()
	return nil
}
