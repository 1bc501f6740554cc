package fleet

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"

	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/logs"
)

// consider plays an offered match, unless another host has claimed it. It ignores errors in answering the offer:
// if an answer is lost, the match is offered again, and its claim then settles the matter.
func (m *Member) consider(ctx context.Context, offer jetstream.Msg) {
	id, valid := matchIDIn(offer.Data())
	if !valid {
		m.log.Error("dropped a queued match that is not JSON, " +
			"or whose match_id is not 1 to 64 letters, digits, - and _")
		_ = offer.Term()
		return
	}
	// The host was free when it asked for a match, but may have changed since.
	if m.describe(ctx).State != hostFree {
		_ = offer.Nak()
		return
	}

	// The host announces the match before it claims it, so that the claim never looks lost.
	m.taken.Store(&id)
	defer func() {
		m.taken.Store(nil)
		_ = m.announce(ctx) // If this fails, the next heartbeat does it.
	}()
	claim, err := retry(ctx, m.logFor(id), "claim a match", func(ctx context.Context) (Match, error) {
		if err := m.announce(ctx); err != nil {
			return Match{}, err
		}
		return m.claim(ctx, id)
	})
	if err != nil {
		return
	}

	switch {
	case claim.State == Claimed && claim.Allocation == m.allocation():
		m.play(ctx, id, offer)
	case m.mayBeGivenBack(ctx, claim):
		_ = offer.NakWithDelay(handover)
	default:
		_ = offer.Ack()
	}
}

// matchIDIn returns the id of the match that the JSON of a config or an event names, and whether it is valid.
func matchIDIn(data []byte) (id string, valid bool) {
	var fields struct {
		ID string `json:"match_id"`
	}
	err := json.Unmarshal(data, &fields)
	return fields.ID, err == nil && CheckMatchID(fields.ID) == nil
}

// claim returns the claim on a match. If there was none, it is a new claim by this host.
func (m *Member) claim(ctx context.Context, id string) (Match, error) {
	own := Match{ID: id, State: Claimed, Allocation: m.allocation(), Address: m.address}
	_, err := m.claims.Create(ctx, id, encode(own))
	if !errors.Is(err, jetstream.ErrKeyExists) {
		return own, err
	}
	existing, _, err := read[Match](ctx, m.claims, id)
	return existing, err
}

// mayBeGivenBack reports whether the host that has claimed a match may still be loading it, and so may yet give
// it back. The match must then stay in the queue.
func (m *Member) mayBeGivenBack(ctx context.Context, claim Match) bool {
	claimant, _, err := read[Host](ctx, m.hosts, claim.Allocation)
	if err != nil {
		return !errors.Is(err, jetstream.ErrKeyNotFound)
	}
	return claim.State == Claimed && claimant.MatchID == claim.ID
}

// play loads a match that this host has claimed, records the outcome, and passes the match's commands on until the
// host is rid of it.
func (m *Member) play(ctx context.Context, id string, offer jetstream.Msg) {
	commands, err := m.nats.Subscribe(m.subject("command", id), func(request *nats.Msg) {
		reply := m.link.ExecuteWith(ctx, request.Data, controller.MatchField, id)
		_ = request.Respond(reply) // If this fails, the sender times out.
	})
	if err != nil {
		return
	}
	defer commands.Drain() //nolint:errcheck // It fails only on a closed connection.

	log := m.logFor(id)
	verdict, err := retry(ctx, log, "load a match", func(ctx context.Context) (Verdict, error) {
		return m.gamemode.Load(m.sender(ctx), offer.Data())
	})
	if err != nil {
		return
	}

	state := stateAfter(verdict.Outcome)
	if state == unclaimed {
		log.Info(fmt.Sprintf("match %s: given back: %s", id, verdict.Why))
	} else {
		log.Info(fmt.Sprintf("match %s: %s %s", id, state, verdict.Why))
	}
	record := func(ctx context.Context) (any, error) { return nil, m.updateClaim(ctx, id, state, verdict.Why) }
	if _, err := retry(ctx, log, "record a match", record); err != nil {
		return
	}

	if state == unclaimed {
		_ = offer.Nak()
		sleep(ctx, fetchWait, nil) // The pause lets another host get the match.
	} else {
		_ = offer.Ack()
	}
	m.awaitState(ctx, func(state string) bool { return state != hostBusy })
}

// stateAfter returns the state that an outcome gives a claim.
func stateAfter(outcome Outcome) string {
	switch outcome {
	case Accept:
		return Playing
	case Reject:
		return Rejected
	default:
		return unclaimed
	}
}

// updateClaim moves this host's open claim on a match to a state. It does nothing if the host has no such claim.
func (m *Member) updateClaim(ctx context.Context, id, state, detail string) error {
	claim, revision, err := read[Match](ctx, m.claims, id)
	switch {
	case errors.Is(err, jetstream.ErrKeyNotFound):
		return nil
	case err != nil:
		return err
	case claim.Allocation != m.allocation() || !claim.isOpen():
		return nil
	case state == unclaimed:
		return m.claims.Delete(ctx, id, jetstream.LastRevision(revision))
	}

	claim.State = state
	claim.Detail = detail
	_, err = m.claims.Update(ctx, id, encode(claim), revision)
	return err
}

// logFor returns the logger for entries about a match.
func (m *Member) logFor(id string) *zap.Logger { return m.log.With(logs.Match(id)) }
