package routes

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/readyroom/readyroom/internal/lua/luajson"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxResponseBytes = 4 << 20
	// bytesPerInstruction sets what a script is charged for the body of a response.
	bytesPerInstruction = 4
	// lowestStatus and highestStatus bound the status that a script may send.
	lowestStatus  = 200
	highestStatus = 599

	errAnswered = rt.Reason("already_sent")
	errTooLarge = rt.Reason("response_too_large")
)

// response is the answer to one request. It belongs to the loop until it is finished, and then to the HTTP server.
type response struct {
	status  int
	headers map[string]string
	body    []byte
	isJSON  bool   // Some of the body was written as JSON.
	sent    bool   // The response is finished, so the script may not change it.
	finish  func() // It hands the response to the HTTP server.
}

// refusal returns the host's own answer. It tells the client nothing of the script's error.
func refusal(status int) *response {
	if status == http.StatusInternalServerError {
		return &response{status: status, body: []byte("handler_error")}
	}
	return &response{status: status, body: []byte(http.StatusText(status))}
}

// fail sends a refusal, unless the script has answered.
func (res *response) fail(status int) {
	if !res.sent {
		finish := res.finish
		*res = *refusal(status)
		finish()
	}
}

func (res *response) writeTo(w http.ResponseWriter) {
	// A browser must not take a script's text for a page, unless the script's headers say that it is one.
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if res.isJSON {
		w.Header().Set("Content-Type", "application/json")
	}
	for name, value := range res.headers {
		w.Header().Set(name, value)
	}
	w.WriteHeader(res.status)
	_, _ = w.Write(res.body)
}

// table returns the response as a script gets it. Its methods may be called with a dot or with a colon.
func (res *response) table() rt.Value {
	const methods = 5
	table := rt.NewTable(0, methods)
	method := func(name string, act func(t *rt.Thread, args []rt.Value) error) {
		table.SetField(name, rt.ToValue(func(t *rt.Thread, args ...rt.Value) error {
			if len(args) > 0 && rt.RawEqual(args[0], table.Value()) {
				args = args[1:]
			}
			if res.sent {
				return errAnswered
			}
			return act(t, append(args, rt.Nil, rt.Nil, rt.Nil)) // A missing argument counts as nil.
		}))
	}

	method("writeHead", func(_ *rt.Thread, args []rt.Value) error { return res.head(args[0], args[1]) })
	method("write", func(t *rt.Thread, args []rt.Value) error { return res.write(t, args[0]) })
	method("send", func(t *rt.Thread, args []rt.Value) error {
		return res.send(t, args, isStatus(args[0]), res.write)
	})
	// A lone number is what these two send, and not their status.
	method("text", func(t *rt.Thread, args []rt.Value) error {
		return res.send(t, args, !rt.IsNil(args[1]), res.write)
	})
	method("json", func(t *rt.Thread, args []rt.Value) error {
		return res.send(t, args, !rt.IsNil(args[1]), res.writeJSON)
	})
	return table.Value()
}

func isStatus(v rt.Value) bool { return rt.TypeName(v) == "number" }

// bodyWriter adds a value to the body of a response.
type bodyWriter func(t *rt.Thread, v rt.Value) error

// send ends the response. Its args are the body or, with hasStatus, the status, the body and any headers.
func (res *response) send(t *rt.Thread, args []rt.Value, hasStatus bool, write bodyWriter) error {
	body := args[0]
	if hasStatus {
		if err := res.head(args[0], args[2]); err != nil {
			return err
		}
		body = args[1]
	}
	if err := write(t, body); err != nil {
		return err
	}
	res.finish()
	return nil
}

// head sets the status, and the headers unless they are nil.
func (res *response) head(status, headers rt.Value) error {
	code, _ := rt.ToInt(status)
	if code < lowestStatus || code > highestStatus {
		return fmt.Errorf("the status must be from %d to %d", lowestStatus, highestStatus)
	}
	res.status = int(code)
	if rt.IsNil(headers) {
		return nil
	}
	return rt.FromValue(headers, &res.headers)
}

// write adds text to the body as it is, and any other value as JSON.
func (res *response) write(t *rt.Thread, v rt.Value) error {
	text, isText := rt.AsString(v)
	switch {
	case !isText && !rt.IsNil(v):
		return res.writeJSON(t, v)
	case len(res.body)+len(text) > maxResponseBytes:
		return errTooLarge
	}
	t.Charge(len(text) / bytesPerInstruction)
	res.body = append(res.body, text...)
	return nil
}

// writeJSON adds a value to the body as JSON.
func (res *response) writeJSON(t *rt.Thread, v rt.Value) error {
	body, err := luajson.Encoder{MaxBytes: maxResponseBytes, MendText: true}.Append(res.body, v)
	if errors.Is(err, rt.ErrTooLarge) {
		return errTooLarge
	}
	if err != nil {
		return err
	}
	t.Charge((len(body) - len(res.body)) / bytesPerInstruction)
	res.body = body
	res.isJSON = true
	return nil
}
