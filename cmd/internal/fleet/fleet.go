// Package fleet spreads matches over hosts, through NATS JetStream. For a fleet called N:
//
//	N_matches  a work queue of match configs, on the subject N.matches
//	N_claims   a bucket in which creating a match's key makes one host its only one
//	N_hosts    a bucket whose keys expire unless their hosts renew them
//	N_events   every host's event log, on N.events.ALLOCATION
//	N_keys     a bucket with the ticket key, unless READYROOM_TICKET_KEY gives it
//
// A request on N.command.MATCH_ID is a controller command for that match.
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
	// maxHosts is how many may wait for a match at once.
	maxHosts = 65536
)

// validName is what can stand in a subject and in a key.
var validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// Fleet is a connection to one. It is safe for concurrent use, once set up.
type Fleet struct {
	settings config.Fleet
	nats     *nats.Conn
	js       jetstream.JetStream

	queue         jetstream.Consumer
	events        jetstream.Stream
	hosts, claims jetstream.KeyValue
	lostAfter     time.Duration
}

// CheckSettings never puts the URL in an error, since it may hold a password.
func CheckSettings(settings config.Fleet) error {
	if !validName.MatchString(settings.Name) {
		return errors.New("fleet.name: use 1 to 64 letters, digits, - and _")
	}
	for address := range strings.SplitSeq(settings.URL, ",") {
		if u, err := url.Parse(strings.TrimSpace(address)); err != nil || u.Host == "" {
			return errors.New("fleet.url: expected nats://HOST:PORT, perhaps with USER:PASSWORD@ percent-encoded before the host")
		}
	}
	return nil
}

func dial(settings config.Fleet, options ...nats.Option) (*Fleet, error) {
	if err := CheckSettings(settings); err != nil {
		return nil, err
	}
	if settings.Credentials != "" {
		options = append(options, nats.UserCredentials(settings.Credentials))
	}
	connection, err := nats.Connect(settings.URL, append(options, nats.Name("readyroom"), nats.MaxReconnects(-1))...)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS at fleet.url: %w", err)
	}
	js, err := jetstream.New(connection)
	return &Fleet{settings: settings, nats: connection, js: js}, err
}

// Connect reaches a fleet now, making its streams if they are not there.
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

func (f *Fleet) subject(parts ...string) string {
	return f.settings.Name + "." + strings.Join(parts, ".")
}

// stream gives one as it is, or makes it.
func (f *Fleet) stream(ctx context.Context, suffix string, c jetstream.StreamConfig) (jetstream.Stream, error) {
	c.Name, c.Replicas, c.Metadata = f.settings.Name+"_"+suffix, f.settings.Replicas, map[string]string{"format": format}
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

func (f *Fleet) bucket(ctx context.Context, suffix string, ttl time.Duration) (jetstream.KeyValue, error) {
	name := f.settings.Name + "_" + suffix
	bucket, err := f.js.KeyValue(ctx, name)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		return f.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name, TTL: ttl, Replicas: f.settings.Replicas})
	}
	return bucket, err
}

func (f *Fleet) setUp(ctx context.Context) error {
	matches, err := f.stream(ctx, "matches", jetstream.StreamConfig{Subjects: []string{f.subject("matches")}, Retention: jetstream.WorkQueuePolicy})
	if err != nil {
		return err
	}
	var faults [5]error
	f.queue, faults[0] = matches.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: "hosts", AckPolicy: jetstream.AckExplicitPolicy, AckWait: handover, MaxWaiting: maxHosts, MaxAckPending: maxHosts,
	})
	f.events, faults[1] = f.stream(ctx, "events", jetstream.StreamConfig{Subjects: []string{f.subject("events", "*")}, MaxAge: controller.Retention})
	f.claims, faults[2] = f.bucket(ctx, "claims", controller.Retention)
	f.hosts, faults[3] = f.bucket(ctx, "hosts", f.settings.LostAfterSeconds.Duration())
	if faults[3] == nil {
		var status jetstream.KeyValueStatus
		status, faults[4] = f.hosts.Status(ctx)
		if faults[4] == nil {
			f.lostAfter = max(status.TTL(), time.Second)
		}
	}
	return errors.Join(faults[:]...)
}

// TicketKey gives the key that the fleet's hosts share, making it if it is the first to ask.
func (f *Fleet) TicketKey(ctx context.Context) (string, error) {
	keys, err := f.bucket(ctx, "keys", 0)
	if err != nil {
		return "", err
	}
	_, _ = keys.Create(ctx, "ticket", []byte(rand.Text()+rand.Text())) // if another host was first, its key stands
	entry, err := keys.Get(ctx, "ticket")
	if err != nil {
		return "", err
	}
	return string(entry.Value()), nil
}

// Host is what a host announces of itself.
type Host struct {
	Allocation string `json:"allocation_id"`
	Address    string `json:"address"`
	Players    int    `json:"players"`
	// State is free, busy, draining, or unavailable while its gamemode does not answer.
	State   string `json:"state"`
	MatchID string `json:"match_id,omitempty"`
}

// The states of a match.
const (
	Claimed  = "claimed"
	Playing  = "playing"
	Ended    = "ended"
	Rejected = "rejected"
	// Lost is never stored. It is a match that has not ended, and that its host no longer announces.
	Lost = "lost"
)

// Match is a claim: what became of a match once a host took it.
type Match struct {
	ID         string `json:"match_id"`
	State      string `json:"state"`
	Allocation string `json:"allocation_id"`
	Address    string `json:"address"`
	// Detail is the reason of its map_end, or why it was rejected.
	Detail string `json:"detail,omitempty"`
}

func (m Match) isOpen() bool { return m.State == Claimed || m.State == Playing }

// Event is one in the stream of all hosts'.
type Event struct {
	Allocation string `json:"allocation_id"`
	controller.Frame
}
