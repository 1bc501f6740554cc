package control

import (
	"cmp"
	"io"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"
)

// What one GET gives at most.
const (
	pageFrames = 10000
	pageBytes  = 8 << 20
)

// ServeCommand is the handler of POST /control.
func (l *Link) ServeCommand(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(io.LimitReader(r.Body, MaxCommandBytes+1))
	if err != nil {
		http.Error(w, "the body was cut short", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(append(l.Execute(r.Context(), body), '\n'))
}

// ServeEvents is the handler of GET /control/events.
func (l *Link) ServeEvents(w http.ResponseWriter, r *http.Request) {
	from, err := strconv.ParseUint(cmp.Or(r.URL.Query().Get("from"), "0"), 10, 64)
	if err != nil {
		http.Error(w, "from: expected a seq, a whole number from 0", http.StatusBadRequest)
		return
	}
	batch, err := l.Log.Read(from, pageFrames, pageBytes)
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	body, _ := json.Marshal(batch)
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(append(body, '\n'))
}
