package fleet

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/go-json-experiment/json"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/engine"
)

const (
	requestTimeout = 3 * time.Second
	// lookInterval is how often a host that is not free looks again, besides after each event.
	lookInterval = time.Second
	// fetchWait is how long one request for a match stands.
	fetchWait = 5 * time.Second
)

// Member is a host's part in a fleet.
type Member struct {
	// Feed carries the host's event log to the fleet's.
	Feed *controller.Feed

	*Fleet
	host    *engine.Host
	link    *controller.Link
	log     *zap.Logger
	address string
	ready   chan struct{} // closed once the Fleet is set up

	announcing sync.Mutex
	taken      atomic.Pointer[string] // the match that it has from the queue
	sent       *uint64                // the feed's: the seq after the last in the stream, if known
}

// Join starts connecting, and keeps at it for as long as NATS is away. Players
// reach the host at address. Closing its Feed leaves the fleet.
func Join(h *engine.Host, settings config.Fleet, address string) (m *Member, err error) {
	m = &Member{host: h, link: controller.Of(h), log: h.Log.Named("fleet"), address: address, ready: make(chan struct{})}
	m.Fleet, err = dial(settings, nats.RetryOnFailedConnect(true), nats.ReconnectWait(500*time.Millisecond), nats.ReconnectBufSize(-1),
		nats.IgnoreAuthErrorAbort(),
		nats.DisconnectErrHandler(func(c *nats.Conn, _ error) {
			if !c.IsClosed() {
				m.log.Warn("NATS is away; the players stay on, and events wait on disk")
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) { m.log.Info("NATS is back") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { m.log.Debug(err.Error()) }))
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

// Run takes matches until ctx ends. joined is called first, once NATS answers, and again until it succeeds.
func (m *Member) Run(ctx context.Context, joined func(context.Context, *Fleet) error) {
	if m.persist(ctx, "join", func(ctx context.Context) error {
		if !m.nats.IsConnected() {
			return errors.Join(errors.New("no connection to NATS at fleet.url"), m.nats.LastError())
		} else if err := m.setUp(ctx); err != nil {
			return err
		}
		return joined(ctx, m.Fleet)
	}) != nil {
		return
	}
	close(m.ready)
	m.log.Info(fmt.Sprintf("joined the fleet %s as %s", m.settings.Name, m.link.Log.Allocation))
	var heartbeat sync.WaitGroup
	defer heartbeat.Wait()
	heartbeat.Go(func() {
		for beat := time.Tick(min(m.lostAfter/4, 10*time.Second)); ctx.Err() == nil; {
			_ = m.announce(ctx) // the next beat tries again
			select {
			case <-beat:
			case <-ctx.Done():
			}
		}
	})
	for m.await(ctx, func(state string) bool { return state == "free" }) {
		fetch, cancel := context.WithTimeout(ctx, fetchWait)
		offer, err := m.queue.Next(jetstream.FetchContext(fetch))
		if err == nil {
			m.consider(ctx, offer)
		} else {
			sleep(fetch, lookInterval, nil)
		}
		cancel()
	}
}

func sleep(ctx context.Context, d time.Duration, wake <-chan struct{}) {
	select {
	case <-time.After(d):
	case <-wake:
	case <-ctx.Done():
	}
}

// persist repeats a step until it works or ctx ends.
func (m *Member) persist(ctx context.Context, what string, step func(context.Context) error) error {
	failures := 0
	_, err := backoff.Retry(ctx, func() (any, error) {
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		return nil, step(ctx)
	}, backoff.WithMaxElapsedTime(0), backoff.WithNotify(func(err error, _ time.Duration) {
		failures++
		if failures == 3 {
			m.log.Warn(fmt.Sprintf("cannot %s, and will keep trying: %s", what, err))
		}
	}), backoff.WithBackOff(&backoff.ExponentialBackOff{
		InitialInterval: 100 * time.Millisecond, Multiplier: 2, MaxInterval: 2 * time.Second, RandomizationFactor: 0.25,
	}))
	return err
}

// reply is what a member needs of the gamemode's replies.
type reply struct {
	OK    bool               `json:"ok"`
	Error controller.Refusal `json:"error"`
	Data  struct {
		MatchID  string `json:"match_id"`
		Phase    string `json:"phase"`
		Repeated bool   `json:"repeated"`
	} `json:"data"`
}

func (m *Member) execute(ctx context.Context, command string) (r reply) {
	_ = json.Unmarshal(m.link.Execute(ctx, []byte(command)), &r) // what is missing reads as a refusal
	return r
}

func (m *Member) describe(ctx context.Context) Host {
	self, facts := Host{Allocation: m.link.Log.Allocation, Address: m.address}, make(chan Host, 1)
	status := m.execute(ctx, `{"type": "get_server_status"}`)
	if !status.OK || m.host.Do(ctx, func() {
		self := self
		self.Players, self.MatchID, self.State = m.host.Humans(), status.Data.MatchID, "free"
		if self.MatchID != "" {
			self.State = "busy"
		} else if m.host.Draining {
			self.State = "draining"
		}
		facts <- self
	}) != nil {
		self.State = "unavailable"
		return self
	}
	return <-facts
}

func (m *Member) announce(ctx context.Context) error {
	m.announcing.Lock()
	defer m.announcing.Unlock()
	ctx, cancel := context.WithTimeout(ctx, min(requestTimeout, m.lostAfter/2))
	defer cancel()
	self := m.describe(ctx)
	if taken := m.taken.Load(); taken != nil {
		self.State, self.MatchID = "busy", *taken
	}
	record, _ := json.Marshal(self)
	_, err := m.hosts.Put(ctx, self.Allocation, record)
	return err
}

// await waits for a state, with all the host's events delivered. It reports false once ctx has ended.
func (m *Member) await(ctx context.Context, wanted func(state string) bool) bool {
	for warned := false; ctx.Err() == nil; {
		_, grown := m.link.Log.Next()
		state := m.describe(ctx).State
		switch {
		case wanted(state) && m.Feed.Backlog() == 0:
			return ctx.Err() == nil
		case wanted(state):
			sleep(ctx, 20*time.Millisecond, nil)
			continue
		case state == "unavailable" && !warned && ctx.Err() == nil:
			warned = true
			m.log.Warn("this host takes no match while the resource match is not running; name it in resources.load")
		}
		sleep(ctx, lookInterval, grown)
	}
	return false
}

// publish is the feed's Sender. JetStream drops a repeat by its id for two
// minutes; beyond that, the stream's last event says where to go on.
func (m *Member) publish(ctx context.Context, batch controller.Batch) (err error) {
	select {
	case <-m.ready:
	case <-time.After(time.Second):
		return errors.New("the fleet has not been joined yet")
	}
	subject, sent := m.subject("events", batch.Allocation), m.sent
	m.sent = nil
	if sent == nil {
		sent, err = m.nextInStream(ctx, subject)
		if err != nil {
			return err
		}
	}
	for _, frame := range batch.Frames {
		if frame.Seq >= *sent {
			event, _ := json.Marshal(Event{batch.Allocation, frame})
			ctx, cancel := context.WithTimeout(ctx, requestTimeout)
			_, err = m.js.Publish(ctx, subject, event, jetstream.WithMsgID(fmt.Sprint(batch.Allocation, ":", frame.Seq)))
			cancel()
			if err != nil {
				return err
			}
		}
		if err := m.noteEnd(ctx, frame); err != nil {
			return err
		}
	}
	m.sent = sent
	return nil
}

func (m *Member) nextInStream(ctx context.Context, subject string) (*uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	message, err := m.events.GetLastMsgForSubject(ctx, subject)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return new(uint64), nil
	} else if err != nil {
		return nil, err
	}
	var last Event
	err = json.Unmarshal(message.Data, &last)
	return new(last.Seq + 1), err
}

func (m *Member) leave() {
	defer m.Close()
	select {
	case <-m.ready:
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = m.hosts.Delete(ctx, m.link.Log.Allocation) // or else it expires
	default:
	}
}
