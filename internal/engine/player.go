package engine

import (
	"cmp"
	"container/heap"
	"fmt"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/internal/access"
	"github.com/readyroom/readyroom/internal/ready"
	"github.com/readyroom/readyroom/internal/text"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// GuestPrefix starts the identifier of every player who has no rights.
const GuestPrefix = access.GuestPrefix

const (
	maxNameLength = 64
	maxIdentifier = 256
	maxReason     = 127
)

// Why the host ends a connection. Scripts and operators give their own reasons.
const (
	ReasonClosed    = "connection_closed"
	ReasonShutdown  = "server_shutdown"
	ReasonFull      = "server_full"
	ReasonDisplaced = "server_full: a player with a ticket took this guest's place"
	ReasonReplaced  = "replaced: the same player connected again"
	ReasonNoGuests  = "ticket_required: this server admits no guests"
	ReasonKicked    = "Disconnected by server."
)

// ErrNoPlayer refuses an id that nobody has.
const ErrNoPlayer = rt.Reason("player_not_found")

// Client is the way to one player's machine. The loop calls it, so it must never block.
type Client interface {
	// Send passes on a frame, `["event", ...]`, whose bytes are valid only during the call.
	Send(frame []byte)
	// Close ends the connection. The frame that says why has been sent.
	Close()
}

// RoundTripper is a Client that can measure its delay.
type RoundTripper interface {
	// RoundTrip gives the latest measure, or 0 before the first, and never blocks.
	// Measuring goes on only while it is being asked.
	RoundTrip() time.Duration
}

// Endpointer is a Client that knows where it connects from.
type Endpointer interface {
	// Endpoint gives the address as "ip:port".
	Endpoint() string
}

// Identity is who is connecting, as the caller of Connect has established it.
type Identity struct {
	Identifier string
	Name       string
	Ticket     string // to put in the welcome, if any
}

// Player is one connection. It is read-only outside this package.
type Player struct {
	ID int // 0 until admitted; reused once the player has left
	Identity
	Bot      bool
	Owner    string // of a bot, the resource that added it
	JoinedAt time.Time
	Gate     *ready.Gate
	Life     *Life  // nil until the client is in the world
	Bucket   int    // the routing bucket
	Gone     string // why the connection ended, once it has
	Locale   Locale
	labels
	callbacks

	host      *Host
	screening *screening // until the connection checks have passed
	client    Client
	kicked    bool
	refused   []string // the resources that were warned about placing this player

	leases, partnered []*Lease
	policy            BucketPolicy  // the last that the client was told
	history           History       // as it stood when this visit began
	admittedAt        time.Duration // on the loop's clock
}

// CleanName gives a name as players are shown by it.
func CleanName(name string) string {
	return cmp.Or(strings.TrimSpace(text.Clean(name, maxNameLength)), "Player")
}

// CheckIdentifier refuses what cannot identify a player.
func CheckIdentifier(identifier string) error {
	if identifier == "" || identifier != text.Clean(identifier, maxIdentifier) {
		return fmt.Errorf("invalid_identifier: it must be 1 to %d characters, with no control characters", maxIdentifier)
	}
	if strings.HasPrefix(identifier, BotPrefix) {
		return fmt.Errorf("invalid_identifier: the prefix %s is for bots", BotPrefix)
	}
	return nil
}

// IsGuest reports a player without a ticket of the server owner's making.
func (p *Player) IsGuest() bool { return strings.HasPrefix(p.Identifier, GuestPrefix) }

// Ping gives the delay to the player's client and back, or 0 if it is not known.
func (p *Player) Ping() time.Duration {
	if client, measures := p.client.(RoundTripper); measures {
		return client.RoundTrip()
	}
	return 0
}

// Client gives what Connect was given.
func (p *Player) Client() Client { return p.client }

// Connect lets a player in, or refuses them. Either way the client is told, at
// the latest when the connection checks end. It is for a job of the loop, never for a task.
func (h *Host) Connect(identity Identity, client Client) *Player {
	identity.Name = CleanName(identity.Name)
	p := &Player{Identity: identity, host: h, client: client}
	switch invalid, refusal := CheckIdentifier(p.Identifier), h.standingRefusal(p); {
	case invalid != nil:
		p.Disconnect(invalid.Error())
	case p.IsGuest() && !h.Config.Network.AllowGuests:
		p.Disconnect(ReasonNoGuests)
	case refusal != "":
		p.Disconnect(refusal)
	default:
		h.screen(p)
	}
	return p
}

// makeWayFor gives who must leave, and why, for p to have a seat. Without a
// player but with a reason, there is no seat.
func (h *Host) makeWayFor(p *Player) (leaver *Player, reason string) {
	if earlier := h.byIdentifier[p.Identifier]; earlier != nil {
		return earlier, ReasonReplaced
	}
	if h.humans < h.Config.Network.MaximumPlayers {
		return nil, ""
	}
	for other := range h.Players() {
		if !p.IsGuest() && other.IsGuest() && (leaver == nil || other.Gate.Session > leaver.Gate.Session) {
			leaver = other
		}
	}
	if leaver == nil {
		return nil, ReasonFull
	}
	return leaver, ReasonDisplaced
}

func (h *Host) seat(p *Player) {
	if leaver, reason := h.makeWayFor(p); leaver != nil {
		leaver.Disconnect(reason)
		h.drain()
	} else if reason != "" {
		p.Disconnect(reason)
		return
	}
	h.humans++
	h.admit(p)
}

func (h *Host) admit(p *Player) {
	defer h.restore(h.because(p))
	if len(h.freeIDs) > 0 && !h.FreshIDs {
		p.ID = heap.Pop(&h.freeIDs).(int)
	} else {
		h.players = append(h.players, nil)
		p.ID = len(h.players)
	}
	h.players[p.ID-1], h.byIdentifier[p.Identifier], p.JoinedAt = p, p, h.Now()
	p.Send(wire.SessionWelcome, struct {
		PlayerID   int `lua:"playerId"`
		Identifier string
		Ticket     string `lua:",omitzero"`
	}{p.ID, p.Identifier, p.Ticket})
	p.Ticket = ""
	p.beginVisit()
	p.updatePolicy()
	for _, other := range h.labelled {
		other.sendLabels(p.ID)
	}

	// The handlers are queued before the gate exists, and so before any onPlayerReady.
	joining := hostEvent(wire.PlayerJoining, "")
	joining.Source = rt.Int(p.ID)
	joining.Deliver(h.running...)
	h.Emit(wire.OnPlayerConnected, p.ID, p.Name)
	p.Gate = h.Barrier.Join(p.ID, p.Bot)
	h.Hooks.Joined.Tell(p)
	if h.Log.Level().Enabled(zap.InfoLevel) {
		h.Log.Info(fmt.Sprintf("player %d connected: %q (%s), session %d", p.ID, p.Name, p.Identifier, p.Gate.Session))
	}
}

// Kick is Disconnect for a task: it happens later in this turn, and the first reason wins.
func (p *Player) Kick(reason string) {
	if !p.kicked {
		p.kicked = true
		p.host.Defer(func() { p.Disconnect(reason) })
	}
}

// Disconnect ends the connection, if it has not ended. It is for a job of the
// loop, never for a task.
func (p *Player) Disconnect(reason string) {
	if p.Gone != "" {
		return
	}
	reason = cmp.Or(text.Truncate(text.Clean(reason, maxReason), maxReason), ReasonKicked)
	p.Send(wire.SessionClosed, reason)
	p.Gone = reason
	p.client.Close()
	if p.ID != 0 {
		p.host.remove(p)
	} else {
		p.host.reject(p)
	}
}

// remove sees a player out. While the disconnect handlers start they can still
// be looked up, but their gate is gone and nothing reaches them.
func (h *Host) remove(p *Player) {
	defer h.restore(h.because(p))
	if h.Log.Level().Enabled(zap.InfoLevel) {
		h.Log.Info(fmt.Sprintf("player %d disconnected: %s", p.ID, p.Gone))
	}
	h.Barrier.Leave(p.ID)
	p.endLife()
	p.storeVisit()
	h.Game.Left(p)
	delete(h.byIdentifier, p.Identifier)
	if !p.Bot {
		h.humans--
	}
	p.dropLabels()
	p.failCalls()
	h.Hooks.Left.Tell(p)

	forget := func() {
		h.players[p.ID-1] = nil
		heap.Push(&h.freeIDs, p.ID)
	}
	// This counts the handlers, which a busy or blocked resource starts late, and the last step below.
	unstarted := 1
	started := func() {
		unstarted--
		if unstarted == 0 {
			h.Enqueue(forget) // The handler is only about to run.
		}
	}
	dropped := hostEvent(wire.PlayerDropped, p.Gone)
	dropped.Source = rt.Int(p.ID)
	for _, event := range []*Event{hostEvent(wire.OnPlayerDisconnected, p.ID, p.Gone), dropped} {
		for _, i := range h.running {
			event.deliver(i, func(task *Task) {
				unstarted++
				task.begun = started
				task.startPatiently()
			})
		}
	}
	// What waits for a resource's successor may name this id, so it stays theirs until then.
	h.afterPostponed(func() {
		h.Enqueue(func() {
			unstarted--
			if unstarted == 0 {
				forget()
			}
		})
	})
}

func (h *Host) dropEveryone(reason string) {
	for p := range h.Players() {
		h.Loop.Run(func() { p.Disconnect(reason) })
	}
}

// Ban keeps an identifier out for a time, or with 0 for good, and kicks whoever is on with it.
func (h *Host) Ban(identifier, name, reason string, length time.Duration) {
	p := h.byIdentifier[identifier]
	if p != nil {
		name = cmp.Or(name, p.Name)
	}
	if ban := h.Access.Ban(identifier, name, reason, h.Now(), length); p != nil {
		p.Kick(ban.Message())
	}
}
