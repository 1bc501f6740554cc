package host

import (
	"cmp"
	"container/heap"
	"fmt"
	"iter"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/host/ready"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/text"
)

// GuestPrefix starts the identifier of every player who has no rights.
const GuestPrefix = "guest:"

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
	JoinedAt time.Time
	Gate     *ready.Gate
	Life     *Life  // nil until the client is in the world
	Bucket   int    // the routing bucket
	Gone     string // why the connection ended, once it has

	host    *Host
	client  Client
	kicked  bool
	refused []string // the resources that were warned about placing this player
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
	return nil
}

// IsGuest reports a player without a ticket of the server owner's making.
func (p *Player) IsGuest() bool { return strings.HasPrefix(p.Identifier, GuestPrefix) }

// Client gives what Connect was given.
func (p *Player) Client() Client { return p.client }

// roster is the players of a host.
type roster struct {
	players      []*Player // by id-1, with nil for an id that is free or still being vacated
	freeIDs      idHeap
	byIdentifier map[string]*Player
	humans       int
	frame        []byte // scratch
}

type idHeap []int

func (h idHeap) Len() int           { return len(h) }
func (h idHeap) Less(i, j int) bool { return h[i] < h[j] }
func (h idHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *idHeap) Push(id any)       { *h = append(*h, id.(int)) }

func (h *idHeap) Pop() any {
	id := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return id
}

// Player gives the player who has an id now, or nil.
func (h *Host) Player(id int) *Player {
	if id < 1 || id > len(h.players) {
		return nil
	}
	return h.players[id-1]
}

// Present is Player, without one whose disconnect handlers are running.
func (h *Host) Present(id int) *Player {
	if p := h.Player(id); p != nil && p.Gone == "" {
		return p
	}
	return nil
}

// Players gives everyone who is present, bots too, by id.
func (h *Host) Players() iter.Seq[*Player] {
	return func(yield func(*Player) bool) {
		for id := 1; id <= len(h.players); id++ {
			if p := h.Present(id); p != nil && !yield(p) {
				return
			}
		}
	}
}

// Humans counts the players who are not bots.
func (h *Host) Humans() int { return h.humans }

// Connect lets a player in, or refuses them. Either way the client is told. It
// is for a job of the loop, never for a task.
func (h *Host) Connect(identity Identity, client Client) *Player {
	identity.Name = CleanName(identity.Name)
	p := &Player{Identity: identity, host: h, client: client}
	switch invalid := CheckIdentifier(p.Identifier); {
	case h.closing:
		p.Disconnect(ReasonShutdown)
	case invalid != nil:
		p.Disconnect(invalid.Error())
	case p.IsGuest() && !h.Config.Network.AllowGuests:
		p.Disconnect(ReasonNoGuests)
	default:
		h.seat(p)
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
	if len(h.freeIDs) > 0 {
		p.ID = heap.Pop(&h.freeIDs).(int)
	} else {
		h.players = append(h.players, nil)
		p.ID = len(h.players)
	}
	h.players[p.ID-1], h.byIdentifier[p.Identifier], p.JoinedAt = p, p, h.Now()
	p.Send("session:welcome", struct {
		PlayerID   int `lua:"playerId"`
		Identifier string
		Ticket     string `lua:",omitzero"`
	}{p.ID, p.Identifier, p.Ticket})
	p.Ticket = ""

	// The handlers are queued before the gate exists, and so before any onPlayerReady.
	joining := hostEvent("playerJoining", "")
	joining.Source = rt.Int(p.ID)
	joining.Deliver(h.running...)
	h.Emit("onPlayerConnected", p.ID, p.Name)
	p.Gate = h.Barrier.Join(p.ID, p.Bot)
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
	p.Send("session:closed", reason)
	p.Gone = reason
	p.client.Close()
	if p.ID != 0 {
		p.host.remove(p)
	} else {
		p.host.Log.Info(fmt.Sprintf("refused %q: %s", p.Name, reason))
	}
}

// remove sees a player out. While the disconnect handlers start they can still
// be looked up, but their gate is gone and nothing reaches them.
func (h *Host) remove(p *Player) {
	if h.Log.Level().Enabled(zap.InfoLevel) {
		h.Log.Info(fmt.Sprintf("player %d disconnected: %s", p.ID, p.Gone))
	}
	h.Barrier.Leave(p.ID)
	h.Game.Left(p)
	delete(h.byIdentifier, p.Identifier)
	if !p.Bot {
		h.humans--
	}

	unstarted := 1
	started := func() {
		if unstarted--; unstarted == 0 {
			heap.Push(&h.freeIDs, p.ID)
		}
	}
	dropped := hostEvent("playerDropped", p.Gone)
	dropped.Source = rt.Int(p.ID)
	for _, event := range []*Event{hostEvent("onPlayerDisconnected", p.ID, p.Gone), dropped} {
		for _, i := range h.running {
			event.tasks(i, func(task *Task) {
				unstarted++
				task.begun = started
				task.Start()
			})
		}
	}
	h.Enqueue(func() {
		h.players[p.ID-1] = nil
		started()
	})
}

func (h *Host) dropEveryone(reason string) {
	for p := range h.Players() {
		h.Loop.Run(func() { p.Disconnect(reason) })
	}
}
