package linkserver

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

// servePost takes one batch and answers with one.
func (s *Server) servePost(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")

	reply, refused := s.exchange(w, r)
	var body any = reply
	if refused != nil {
		s.logRefusal(refused)
		w.WriteHeader(refused.status)
		body = refused
	}
	encoded, _ := encode(body) // Its messages have been encoded before.
	_, _ = w.Write(encoded)    // A game that misses the answer asks again.
}

func (s *Server) exchange(w http.ResponseWriter, r *http.Request) (answer, *refusal) {
	if r.ContentLength > maxBatchBytes {
		return answer{}, tooLarge()
	}
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBatchBytes))
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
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
