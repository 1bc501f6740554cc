package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readyroom/readyroom/internal/controller"
)

// consider plays an offered match, unless another host has claimed it. An
// acknowledgement that is lost only has the match offered again, and its claim then settles it.
func (m *Member) consider(ctx context.Context, offer jetstream.Msg) {
	var config struct {
		ID string `json:"match_id"`
	}
	if json.Unmarshal(offer.Data(), &config) != nil || CheckMatchID(config.ID) != nil {
		m.log.Error("dropped a queued match that is not JSON, or whose match_id is not 1 to 64 letters, digits, - and _")
		_ = offer.Term()
		return
	}
	if m.describe(ctx).State != "free" { // it was when it asked
		_ = offer.Nak()
		return
	}
	m.taken.Store(&config.ID)
	defer func() {
		m.taken.Store(nil)
		_ = m.announce(ctx) // the heartbeat does it otherwise
	}()
	var claim Match
	if m.persist(ctx, "claim a match", func(ctx context.Context) (err error) {
		err = m.announce(ctx)
		if err == nil {
			claim, err = m.claim(ctx, config.ID)
		}
		return err
	}) != nil {
		return
	}
	if claim.State == Claimed && claim.Allocation == m.link.Log.Allocation {
		m.play(ctx, config.ID, offer)
	} else if other, _, err := read[Host](ctx, m.hosts, claim.Allocation); claim.State == Claimed && other.MatchID == config.ID ||
		err != nil && !errors.Is(err, jetstream.ErrKeyNotFound) {
		_ = offer.NakWithDelay(handover) // its host may yet give it back
	} else {
		_ = offer.Ack()
	}
}

// claim gives the claim that stands, which is this host's if there was none.
func (m *Member) claim(ctx context.Context, id string) (Match, error) {
	own := Match{ID: id, State: Claimed, Allocation: m.link.Log.Allocation, Address: m.address}
	record, _ := json.Marshal(own)
	if _, err := m.claims.Create(ctx, id, record); !errors.Is(err, jetstream.ErrKeyExists) {
		return own, err
	}
	standing, _, err := read[Match](ctx, m.claims, id)
	return standing, err
}

// advance moves this host's open claim to a state or, with none, gives it up.
func (m *Member) advance(ctx context.Context, id, state, detail string) error {
	claim, revision, err := read[Match](ctx, m.claims, id)
	switch {
	case errors.Is(err, jetstream.ErrKeyNotFound), err == nil && (claim.Allocation != m.link.Log.Allocation || !claim.isOpen()):
		return nil
	case err != nil:
		return err
	case state == "":
		return m.claims.Delete(ctx, id, jetstream.LastRevision(revision))
	}
	claim.State, claim.Detail = state, detail
	record, _ := json.Marshal(claim)
	_, err = m.claims.Update(ctx, id, record, revision)
	return err
}

func (m *Member) play(ctx context.Context, id string, offer jetstream.Msg) {
	commands, err := m.nats.Subscribe(m.subject("command", id), func(request *nats.Msg) {
		_ = request.Respond(m.link.ExecuteWith(ctx, request.Data, "match_id", id)) // the asker times out otherwise
	})
	if err != nil {
		return
	}
	defer commands.Drain() //nolint:errcheck // it fails only on a closed connection
	// load_match is harmless to repeat, so it is repeated until its outcome is certain.
	var loaded reply
	if m.persist(ctx, "load a match", func(ctx context.Context) error {
		loaded = m.execute(ctx, fmt.Sprintf(`{"type": "load_match", "match": %s}`, offer.Data()))
		if slices.Contains([]string{"storage_failed", "plugin_status_timeout"}, loaded.Error.Code) {
			return &loaded.Error
		}
		return nil
	}) != nil {
		return
	}
	state, detail, settle := Playing, "", offer.Ack
	switch {
	case slices.Contains([]string{"match_in_progress", "arena_in_use", "plugin_offline"}, loaded.Error.Code):
		state, settle = "", func() error {
			defer sleep(ctx, fetchWait, nil) // so that another host gets it
			return offer.Nak()
		}
	case !loaded.OK:
		state, detail = Rejected, loaded.Error.Error()
	case loaded.Data.Repeated && loaded.Data.Phase == "post_live":
		state, detail = Rejected, "this host has played a match of that id"
	}
	m.log.Info(fmt.Sprintf("match %s: %s %s", id, cmp.Or(state, "given back: "+loaded.Error.Code), detail))
	if m.persist(ctx, "record a match", func(ctx context.Context) error { return m.advance(ctx, id, state, detail) }) == nil {
		_ = settle()
		m.await(ctx, func(state string) bool { return state != "busy" })
	}
}

// noteEnd closes the claim of a match whose end is in the stream.
func (m *Member) noteEnd(ctx context.Context, frame controller.Frame) error {
	var event struct {
		Type    string `json:"type"`
		MatchID string `json:"match_id"`
		Reason  string `json:"reason"`
	}
	if json.Unmarshal(frame.Event, &event) != nil || CheckMatchID(event.MatchID) != nil || event.Type != "map_end" && event.Type != controller.ExitEvent {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return m.advance(ctx, event.MatchID, Ended, event.Reason)
}
