package console

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// remoteTimeout is long enough for a large backup.
const remoteTimeout = 10 * time.Minute

// RemoteRequest is the body of POST /exec.
type RemoteRequest struct {
	Line string `json:"line"`
	// Files has the text for each argument @FILE. The server reads none of its own for a remote line.
	Files map[string]string `json:"files,omitempty"`
}

// RemoteReply is the answer.
type RemoteReply struct {
	Lines []string `json:"lines"`
	Error string   `json:"error,omitempty"`
}

// Text gives the reply as the console prints it.
func (r RemoteReply) Text() string {
	var text strings.Builder
	for _, line := range r.Lines {
		text.WriteString(line + "\n")
	}
	if r.Error != "" {
		text.WriteString(r.Error + "\n")
	}
	return text.String()
}

// ExecuteRemote runs a line that came over the network.
func (c *Console) ExecuteRemote(ctx context.Context, request RemoteRequest, origin string) (reply RemoteReply) {
	ctx, cancel := context.WithTimeout(ctx, remoteTimeout)
	defer cancel()
	var err error
	reply.Lines, err = c.Execute(ctx, Request{Line: request.Line, Files: request.Files, Origin: origin})
	if err != nil {
		reply.Error = ErrorLine(err)
	}
	return reply
}

// ServeExec is the handler of POST /exec. The caller checks the token.
func (c *Console) ServeExec(w http.ResponseWriter, r *http.Request) {
	var request RemoteRequest
	if !ReadJSON(w, r, &request) {
		return
	}
	scheme := "http://"
	if r.TLS != nil {
		scheme = "https://"
	}
	WriteJSON(w, c.ExecuteRemote(r.Context(), request, cmp.Or(r.Header.Get("Origin"), scheme+r.Host)))
}

// ReadJSON reads a request's body, or answers that it cannot.
func ReadJSON(w http.ResponseWriter, r *http.Request, target any) bool {
	err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, 8*MaxLineBytes), target)
	if err != nil {
		http.Error(w, "the body is not the JSON object that this route takes, or is over 8 MiB", http.StatusBadRequest)
	}
	return err == nil
}

// WriteJSON answers a request.
func WriteJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, value, jsontext.AllowInvalidUTF8(true)) // only a client that has gone fails it
}
