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
)

// nextEventTimeout is how long Events waits for an event that the stream is known to have.
const nextEventTimeout = time.Minute

// CheckMatchID returns an error for an id that cannot stand in a NATS subject.
func CheckMatchID(id string) error {
	if !validName.MatchString(id) {
		return errors.New("match_id: in a fleet it has 1 to 64 letters, digits, - and _")
	}
	return nil
}

// Submit queues the config of the match that has an id. It returns false if the fleet has had that id before.
func (f *Fleet) Submit(ctx context.Context, id string, config []byte) (queued bool, err error) {
	if _, _, err := read[Match](ctx, f.claims, id); !errors.Is(err, jetstream.ErrKeyNotFound) {
		return false, err
	}
	ack, err := f.js.Publish(ctx, f.subject("matches"), config, jetstream.WithMsgID(id))
	return err == nil && !ack.Duplicate, err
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
	Queued  uint64  `json:"queued"`
	Hosts   []Host  `json:"hosts"`
	Matches []Match `json:"matches"`
}

// Status returns the state of the fleet. It reads the hosts between two readings of the claims, so that a match
// that is just beginning or ending is never taken for lost.
func (f *Fleet) Status(ctx context.Context) (status Status, err error) {
	queue, queueErr := f.queue.Info(ctx)
	before, beforeErr := readAll[Match](ctx, f.claims)
	hosts, hostsErr := readAll[Host](ctx, f.hosts)
	after, afterErr := readAll[Match](ctx, f.claims)
	if err := cmp.Or(queueErr, beforeErr, hostsErr, afterErr); err != nil {
		return status, err
	}

	status.Queued = queue.NumPending + uint64(queue.NumAckPending)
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

	consumer, err := f.events.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{})
	if err != nil {
		return err
	}
	messages, err := consumer.Messages()
	if err != nil {
		return err
	}
	defer messages.Stop()
	forget := context.AfterFunc(ctx, messages.Stop)
	defer forget()

	var options []jetstream.NextOpt
	if !follow {
		options = append(options, jetstream.NextMaxWait(nextEventTimeout))
	}
	for {
		message, err := messages.Next(options...)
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
