package fleet

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readyroom/readyroom/host/config"
)

const (
	// A connection pings its server each pingInterval, and moves on to another server when a ping is due and
	// maxPingsOut are unanswered. So it notices a silent server within 3 s.
	pingInterval = time.Second
	maxPingsOut  = 2
	// writeTimeout limits a write to a server that does not read, since no ping goes out until the write has ended.
	writeTimeout = 3 * time.Second
)

// validName matches the names that can stand in a NATS subject and in a key.
var validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// Fleet is a connection to a fleet. It is safe for concurrent use, once it is set up.
type Fleet struct {
	settings config.Fleet
	nats     *nats.Conn
	js       jetstream.JetStream

	// store is set once. Its handles go by name, so they still work after the streams have been made again.
	store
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
	options = append(options,
		nats.Name("readyroom"),
		nats.MaxReconnects(forever),
		nats.PingInterval(pingInterval),
		nats.MaxPingsOutstanding(maxPingsOut),
		nats.FlusherTimeout(writeTimeout),
	)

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
	f.store, err = outlastFailover(ctx, f.openStore)
	if err != nil {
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

// Identity returns a text that tells this fleet from a fleet of another name or on other NATS servers. What a folder
// remembers of a fleet is kept under it, so that a host which moves takes nothing into its new fleet.
func Identity(settings config.Fleet) string {
	var servers []string
	for address := range strings.SplitSeq(settings.URL, ",") {
		if parsed, err := url.Parse(strings.TrimSpace(address)); err == nil {
			servers = append(servers, parsed.Host)
		}
	}
	slices.Sort(servers)
	return settings.Name + "@" + strings.Join(servers, ",")
}
