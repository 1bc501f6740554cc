package stdlib

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/fetch"
	"github.com/readyroom/readyroom/host/routes"
	rt "github.com/readyroom/readyroom/runtime"
)

const maxRequestsInFlight = 16

func defineHTTP(a api) {
	a.needing("http.request").define(httpRequest, "Open77.http.request", "PerformHttpRequest")
	a.needing("http.serve").define(func(i *host.Instance, prefix string, fn *rt.Function) error { return routes.Listen(i, prefix, fn) }, "Open77.http.listen")
	a.needing("http.serve").define(func(i *host.Instance, fn *rt.Function) error { return routes.Listen(i, "/", fn) }, "SetHttpHandler")
}

type requestsInFlight int

func httpRequest(t *rt.Thread, i *host.Instance, url string, callback **rt.Function, method, body *string, headers *map[string]string) error {
	request := fetch.Request{
		Method: strings.ToUpper(cmp.Or(orDefault(method, ""), "GET")), URL: url, Body: orDefault(body, ""), Headers: orDefault(headers, nil),
	}
	t.Charge(5000)
	i.CheckTaskQuota(t)
	backend, inFlight := host.Service[fetch.Backend](i.Host, nil), host.Local[requestsInFlight](i)
	*inFlight++
	answer := newPending(i, i.Host.Config.HTTP.TimeoutSeconds.Duration()+time.Second, fetch.ErrTimeout, func() { *inFlight-- })
	var refusal error
	switch {
	case backend == nil:
		refusal = fmt.Errorf("%w: http.allowedHosts is empty", fetch.ErrUnavailable)
	case *inFlight > maxRequestsInFlight:
		refusal = rt.Reason("too_many_requests")
	case len(request.Body) > fetch.MaxBodyBytes:
		refusal = rt.Reason("request_too_large")
	default:
		refusal = backend.Check(url)
	}
	if refusal != nil {
		answer.finish(nil, reasonOf(noteCause(t, refusal)))
	} else {
		i.Effect(func() {
			backend.Do(request, func(r fetch.Response, err error) {
				answer.finish([]rt.Value{rt.Int(r.Status), rt.String(r.Body), rt.ToValue(r.Headers)}, err)
			})
		})
	}
	if callback != nil {
		answer.then(t, func(t *rt.Thread, values []rt.Value) {
			if answer.state != resolved {
				values = []rt.Value{rt.Int(0), rt.Nil, rt.NewTable(0, 0).Value(), values[1]}
			}
			t.Apply(*callback, values...)
		}, *callback)
	}
	return refusal
}
