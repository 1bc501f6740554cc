// Package routes lets resources answer HTTP, each under /NAME/.
package routes

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/fetch"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/luajson"
)

const (
	maxOpen          = 64 // unanswered requests, for one resource
	maxResponseBytes = 4 << 20

	errAnswered = rt.Reason("response_already_sent")
)

type routes struct {
	host.Functions // by prefix
	open           int
}

// Listen gives a resource's function the paths below a prefix. The longest prefix wins.
func Listen(i *host.Instance, prefix string, fn rt.Value) error {
	if i.Host.Config.HTTPHandlers.Listen == "" {
		return rt.Reason("http_handlers_unavailable")
	}
	return host.Local[routes](i).Set(i, strings.TrimSuffix("/"+strings.Trim(prefix, "/"), "/")+"/", fn)
}

func (r *routes) find(path string) rt.Value {
	for path += "/"; path != ""; path = path[:strings.LastIndexByte(path[:len(path)-1], '/')+1] {
		if fn := r.Functions[path]; fn != nil {
			return fn.Value
		}
	}
	return nil
}

// request is what a handler gets.
type request struct {
	Method, Path, Body, Address string
	Headers, Query              map[string]string
	SetDataHandler              func(t *rt.Thread, fn *rt.Function)
}

// Handler is that of httpHandlers.listen.
func Handler(h *host.Host) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, fetch.MaxBodyBytes))
		if err != nil {
			http.Error(w, "the body is cut short, or over 256 KiB", http.StatusRequestEntityTooLarge)
			return
		}
		resource, path, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		given := request{r.Method, "/" + path, string(body), r.RemoteAddr, fetch.Flatten(r.Header), map[string]string{}, func(t *rt.Thread, fn *rt.Function) {
			t.Apply(fn, rt.String(body))
		}}
		for name, values := range r.URL.Query() {
			given.Query[name] = values[0]
		}
		answers := make(chan *response, 1)
		if h.Do(r.Context(), func() { serve(h.Resource(resource), given, answers) }) != nil {
			http.Error(w, "the server has stopped", http.StatusServiceUnavailable)
			return
		}
		answer := <-answers
		// A script's text is no page, unless it says so.
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		for name, value := range answer.headers {
			w.Header().Set(name, value)
		}
		w.WriteHeader(answer.status)
		_, _ = w.Write(answer.body)
	})
}

type response struct {
	status  int
	headers map[string]string
	body    []byte
	sent    bool
	finish  func()
}

func plain(status int) *response {
	return &response{status: status, body: []byte(http.StatusText(status))}
}

func serve(r *host.Resource, given request, answers chan<- *response) {
	if r == nil || r.Instance == nil {
		answers <- plain(http.StatusNotFound)
		return
	}
	i := r.Instance
	own := host.Local[routes](i)
	fn := own.find(given.Path)
	if fn == nil {
		answers <- plain(http.StatusNotFound)
		return
	} else if own.open >= maxOpen || i.Overloaded() {
		answers <- plain(http.StatusServiceUnavailable)
		return
	}
	res, deadline := &response{status: http.StatusOK, headers: map[string]string{}}, &host.Timer{}
	fail := func(status int) {
		if !res.sent {
			res.status, res.headers, res.body = status, nil, plain(status).body
			res.finish()
		}
	}
	own.open++
	i.SetTimer(deadline, i.Host.Config.HTTP.TimeoutSeconds.Duration(), func() { fail(http.StatusGatewayTimeout) })
	forget := i.OnClose(func() { fail(http.StatusServiceUnavailable) })
	res.finish = func() {
		res.sent = true
		own.open--
		deadline.Clear()
		forget()
		answers <- res
	}
	task := i.NewTask(host.Origin{Kind: "HTTP handler"}, fn, rt.ToValue(given), res.table())
	task.Done = func(_ []rt.Value, err error) {
		if err != nil && !errors.Is(err, host.ErrStopped) {
			fail(http.StatusInternalServerError)
		}
	}
	task.Start()
}

// table gives the response's methods, which take a dot or a colon.
func (res *response) table() rt.Value {
	table := rt.NewTable(0, 3)
	method := func(name string, act func(t *rt.Thread, args []rt.Value) error) {
		table.SetField(name, rt.ToValue(func(t *rt.Thread, args ...rt.Value) error {
			if len(args) > 0 && args[0] == table.Value() {
				args = args[1:]
			}
			if res.sent {
				return errAnswered
			}
			return act(t, append(args, rt.Nil, rt.Nil, rt.Nil))
		}))
	}
	method("writeHead", func(_ *rt.Thread, args []rt.Value) error { return res.head(args[0], args[1]) })
	method("write", func(t *rt.Thread, args []rt.Value) error { return res.write(t, args[0]) })
	method("send", func(t *rt.Thread, args []rt.Value) (err error) {
		if _, hasStatus := args[0].(rt.Int); hasStatus {
			err, args = res.head(args[0], args[2]), args[1:]
		}
		if err = cmp.Or(err, res.write(t, args[0])); err == nil {
			res.finish()
		}
		return err
	})
	return table.Value()
}

func (res *response) head(status, headers rt.Value) error {
	code, _ := rt.ToInt(status)
	if code < 200 || code > 599 {
		return errors.New("the status must be from 200 to 599")
	}
	if res.status = int(code); rt.IsNil(headers) {
		return nil
	}
	return rt.FromValue(headers, &res.headers)
}

func (res *response) write(t *rt.Thread, v rt.Value) (err error) {
	before := len(res.body)
	if text, isText := rt.AsString(v); isText && before+len(text) > maxResponseBytes {
		return rt.Reason("response_too_large")
	} else if isText {
		res.body = append(res.body, text...)
	} else if !rt.IsNil(v) {
		res.headers["Content-Type"] = "application/json"
		if res.body, err = (luajson.Encoder{MaxBytes: maxResponseBytes, MendText: true}).Append(res.body, v); err != nil {
			res.body = res.body[:before]
		}
	}
	t.Charge((len(res.body) - before) / 4)
	return err
}
