// Package ready is the join barrier: one gate per player, shut while any
// resource holds them. It is a state machine on the loop's timers, with no Lua.
package ready

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// The time a resource has to answer.
const (
	DefaultTimeout = 30 * time.Second
	MaxTimeout     = 10 * time.Minute
)

// Refusals.
const (
	errUnknownPlayer   = rt.Reason("unknown_player")
	errAlreadyReady    = rt.Reason("already_ready")
	errSessionMismatch = rt.Reason("session_mismatch")
	ErrNotHeld         = rt.Reason("not_held")
)

// Details: how a gate's last hold went, where no note was given.
const (
	Cleared          = "cleared"
	NoHolds          = "no_holds"
	TimeoutPrefix    = "timeout:"
	ResourceReloaded = "resource_reloaded"
	ResourceStopped  = "resource_stopped"
)

const (
	defaultReason = "joining"
	maxReason     = 128
	maxNote       = 64
	maxHistory    = 64
)

// Ending is how a hold ended.
type Ending string

// The endings of a hold.
const (
	Released  Ending = "released"
	Expired   Ending = "expired"
	Reloaded  Ending = "dropped by a reload"
	Stopped   Ending = "dropped by a stop"
	Overruled Ending = "released by an operator"
	Abandoned Ending = "dropped as the player left"
)

// Hold is one resource's claim on one player. Times are the loop's.
type Hold struct {
	Resource, Reason string
	Since, Deadline  time.Duration
	Refreshes        int
	Ending           Ending // empty while it stands
	Until            time.Duration

	inherited bool // from a generation that is being replaced
}

// Gate is one session of one player. It is read-only outside this package.
type Gate struct {
	Player      int
	Session     int64
	ConnectedAt time.Duration
	Holds       []Hold // those that stand, by resource
	History     []Hold // the latest that ended, oldest first
	Detail      string // empty until it opens
	OpenedAt    time.Duration

	alarm eventloop.Timer // due no later than the first deadline
}

// IsOpen reports that nothing holds the player. A nil gate is open.
func (g *Gate) IsOpen() bool { return g == nil || len(g.Holds) == 0 }

func (g *Gate) find(resource string) (int, bool) {
	return slices.BinarySearchFunc(g.Holds, resource, func(h Hold, name string) int { return cmp.Compare(h.Resource, name) })
}

// IsHeldBy reports whether a resource holds the player.
func (g *Gate) IsHeldBy(resource string) bool {
	_, held := g.find(resource)
	return held
}

// HolderOtherThan names a resource besides the given one that holds the player, or gives "".
func (g *Gate) HolderOtherThan(resource string) string {
	for _, hold := range g.Holds {
		if hold.Resource != resource {
			return hold.Resource
		}
	}
	return ""
}

// Listener hears what a barrier does. It must not call back into it.
type Listener interface {
	HoldEnded(gate *Gate, hold Hold)
	// GateOpened comes once per session, unless the player leaves first.
	GateOpened(gate *Gate)
}

type participant struct {
	resource, reason string
	timeout          time.Duration
}

// Barrier holds the gates of all players.
type Barrier struct {
	loop         *eventloop.Loop
	listener     Listener
	participants []participant // by resource
	gates        map[int]*Gate
	lastSession  int64
	records      map[string]*record
}

// New makes an empty barrier.
func New(l *eventloop.Loop, listener Listener) *Barrier {
	return &Barrier{loop: l, listener: listener, gates: map[int]*Gate{}, records: map[string]*record{}}
}

func (b *Barrier) findParticipant(resource string) (int, bool) {
	return slices.BinarySearchFunc(b.participants, resource, func(p participant, name string) int {
		return cmp.Compare(p.resource, name)
	})
}

// Participate gives every later joiner a hold in resource's name.
func (b *Barrier) Participate(resource string, timeout time.Duration, reason string) {
	b.undeclare(resource)
	at, _ := b.findParticipant(resource)
	reason = cmp.Or(text.Clean(reason, maxReason), defaultReason)
	b.participants = slices.Insert(b.participants, at, participant{resource, reason, min(timeout, MaxTimeout)})
}

func (b *Barrier) undeclare(resource string) {
	if at, found := b.findParticipant(resource); found {
		b.participants = slices.Delete(b.participants, at, at+1)
	}
}

// Involves reports a resource that participates, or that holds or has held somebody.
func (b *Barrier) Involves(resource string) bool {
	_, involved := b.findParticipant(resource)
	for _, gate := range b.gates {
		involved = involved || gate.IsHeldBy(resource)
	}
	return involved || b.records[resource] != nil
}

// Participants lists them in order.
func (b *Barrier) Participants() []string {
	names := make([]string, len(b.participants))
	for i, p := range b.participants {
		names[i] = p.resource
	}
	return names
}

// Gate gives a connected player's gate, or nil.
func (b *Barrier) Gate(player int) *Gate { return b.gates[player] }

// Gates lists all gates by player.
func (b *Barrier) Gates() []*Gate {
	return slices.SortedFunc(maps.Values(b.gates), func(x, y *Gate) int { return x.Player - y.Player })
}

// Join starts a session for a free player id. An exempt player gets no holds.
func (b *Barrier) Join(player int, exempt bool) *Gate {
	b.lastSession++
	now := b.loop.Now()
	gate := &Gate{Player: player, Session: b.lastSession, ConnectedAt: now}
	b.gates[player] = gate
	if exempt || len(b.participants) == 0 {
		b.open(gate, NoHolds)
		return gate
	}
	gate.Holds, gate.History = make([]Hold, len(b.participants)), make([]Hold, 0, len(b.participants))
	for i, p := range b.participants {
		gate.Holds[i] = Hold{Resource: p.resource, Reason: p.reason, Since: now, Deadline: now + p.timeout}
	}
	gate.alarm.Fire = func() { b.expire(gate) }
	b.arm(gate)
	return gate
}

// Leave forgets a player.
func (b *Barrier) Leave(player int) {
	gate := b.gates[player]
	delete(b.gates, player)
	b.loop.Clear(&gate.alarm)
	for !gate.IsOpen() {
		b.remove(gate, 0, Abandoned)
	}
}

// CanHold gives the gate that Hold would keep shut.
func (b *Barrier) CanHold(player int) (*Gate, error) {
	switch gate := b.gates[player]; {
	case gate == nil:
		return nil, errUnknownPlayer
	case gate.IsOpen():
		return nil, errAlreadyReady
	default:
		return gate, nil
	}
}

// Hold takes or refreshes resource's hold. An empty reason keeps the old one.
func (b *Barrier) Hold(resource string, player int, reason string) error {
	gate, err := b.CanHold(player)
	if err != nil {
		return err
	}
	terms := participant{reason: defaultReason, timeout: DefaultTimeout}
	if at, found := b.findParticipant(resource); found {
		terms = b.participants[at]
	}
	at, held := gate.find(resource)
	if held && gate.Holds[at].inherited {
		b.remove(gate, at, Reloaded)
		held = false
	}
	if held {
		gate.Holds[at].Refreshes++
	} else {
		gate.Holds = slices.Insert(gate.Holds, at, Hold{Resource: resource, Reason: terms.reason, Since: b.loop.Now()})
	}
	hold := &gate.Holds[at]
	hold.Reason, hold.Deadline = cmp.Or(text.Clean(reason, maxReason), hold.Reason), b.loop.Now()+terms.timeout
	if hold.Deadline < gate.alarm.Due() {
		b.arm(gate)
	}
	return nil
}

// Prolong keeps a resource's holds from expiring before a time.
func (b *Barrier) Prolong(resource string, until time.Duration) {
	for _, gate := range b.gates {
		if at, held := gate.find(resource); held {
			gate.Holds[at].Deadline = max(gate.Holds[at].Deadline, until)
		}
	}
}

// Current gives the gate of a player, if session is nil or their current one.
func (b *Barrier) Current(player int, session *int64) (*Gate, error) {
	switch gate := b.gates[player]; {
	case gate == nil:
		return nil, errUnknownPlayer
	case session != nil && *session != gate.Session:
		return nil, errSessionMismatch
	default:
		return gate, nil
	}
}

// Release clears resource's hold on a gate.
func (b *Barrier) Release(resource string, gate *Gate, note string) error {
	at, held := gate.find(resource)
	if !held {
		return ErrNotHeld
	}
	b.end(gate, at, Released, cmp.Or(text.Clean(note, maxNote), Cleared))
	return nil
}

// Overrule clears every hold on a gate, for an operator.
func (b *Barrier) Overrule(gate *Gate) {
	for !gate.IsOpen() {
		b.end(gate, 0, Overruled, Cleared)
	}
}

// Withdraw drops a resource's declaration and holds, because it Stopped or was
// Reloaded. In between it runs successor, which may declare and hold in the same
// name: a gate that it holds again never opens.
func (b *Barrier) Withdraw(resource string, why Ending, successor func()) {
	b.undeclare(resource)
	var held []*Gate
	for _, gate := range b.Gates() {
		if at, found := gate.find(resource); found {
			gate.Holds[at].inherited = true
			held = append(held, gate)
		}
	}
	successor()
	detail := ResourceStopped
	if why == Reloaded {
		detail = ResourceReloaded
	}
	for _, gate := range held {
		if at, found := gate.find(resource); found && gate.Holds[at].inherited {
			b.end(gate, at, why, detail)
		}
	}
}

// firstDue gives the index of the hold that expires first.
func (g *Gate) firstDue() (first int) {
	for i, hold := range g.Holds {
		if hold.Deadline < g.Holds[first].Deadline {
			first = i
		}
	}
	return first
}

func (b *Barrier) arm(gate *Gate) { b.loop.Set(&gate.alarm, gate.Holds[gate.firstDue()].Deadline) }

func (b *Barrier) expire(gate *Gate) {
	for !gate.IsOpen() {
		first := gate.firstDue()
		if gate.Holds[first].Deadline > b.loop.Now() {
			b.arm(gate)
			return
		}
		b.end(gate, first, Expired, TimeoutPrefix+gate.Holds[first].Resource)
	}
}

func (b *Barrier) end(gate *Gate, at int, how Ending, detail string) {
	b.remove(gate, at, how)
	if gate.IsOpen() {
		b.open(gate, detail)
	}
}

func (b *Barrier) remove(gate *Gate, at int, how Ending) {
	hold := gate.Holds[at]
	hold.Ending, hold.Until = how, b.loop.Now()
	gate.Holds = slices.Delete(gate.Holds, at, at+1)
	gate.History = append(gate.History[max(len(gate.History)+1-maxHistory, 0):], hold)
	b.record(hold)
	b.listener.HoldEnded(gate, hold)
}

func (b *Barrier) open(gate *Gate, detail string) {
	b.loop.Clear(&gate.alarm)
	gate.Detail, gate.OpenedAt = detail, b.loop.Now()
	b.listener.GateOpened(gate)
}
