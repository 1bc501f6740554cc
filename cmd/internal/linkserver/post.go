package linkserver

import (
	"context"
	"io"
	"net/http"
	"time"
)

// maxDiscardedBytes is how much more of a request that is too large is read, before the connection is given up.
const maxDiscardedBytes = 64 << 20

// servePost takes one batch and answers with one.
func (s *Server) servePost(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")

	reply, refused := s.exchange(r)
	var body any = reply
	if refused != nil {
		s.logRefusal(refused)
		w.WriteHeader(refused.status)
		body = refused
	}
	encoded, _ := encode(body) // Its messages have been encoded before.
	_, _ = w.Write(encoded)    // A game that misses the answer asks again.
}

func (s *Server) exchange(r *http.Request) (answer, *refusal) {
	data, err := io.ReadAll(io.LimitReader(r.Body, maxBatchBytes+1))
	if len(data) > maxBatchBytes {
		// A game that is cut off while it writes never reads the refusal, and would send the same batch for ever.
		_, _ = io.CopyN(io.Discard, r.Body, maxDiscardedBytes)
		return answer{}, tooLarge()
	}
	if err != nil {
		panic(http.ErrAbortHandler) // The connection broke. The batch is not at fault, so the game must retry it.
	}

	b, refused := parseBatch(data)
	if refused != nil {
		return answer{}, refused
	}
	current, refused := s.receive(b)
	if refused != nil {
		return answer{}, refused
	}
	if b.Wait > 0 {
		s.awaitMessage(r.Context(), current, b.waitTime())
	}
	if isClosed(current.ended) {
		return answer{}, unknownSession()
	}
	reply, _ := current.stream.answerAfter(0)
	return reply, nil
}

// awaitMessage returns when a session has a message pending, or when there is a reason to stop waiting for one.
func (s *Server) awaitMessage(ctx context.Context, current *session, wait time.Duration) {
	replaced, stop := s.listen(current, byPoll)
	defer func() { stop(ctx.Err() != nil) }()

	timeout := time.After(wait)
	for {
		reply, changed := current.stream.answerAfter(0)
		if len(reply.Messages) > 0 {
			return
		}
		select {
		case <-changed:
			continue
		case <-timeout:
		case <-replaced:
		case <-current.ended:
		case <-s.host.Loop.Closed():
		case <-ctx.Done():
		}
		return
	}
}
