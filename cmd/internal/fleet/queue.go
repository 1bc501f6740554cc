package fleet

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// ErrUnknownMatch is the error for an id that is neither queued nor claimed.
var ErrUnknownMatch = errors.New("the fleet has no such match")

// QueuedMatch is a config in the queue.
type QueuedMatch struct {
	ID          string    `json:"match_id"`
	ConfigHash  string    `json:"config_sha256"`
	SubmittedAt time.Time `json:"submitted_at"`

	seq uint64 // It is the config's place in the stream.
}

// Queue is an organiser's view of the queued matches. It reads each config once, however many matches are submitted
// or cancelled through it. It is not safe for concurrent use.
//
// A match gets its claim before it leaves the queue. So whoever reads the queue first and the claim second finds
// every match in at least one of them, and the claim says whether a config that was read is still waiting.
type Queue struct {
	fleet *Fleet
	// copies has the configs of each id, oldest first. Only a program that publishes to NATS itself can make an id
	// have several waiting.
	copies map[string][]QueuedMatch
	// lastSeq is the place in the stream up to which copies is complete.
	lastSeq uint64
}

// Queue returns a new view of the queue.
func (f *Fleet) Queue() *Queue { return &Queue{fleet: f, copies: map[string][]QueuedMatch{}} }

// readNew reads the configs that were queued since its last call.
func (q *Queue) readNew(ctx context.Context) error {
	info, err := q.fleet.matches.Info(ctx)
	if err != nil {
		return err
	}
	if info.State.LastSeq < q.lastSeq { // The stream has been made again.
		*q = *q.fleet.Queue()
	}

	orTheNext := jetstream.WithGetMsgSubject(q.fleet.subject("matches"))
	for q.lastSeq < info.State.LastSeq {
		message, err := q.fleet.matches.GetMsg(ctx, q.lastSeq+1, orTheNext)
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			q.lastSeq = info.State.LastSeq
			break
		}
		if err != nil {
			return err
		}

		q.lastSeq = message.Sequence
		if id, valid := matchIDIn(message.Data); valid {
			q.copies[id] = append(q.copies[id], QueuedMatch{
				ID:          id,
				ConfigHash:  hashOf(message.Data),
				SubmittedAt: message.Time.UTC(),
				seq:         message.Sequence,
			})
		}
	}
	return nil
}

// waiting returns the configs of an id that a host may still take, given the id's claim if it has one.
func (q *Queue) waiting(id string, claim Match, claimed bool) []QueuedMatch {
	settled := func(queued QueuedMatch) bool { return claimed && claim.covers(queued.SubmittedAt) }
	return slices.DeleteFunc(slices.Clone(q.copies[id]), settled)
}

// find returns the waiting configs of an id, and its claim. The claim has no State if there is none.
func (q *Queue) find(ctx context.Context, id string) ([]QueuedMatch, Match, error) {
	if err := CheckMatchID(id); err != nil {
		return nil, Match{}, err
	}
	if err := q.readNew(ctx); err != nil {
		return nil, Match{}, err
	}
	claim, _, err := read[Match](ctx, q.fleet.claims, id)
	if err != nil && !errors.Is(err, jetstream.ErrKeyNotFound) {
		return nil, Match{}, err
	}
	return q.waiting(id, claim, err == nil), claim, nil
}

// Submit queues a config under an id, unless the fleet has a match of that id that is not cancelled. It then returns
// that earlier match, whose State may be Queued.
func (q *Queue) Submit(ctx context.Context, id string, config []byte) (earlier Match, isNew bool, err error) {
	submit := func(ctx context.Context) (Match, error) {
		for {
			earlier, err := q.trySubmit(ctx, id, config)
			if !isConflict(err) {
				return earlier, err
			}
		}
	}
	earlier, err = outlastFailover(ctx, submit)
	return earlier, err == nil && earlier.ID == "", err
}

// trySubmit is one attempt at Submit. It fails with a conflict if anything was queued after it read the queue, so
// that two organisers cannot both queue one id.
func (q *Queue) trySubmit(ctx context.Context, id string, config []byte) (earlier Match, err error) {
	waiting, claim, err := q.find(ctx, id)
	switch {
	case err != nil:
		return Match{}, err
	case len(waiting) > 0:
		return Match{ID: id, State: Queued, ConfigHash: waiting[0].ConfigHash}, nil
	case claim.State != unclaimed && claim.State != Cancelled:
		return claim, nil
	}
	_, err = q.fleet.js.Publish(ctx, q.fleet.subject("matches"), config, jetstream.WithExpectLastSequence(q.lastSeq))
	return Match{}, err
}

// Cancel takes a match out of the queue, and returns its claim. If the claim is Cancelled, no host will play the
// match. Otherwise a host was first.
func (q *Queue) Cancel(ctx context.Context, id string) (Match, error) {
	return outlastFailover(ctx, func(ctx context.Context) (Match, error) { return q.tryCancel(ctx, id) })
}

func (q *Queue) tryCancel(ctx context.Context, id string) (Match, error) {
	waiting, claim, err := q.find(ctx, id)
	switch {
	case err != nil:
		return claim, err
	case len(waiting) == 0 && claim.State == unclaimed:
		return claim, ErrUnknownMatch
	case len(waiting) == 0:
		return claim, nil
	}

	newest := waiting[len(waiting)-1]
	cancellation := Match{ID: id, State: Cancelled, ConfigHash: newest.ConfigHash, SubmittedAt: newest.SubmittedAt}
	claim, err = q.fleet.putClaim(ctx, cancellation)
	if err != nil || claim.State != Cancelled {
		return claim, err
	}
	for _, queued := range waiting {
		_ = q.fleet.matches.DeleteMsg(ctx, queued.seq) // If the config stays, the host that is offered it drops it.
	}
	return claim, nil
}
