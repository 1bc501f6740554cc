// Package control links a host to its controller: the matchmaker or backend that sends the resources commands,
// and reads their events. Resources use Open77.controller for both.
//
// Open the link before the host starts. Close it after the host, and before the store:
//
//	h := host.New(options)
//	link := control.Open(h)
//	mux.HandleFunc("POST /control", link.ServeCommand)
//	mux.HandleFunc("GET /control/events", link.ServeEvents)
//	h.Run(ctx)
//	link.Close()
//
// The two handlers check no credentials, so put your own check in front of them. A Go program can also send a
// command with [Link.Execute].
//
// Events are numbered and kept in the host's store, and a reply is sent only when all that its command has caused
// is stored. After a crash, the next Open reports the crash in the events, together with the wills that
// resources had left.
package control

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/engine"
)

// One answer of ServeEvents has at most this many events and bytes.
const (
	pageFrames = 10000
	pageBytes  = 8 << 20
)

// Link is a host's end of the link to its controller. Its methods are for goroutines other than the loop.
type Link struct {
	link      *controller.Link
	closeOnce sync.Once
}

// Open returns the link of a host that has not started.
func Open(h *host.Host) *Link { return &Link{link: controller.Open(engine.Behind(h))} }

// Close logs the event server_exited. Call it after the host has closed. A second call does nothing.
func (l *Link) Close() { l.closeOnce.Do(l.link.Close) }

// Execute runs a command, such as `{"type": "status"}`, and returns the reply. Both are JSON objects. A command
// that fails has a reply too, with "ok": false and an "error". The wait ends with ctx, or after 15 seconds.
func (l *Link) Execute(ctx context.Context, command []byte) (reply []byte) {
	return l.link.Execute(ctx, command)
}

// ServeCommand is an HTTP handler that runs the request's body as a command, and answers with the reply.
func (l *Link) ServeCommand(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(io.LimitReader(r.Body, controller.MaxCommandBytes+1))
	if err != nil {
		http.Error(w, "the body was cut short", http.StatusBadRequest)
		return
	}
	writeJSON(w, l.Execute(r.Context(), body))
}

// ServeEvents is an HTTP handler that answers with the stored events, from the number in the query's "from" on.
// One answer has at most 10,000 events and 8 MiB.
func (l *Link) ServeEvents(w http.ResponseWriter, r *http.Request) {
	from, err := strconv.ParseUint(cmp.Or(r.URL.Query().Get("from"), "0"), 10, 64)
	if err != nil {
		http.Error(w, "from: expected a seq, a whole number from 0", http.StatusBadRequest)
		return
	}
	batch, err := l.link.Log.Read(from, pageFrames, pageBytes)
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	body, _ := json.Marshal(batch) // The events are JSON already.
	writeJSON(w, body)
}

func writeJSON(w http.ResponseWriter, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(append(body, '\n')) // If this fails, the client has gone.
}
