package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// CheckMatchID refuses an id that cannot stand in a subject.
func CheckMatchID(id string) error {
	if !validName.MatchString(id) {
		return errors.New("match_id: in a fleet it has 1 to 64 letters, digits, - and _")
	}
	return nil
}

// Submit queues a match config that has the given id, and reports false if the fleet has had that id.
func (f *Fleet) Submit(ctx context.Context, id string, config []byte) (queued bool, err error) {
	if _, _, err := read[Match](ctx, f.claims, id); !errors.Is(err, jetstream.ErrKeyNotFound) {
		return false, err
	}
	ack, err := f.js.Publish(ctx, f.subject("matches"), config, jetstream.WithMsgID(id))
	return err == nil && !ack.Duplicate, err
}

// Command sends a controller command to the host that has a match, and gives the reply.
func (f *Fleet) Command(ctx context.Context, matchID string, command []byte) ([]byte, error) {
	if err := CheckMatchID(matchID); err != nil {
		return nil, err
	}
	reply, err := f.nats.RequestWithContext(ctx, f.subject("command", matchID), command)
	if errors.Is(err, nats.ErrNoResponders) {
		return nil, fmt.Errorf("no host is playing the match %s; fleet status tells where it stands", matchID)
	} else if err != nil {
		return nil, err
	}
	return reply.Data, nil
}

func read[T any](ctx context.Context, bucket jetstream.KeyValue, key string) (value T, revision uint64, err error) {
	entry, err := bucket.Get(ctx, key)
	if err != nil {
		return value, 0, err
	}
	return value, entry.Revision(), json.Unmarshal(entry.Value(), &value)
}

func readAll[T any](ctx context.Context, bucket jetstream.KeyValue) (map[string]T, error) {
	watcher, err := bucket.WatchAll(ctx)
	if err != nil {
		return nil, err
	}
	defer watcher.Stop() //nolint:errcheck // the values have been read
	all := map[string]T{}
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case entry, open := <-watcher.Updates():
			if !open {
				return nil, nats.ErrConnectionClosed
			} else if entry == nil {
				return all, nil
			}
			var value T
			delete(all, entry.Key())
			if entry.Operation() == jetstream.KeyValuePut && json.Unmarshal(entry.Value(), &value) == nil {
				all[entry.Key()] = value
			}
		}
	}
}

// Status is a fleet at one moment.
type Status struct {
	Queued  uint64  `json:"queued"`
	Hosts   []Host  `json:"hosts"`
	Matches []Match `json:"matches"`
}

// Status reads the hosts between two readings of the claims, so that a match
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
		if match.isOpen() && before[id].Allocation == match.Allocation && hosts[match.Allocation].MatchID != id {
			match.State = Lost
		}
		status.Matches = append(status.Matches, match)
	}
	slices.SortFunc(status.Hosts, func(a, b Host) int { return cmp.Compare(a.Address+a.Allocation, b.Address+b.Allocation) })
	slices.SortFunc(status.Matches, func(a, b Match) int { return cmp.Compare(a.ID, b.ID) })
	return status, nil
}

// Events visits the JSON of each Event, oldest first. With follow it goes on until ctx ends.
func (f *Fleet) Events(ctx context.Context, follow bool, visit func(event []byte) error) error {
	info, err := f.events.Info(ctx)
	if err != nil || !follow && info.State.Msgs == 0 {
		return err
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
	defer context.AfterFunc(ctx, messages.Stop)()
	for {
		var options []jetstream.NextOpt
		if !follow {
			options = append(options, jetstream.NextMaxWait(time.Minute))
		}
		message, err := messages.Next(options...)
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		place, err := message.Metadata()
		err = cmp.Or(err, visit(message.Data()))
		if err != nil || !follow && place.Sequence.Stream >= info.State.LastSeq {
			return err
		}
	}
}
