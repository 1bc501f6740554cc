package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readyroom/readyroom/internal/controller"
)

// nextEventTimeout is how long Events waits for an event that the stream is known to have.
const nextEventTimeout = time.Minute

var errEventsLost = errors.New("NATS has lost the stream of events; " +
	"run this again to read from the start what the hosts have put back")

// CheckMatchID returns an error for an id that cannot stand in a NATS subject.
func CheckMatchID(id string) error {
	if !validName.MatchString(id) {
		return errors.New("match_id: in a fleet it has 1 to 64 letters, digits, - and _")
	}
	return nil
}

// Command sends a controller command to the host that has a match, and returns the reply.
func (f *Fleet) Command(ctx context.Context, matchID string, command []byte) ([]byte, error) {
	if err := CheckMatchID(matchID); err != nil {
		return nil, err
	}
	reply, err := f.nats.RequestWithContext(ctx, f.subject("command", matchID), command)
	if errors.Is(err, nats.ErrNoResponders) {
		return nil, fmt.Errorf("no host is playing the match %s; fleet status tells where it stands", matchID)
	}
	if err != nil {
		return nil, err
	}
	return reply.Data, nil
}

// Status is a fleet at one moment.
type Status struct {
	// Queued is the length of Queue.
	Queued uint64 `json:"queued"`
	// Queue has the matches that wait for a host, oldest first.
	Queue []QueuedMatch `json:"queue"`
	Hosts []Host        `json:"hosts"`
	// Matches has the claims that have changed in the last 7 days.
	Matches []Match `json:"matches"`
}

// Status returns the state of the fleet.
func (f *Fleet) Status(ctx context.Context) (Status, error) {
	queue := f.Queue()
	return outlastFailover(ctx, func(ctx context.Context) (Status, error) { return f.readStatus(ctx, queue) })
}

// recentClaims returns the option with which readAll leaves out the claims that are older than the fleet's events.
func (f *Fleet) recentClaims(ctx context.Context) (jetstream.WatchOpt, error) {
	// A consumer that starts at a time tells which revision that time has.
	since := time.Now().Add(-controller.Retention)
	probe, err := f.js.CreateConsumer(ctx, streamOf(f.claims), jetstream.ConsumerConfig{
		DeliverPolicy:     jetstream.DeliverByStartTimePolicy,
		OptStartTime:      &since,
		AckPolicy:         jetstream.AckNonePolicy,
		InactiveThreshold: time.Second,
		MemoryStorage:     true,
		Replicas:          1,
	})
	if err != nil {
		return nil, err
	}
	return jetstream.ResumeFromRevision(probe.CachedInfo().Delivered.Stream + 1), nil
}

// readStatus reads the queue before the claims, so that a match that is being taken is never missed. It reads the
// hosts between two readings of the claims, so that a match that is just beginning or ending is never taken for lost.
func (f *Fleet) readStatus(ctx context.Context, queue *Queue) (status Status, err error) {
	if err := queue.readNew(ctx); err != nil {
		return status, err
	}
	recent, err := f.recentClaims(ctx)
	if err != nil {
		return status, err
	}
	before, beforeErr := readAll[Match](ctx, f.claims, recent)
	hosts, hostsErr := readAll[Host](ctx, f.hosts)
	after, afterErr := readAll[Match](ctx, f.claims, recent)
	if err := cmp.Or(beforeErr, hostsErr, afterErr); err != nil {
		return status, err
	}

	for id := range queue.copies {
		claim, claimed := after[id]
		if waiting := queue.waiting(id, claim, claimed); len(waiting) > 0 {
			status.Queue = append(status.Queue, waiting[0])
			delete(after, id) // A match that was submitted again after its cancellation is listed once.
		}
	}
	slices.SortFunc(status.Queue, func(a, b QueuedMatch) int { return cmp.Compare(a.seq, b.seq) })
	status.Queued = uint64(len(status.Queue))

	for _, host := range hosts {
		status.Hosts = append(status.Hosts, host)
	}
	for id, match := range after {
		claimedThroughout := match.isOpen() && before[id].Allocation == match.Allocation
		if claimedThroughout && hosts[match.Allocation].MatchID != id {
			match.State = Lost
		}
		status.Matches = append(status.Matches, match)
	}

	slices.SortFunc(status.Hosts, func(a, b Host) int {
		return cmp.Compare(a.Address+a.Allocation, b.Address+b.Allocation)
	})
	slices.SortFunc(status.Matches, func(a, b Match) int { return cmp.Compare(a.ID, b.ID) })
	return status, nil
}

// Events visits the JSON of each Event, oldest first. With follow it goes on until ctx ends.
func (f *Fleet) Events(ctx context.Context, follow bool, visit func(event []byte) error) error {
	info, err := f.events.Info(ctx)
	if err != nil {
		return err
	}
	if !follow && info.State.Msgs == 0 {
		return nil
	}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go f.stopIfEventsAreLost(ctx, info.Created, stop)

	consumer, err := f.events.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{})
	if err != nil {
		return err
	}
	messages, err := consumer.Messages()
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, messages.Stop)

	var options []jetstream.NextOpt
	if !follow {
		options = append(options, jetstream.NextMaxWait(nextEventTimeout))
	}
	for {
		message, err := nextMessage(ctx, messages, options)
		if errors.Is(context.Cause(ctx), errEventsLost) {
			return errEventsLost
		}
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
		if err := visit(message.Data()); err != nil {
			return err
		}

		place, err := message.Metadata()
		if err != nil {
			return err
		}
		if !follow && place.Sequence.Stream >= info.State.LastSeq {
			return nil
		}
	}
}

// nextMessage waits for a message, and returns as soon as ctx ends. It does not rely on Stop for that, since the
// consumer may be busy being made again on a server that has restarted.
func nextMessage(
	ctx context.Context, messages jetstream.MessagesContext, options []jetstream.NextOpt,
) (jetstream.Msg, error) {
	var message jetstream.Msg
	failure := make(chan error, 1)
	go func() {
		var err error
		message, err = messages.Next(options...)
		failure <- err
	}()
	select {
	case err := <-failure:
		return message, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// stopIfEventsAreLost calls stop if the stream of events is not the one that was made at a time. A reader
// would otherwise go on at its old place in the new stream, and silently skip the events before that place.
func (f *Fleet) stopIfEventsAreLost(ctx context.Context, made time.Time, stop context.CancelCauseFunc) {
	for ctx.Err() == nil {
		sleep(ctx, pollInterval, nil)
		info, err := f.events.Info(ctx)
		if err == nil && !info.Created.Equal(made) {
			stop(errEventsLost)
		}
	}
}
