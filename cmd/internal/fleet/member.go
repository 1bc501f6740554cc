package fleet

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/logs"
)

const (
	// pollInterval is how often a host that is not free checks its state, besides after each event.
	pollInterval = time.Second
	// backlogPollInterval is how often a host checks whether its events have been delivered.
	backlogPollInterval = 20 * time.Millisecond
	// fetchWait is how long one request for a match stays open.
	fetchWait = 5 * time.Second
	// reconnectWait is the pause between attempts to reach NATS.
	reconnectWait = 500 * time.Millisecond
	// leaveTimeout is how long a host that is stopping tries to remove its announcement.
	leaveTimeout = time.Second

	// A host announces itself beatsPerLifetime times in the life of an announcement, and at least once in
	// longestBeat.
	beatsPerLifetime = 4
	longestBeat      = 10 * time.Second
)

// Member is a host's part in a fleet.
type Member struct {
	// Feed carries the host's event log to the fleet's. Closing it leaves the fleet.
	Feed *controller.Feed

	*Fleet
	host     *engine.Host
	link     *controller.Link
	gamemode Gamemode
	log      *zap.Logger
	address  string        // Players reach the host at this URL.
	joined   chan struct{} // It is closed once the Fleet is set up.

	announcing sync.Mutex             // It keeps an older announcement from overwriting a newer one.
	taken      atomic.Pointer[string] // It is the id of the match that the host has from the queue, or nil.

	// Events before the seq resumeAt were in the stream already. It must be read anew unless resumeKnown is set.
	// Only the feed's goroutine uses these two.
	resumeAt    uint64
	resumeKnown bool
}

// Join starts connecting a host to its fleet, and keeps trying for as long as NATS is away. Players reach the host
// at address. Call Run next.
func Join(h *engine.Host, gamemode Gamemode, settings config.Fleet, address string) (*Member, error) {
	m := &Member{
		host:     h,
		link:     controller.Of(h),
		gamemode: gamemode,
		log:      h.Log.Named("fleet"),
		address:  address,
		joined:   make(chan struct{}),
	}

	var err error
	m.Fleet, err = dial(settings, m.connectionOptions()...)
	if err != nil {
		return nil, err
	}
	m.Feed, err = m.link.Log.Feed("fleet", m.publish, h.Log)
	if err != nil {
		m.Close()
		return nil, err
	}
	m.Feed.AfterClose = m.leave
	return m, nil
}

// connectionOptions returns the options of a connection that never gives up, and logs its outages.
func (m *Member) connectionOptions() []nats.Option {
	disconnected := func(connection *nats.Conn, _ error) {
		if !connection.IsClosed() {
			m.log.Warn("NATS is away; the players stay on, and events wait on disk")
		}
	}
	return []nats.Option{
		nats.RetryOnFailedConnect(true),
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(reconnectWait),
		nats.ReconnectBufSize(-1), // While NATS is away, a request fails at once and is not sent later.
		nats.DisconnectErrHandler(disconnected),
		nats.ReconnectHandler(func(*nats.Conn) { m.log.Info("NATS is back") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { m.log.Debug(err.Error()) }),
	}
}

// allocation returns the name by which the fleet knows this host.
func (m *Member) allocation() string { return m.link.Log.Allocation }

// Run takes matches until ctx ends. First, once NATS answers, it calls onJoin, and again until that succeeds.
func (m *Member) Run(ctx context.Context, onJoin func(context.Context, *Fleet) error) {
	join := func(ctx context.Context) (any, error) {
		if !m.nats.IsConnected() {
			return nil, errors.Join(errors.New("no connection to NATS at fleet.url"), m.nats.LastError())
		}
		if err := m.setUp(ctx); err != nil {
			return nil, err
		}
		return nil, onJoin(ctx, m.Fleet)
	}
	if _, err := retry(ctx, m.log, "join", join); err != nil {
		return
	}
	close(m.joined)
	m.log.Info(fmt.Sprintf("joined the fleet %s as %s", m.settings.Name, m.allocation()))

	var heartbeat sync.WaitGroup
	defer heartbeat.Wait()
	heartbeat.Go(func() { m.keepAnnouncing(ctx) })

	isFree := func(state string) bool { return state == hostFree }
	for m.awaitState(ctx, isFree) {
		m.takeNext(ctx)
	}
}

// takeNext waits a while for an offer from the queue, and deals with it to the end of its match.
func (m *Member) takeNext(ctx context.Context) {
	fetching, cancel := context.WithTimeout(ctx, fetchWait)
	defer cancel()
	offer, err := m.queue.Next(jetstream.FetchContext(fetching))
	if err != nil {
		sleep(fetching, pollInterval, nil) // The pause keeps a failure that comes at once from spinning.
		return
	}
	m.consider(ctx, offer)
}

// sender returns the way for the gamemode to reach this host.
func (m *Member) sender(ctx context.Context) Send {
	return func(command string) []byte { return m.link.Execute(ctx, []byte(command)) }
}

// describe asks the gamemode and the loop for the host's present state.
func (m *Member) describe(ctx context.Context) Host {
	self := Host{Allocation: m.allocation(), Address: m.address, State: hostUnavailable}
	matchID, err := m.gamemode.CurrentMatch(m.sender(ctx))
	if err != nil {
		return self
	}

	// The job may still run after Do has failed, so these are read only if it has succeeded.
	var players int
	var draining bool
	err = m.host.Do(ctx, func() {
		players = m.host.Humans()
		draining = m.host.Draining
	})
	if err != nil {
		return self
	}

	self.Players = players
	self.MatchID = matchID
	switch {
	case matchID != "":
		self.State = hostBusy
	case draining:
		self.State = hostDraining
	default:
		self.State = hostFree
	}
	return self
}

// keepAnnouncing renews the host's announcement until ctx ends.
func (m *Member) keepAnnouncing(ctx context.Context) {
	beats := time.Tick(min(m.lostAfter/beatsPerLifetime, longestBeat))
	for ctx.Err() == nil {
		_ = m.announce(ctx) // If this fails, the next beat tries again.
		select {
		case <-beats:
		case <-ctx.Done():
		}
	}
}

// announce puts the host's present state in the bucket of hosts.
func (m *Member) announce(ctx context.Context) error {
	m.announcing.Lock()
	defer m.announcing.Unlock()
	ctx, cancel := context.WithTimeout(ctx, min(requestTimeout, m.lostAfter/2))
	defer cancel()

	self := m.describe(ctx)
	if taken := m.taken.Load(); taken != nil {
		self.State = hostBusy
		self.MatchID = *taken
	}
	_, err := m.hosts.Put(ctx, self.Allocation, encode(self))
	return err
}

// awaitState waits until the host is in a wanted state and all of its events are delivered. It returns false if
// ctx has ended.
func (m *Member) awaitState(ctx context.Context, wanted func(state string) bool) bool {
	warned := false
	for ctx.Err() == nil {
		_, newEvent := m.link.Log.Next()
		state := m.describe(ctx).State
		if wanted(state) {
			if m.Feed.Backlog() == 0 {
				return ctx.Err() == nil
			}
			sleep(ctx, backlogPollInterval, nil)
			continue
		}

		if state == hostUnavailable && !warned && ctx.Err() == nil {
			warned = true
			resource := m.gamemode.Resource()
			const warning = "this host takes no match while the resource %s is not running; name it in resources.load"
			m.log.Warn(fmt.Sprintf(warning, resource), logs.Resource(resource))
		}
		sleep(ctx, pollInterval, newEvent)
	}
	return false
}

// leave removes the host's announcement, and closes the connection.
func (m *Member) leave() {
	defer m.Close()
	select {
	case <-m.joined:
	default:
		return
	}

	ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
	defer cancel()
	_ = m.hosts.Delete(ctx, m.allocation()) // If this fails, the announcement expires.
}
