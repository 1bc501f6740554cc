package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/controller"
)

const (
	// format is the version of the streams, the buckets and their records.
	format = "1"
	// handover is how long a host has to take a match before another is offered it.
	handover = 10 * time.Second
	// maxHosts is how many hosts may wait for a match at once.
	maxHosts = 65536
)

// validName matches the names that can stand in a NATS subject and in a key.
var validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// Fleet is a connection to a fleet. It is safe for concurrent use, once it is set up.
type Fleet struct {
	settings config.Fleet
	nats     *nats.Conn
	js       jetstream.JetStream

	// setUp sets the rest.
	queue         jetstream.Consumer
	events        jetstream.Stream
	hosts, claims jetstream.KeyValue
	lostAfter     time.Duration // It is how long a host's announcement lasts.
}

// CheckSettings returns the first mistake in the settings. It never quotes the URL, which may hold a password.
func CheckSettings(settings config.Fleet) error {
	if !validName.MatchString(settings.Name) {
		return errors.New("fleet.name: use 1 to 64 letters, digits, - and _")
	}
	for address := range strings.SplitSeq(settings.URL, ",") {
		if u, err := url.Parse(strings.TrimSpace(address)); err != nil || u.Host == "" {
			return errors.New("fleet.url: expected nats://HOST:PORT, " +
				"perhaps with USER:PASSWORD@ percent-encoded before the host")
		}
	}
	return nil
}

// dial returns a fleet that is not set up yet.
func dial(settings config.Fleet, options ...nats.Option) (*Fleet, error) {
	if err := CheckSettings(settings); err != nil {
		return nil, err
	}
	if settings.Credentials != "" {
		options = append(options, nats.UserCredentials(settings.Credentials))
	}
	const forever = -1
	options = append(options, nats.Name("readyroom"), nats.MaxReconnects(forever))

	connection, err := nats.Connect(settings.URL, options...)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS at fleet.url: %w", err)
	}
	js, err := jetstream.New(connection)
	return &Fleet{settings: settings, nats: connection, js: js}, err
}

// Connect connects to a fleet, and makes its streams if they are not there. It fails if NATS is away.
func Connect(ctx context.Context, settings config.Fleet) (*Fleet, error) {
	f, err := dial(settings)
	if err != nil {
		return nil, err
	}
	if err := f.setUp(ctx); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Close ends the connection.
func (f *Fleet) Close() { f.nats.Close() }

// subject returns a NATS subject below the fleet's name.
func (f *Fleet) subject(parts ...string) string {
	return f.settings.Name + "." + strings.Join(parts, ".")
}

// stream returns one of the fleet's streams. It uses the configuration only if it has to make the stream.
func (f *Fleet) stream(ctx context.Context, suffix string, c jetstream.StreamConfig) (jetstream.Stream, error) {
	c.Name = f.settings.Name + "_" + suffix
	c.Replicas = f.settings.Replicas
	c.Metadata = map[string]string{"format": format}

	stream, err := f.js.Stream(ctx, c.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = f.js.CreateStream(ctx, c)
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
		return f.js.CreateKeyValue(ctx, settings)
	}
	return bucket, err
}

// setUp opens the fleet's streams and buckets, and makes those that are missing.
func (f *Fleet) setUp(ctx context.Context) error {
	matches, err := f.stream(ctx, "matches", jetstream.StreamConfig{
		Subjects:  []string{f.subject("matches")},
		Retention: jetstream.WorkQueuePolicy,
	})
	if err != nil {
		return err
	}
	f.queue, err = matches.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable:       "hosts",
		AckPolicy:     jetstream.AckExplicitPolicy,
		AckWait:       handover,
		MaxWaiting:    maxHosts,
		MaxAckPending: maxHosts,
	})
	if err != nil {
		return err
	}

	f.events, err = f.stream(ctx, "events", jetstream.StreamConfig{
		Subjects: []string{f.subject("events", "*")},
		MaxAge:   controller.Retention,
	})
	if err != nil {
		return err
	}
	f.claims, err = f.bucket(ctx, "claims", controller.Retention)
	if err != nil {
		return err
	}
	f.hosts, err = f.bucket(ctx, "hosts", f.settings.LostAfterSeconds.Duration())
	if err != nil {
		return err
	}

	// Whoever made the bucket has chosen how long announcements last, and may have had other settings.
	status, err := f.hosts.Status(ctx)
	if err != nil {
		return err
	}
	f.lostAfter = max(status.TTL(), time.Second)
	return nil
}

// TicketKey returns the key with which the fleet's hosts sign tickets. The first caller makes the key.
func (f *Fleet) TicketKey(ctx context.Context) (string, error) {
	keys, err := f.bucket(ctx, "keys", 0)
	if err != nil {
		return "", err
	}
	_, _ = keys.Create(ctx, "ticket", []byte(rand.Text()+rand.Text())) // If another host was first, its key stays.
	entry, err := keys.Get(ctx, "ticket")
	if err != nil {
		return "", err
	}
	return string(entry.Value()), nil
}
