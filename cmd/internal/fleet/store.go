package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/readyroom/readyroom/internal/controller"
)

const (
	// format is the version of the streams, the buckets and their records.
	format = "1"
	// handover is how long a host has to take a match before another is offered it.
	handover = 10 * time.Second
	// maxHosts is how many hosts may wait for a match at once.
	maxHosts = 65536
	// changedSubject, below the fleet's name, tells the hosts to compare NATS with what they remember.
	changedSubject = "changed"
)

// store has the handles of a fleet's streams and buckets.
type store struct {
	matches, events jetstream.Stream
	queue           jetstream.Consumer // It offers the matches to the hosts.
	hosts, claims   jetstream.KeyValue

	// lostAfter is how long a host's announcement lasts, and claimsMade is when the bucket of claims was made.
	// Both are as they were when the store was opened.
	lostAfter  time.Duration
	claimsMade time.Time
}

// streamOf returns the name of the stream that holds a bucket.
func streamOf(bucket jetstream.KeyValue) string { return "KV_" + bucket.Bucket() }

// announceChange tells the hosts that a stream has been made or a ticket key added.
func (f *Fleet) announceChange() {
	_ = f.nats.Publish(f.subject(changedSubject), nil) // A host that misses this checks within repairInterval.
}

// stream returns one of the fleet's streams. It uses the configuration only if it has to make the stream.
func (f *Fleet) stream(ctx context.Context, suffix string, c jetstream.StreamConfig) (jetstream.Stream, error) {
	c.Name = f.settings.Name + "_" + suffix
	c.Replicas = f.settings.Replicas
	c.Metadata = map[string]string{"format": format}

	stream, err := f.js.Stream(ctx, c.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = f.js.CreateStream(ctx, c)
		if err == nil {
			f.announceChange()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the stream %s; does nats-server run with -js? %w", c.Name, err)
	}
	if found := stream.CachedInfo().Config.Metadata["format"]; found != "" && found != format {
		return nil, fmt.Errorf("the stream %s has format %q, and this release reads format %s", c.Name, found, format)
	}
	return stream, nil
}

// bucket returns one of the fleet's buckets. If it has to make the bucket, keys last for ttl, or for ever if that is 0.
func (f *Fleet) bucket(ctx context.Context, suffix string, ttl time.Duration) (jetstream.KeyValue, error) {
	name := f.settings.Name + "_" + suffix
	bucket, err := f.js.KeyValue(ctx, name)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		settings := jetstream.KeyValueConfig{Bucket: name, TTL: ttl, Replicas: f.settings.Replicas}
		bucket, err = f.js.CreateKeyValue(ctx, settings)
		if err == nil {
			f.announceChange()
		}
	}
	return bucket, err
}

// openStore opens the fleet's streams and buckets, and makes those that are missing.
func (f *Fleet) openStore(ctx context.Context) (s store, err error) {
	s.matches, s.queue, err = f.openQueue(ctx)
	if err != nil {
		return s, err
	}
	s.events, err = f.stream(ctx, "events", jetstream.StreamConfig{
		Subjects: []string{f.subject("events", "*")},
		MaxAge:   controller.Retention,
	})
	if err != nil {
		return s, err
	}
	s.claims, s.claimsMade, err = f.openClaims(ctx)
	if err != nil {
		return s, err
	}
	s.hosts, err = f.bucket(ctx, "hosts", f.settings.LostAfterSeconds.Duration())
	if err != nil {
		return s, err
	}

	// Whoever made the bucket has chosen how long announcements last, and may have had other settings.
	status, err := s.hosts.Status(ctx)
	if err != nil {
		return s, err
	}
	s.lostAfter = max(status.TTL(), time.Second)
	return s, nil
}

// openQueue returns the stream of queued matches, and the consumer that all hosts share.
func (f *Fleet) openQueue(ctx context.Context) (jetstream.Stream, jetstream.Consumer, error) {
	matches, err := f.stream(ctx, "matches", jetstream.StreamConfig{
		Subjects:  []string{f.subject("matches")},
		Retention: jetstream.WorkQueuePolicy,
	})
	if err != nil {
		return nil, nil, err
	}

	settings := jetstream.ConsumerConfig{
		Durable:       "hosts",
		AckPolicy:     jetstream.AckExplicitPolicy,
		AckWait:       handover,
		MaxWaiting:    maxHosts,
		MaxAckPending: maxHosts,
	}
	consumer, err := matches.Consumer(ctx, settings.Durable)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		consumer, err = matches.CreateOrUpdateConsumer(ctx, settings)
	}
	return matches, consumer, err
}

// openClaims returns the bucket of claims, and when it was made. Format 1 also has buckets whose claims expire
// with the events. Such a bucket loses its expiry here, since an expired claim would let its match be played again.
func (f *Fleet) openClaims(ctx context.Context) (claims jetstream.KeyValue, made time.Time, err error) {
	claims, err = f.bucket(ctx, "claims", 0)
	if err != nil {
		return nil, made, err
	}
	stream, err := f.js.Stream(ctx, streamOf(claims))
	if err != nil {
		return nil, made, err
	}

	info := stream.CachedInfo()
	if settings := info.Config; settings.MaxAge == controller.Retention {
		settings.MaxAge = 0
		_, err = f.js.UpdateStream(ctx, settings)
	}
	return claims, info.Created, err
}
