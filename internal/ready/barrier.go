// Package ready is the join barrier, which keeps a player from being ready until every resource has prepared them.
//
// Each visit of a player is a session, and has a [Gate]. The gate is shut while any resource has a [Hold] on it.
// A resource that participates gets a hold on every joiner, and any resource may take a hold while the gate is
// still shut. A hold ends when it is released, when it expires, or when its resource stops. When the last hold
// ends the gate opens, and it never shuts again.
//
// The [Barrier] is a state machine on the loop's timers, with no Lua in it. It tells a [Listener] what happens.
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

// The time that a resource has to release or refresh a hold, if it names none, and the most that it may name.
const (
	DefaultTimeout = 30 * time.Second
	MaxTimeout     = 10 * time.Minute
)

// Why the barrier refuses to take or release a hold.
const (
	errUnknownPlayer   = rt.Reason("unknown_player")
	errAlreadyReady    = rt.Reason("already_ready")
	errSessionMismatch = rt.Reason("session_mismatch")
	ErrNotHeld         = rt.Reason("not_held")
)

// The values of Gate.Detail, unless the last hold was released with a note. A resource's name follows TimeoutPrefix.
const (
	Cleared          = "cleared"
	NoHolds          = "no_holds"
	TimeoutPrefix    = "timeout:"
	ResourceReloaded = "resource_reloaded"
	ResourceStopped  = "resource_stopped"
)

// defaultReason is the reason of a hold whose resource has named none.
const defaultReason = "joining"

// The limits on the length of a hold's reason and a release's note, and on the holds in a gate's History.
const (
	maxReason  = 128
	maxNote    = 64
	maxHistory = 64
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

// Hold is one resource's claim on one player. Its times are the loop's.
type Hold struct {
	Resource, Reason string
	// Since is when the hold was taken, and Deadline is when it expires.
	Since, Deadline time.Duration
	// Refreshes counts the times that the resource has moved the deadline by holding again.
	Refreshes int
	// Ending and Until are how and when the hold ended. Ending is empty while it stands.
	Ending Ending
	Until  time.Duration

	// inherited marks, during Withdraw, a hold of the generation that is being replaced.
	inherited bool
}

// Gate is one session of one player. It is read-only outside this package, and its times are the loop's.
type Gate struct {
	// Player is the player's id, which a later player may reuse. Session is never reused.
	Player      int
	Session     int64
	ConnectedAt time.Duration
	// Holds has the holds that stand, sorted by resource.
	Holds []Hold
	// History has the latest holds that have ended, oldest first.
	History []Hold
	// Detail says how the last hold ended. It is empty until the gate opens, at OpenedAt.
	Detail   string
	OpenedAt time.Duration

	// alarm is due no later than the first deadline of a hold.
	alarm eventloop.Timer
}

// IsOpen reports whether the player is free of holds. A nil gate is open.
func (g *Gate) IsOpen() bool { return g == nil || len(g.Holds) == 0 }

// find returns the index in Holds at which a resource's hold is, or would be inserted.
func (g *Gate) find(resource string) (at int, held bool) {
	return slices.BinarySearchFunc(g.Holds, resource, func(h Hold, name string) int {
		return cmp.Compare(h.Resource, name)
	})
}

// IsHeldBy reports whether a resource holds the player.
func (g *Gate) IsHeldBy(resource string) bool {
	_, held := g.find(resource)
	return held
}

// HolderOtherThan returns a resource besides the given one that holds the player, or "".
func (g *Gate) HolderOtherThan(resource string) string {
	for _, hold := range g.Holds {
		if hold.Resource != resource {
			return hold.Resource
		}
	}
	return ""
}

// Listener is told what a barrier does. It must not call back into the barrier.
type Listener interface {
	// HoldEnded comes for each hold that ends, whatever ended it.
	HoldEnded(gate *Gate, hold Hold)
	// GateOpened comes once per session, unless the player leaves first.
	GateOpened(gate *Gate)
}

// participant is a resource that gets a hold on every joiner, with the reason and timeout of those holds.
type participant struct {
	resource, reason string
	timeout          time.Duration
}

// Barrier holds the gates of all players.
type Barrier struct {
	loop         *eventloop.Loop
	listener     Listener
	participants []participant // These are sorted by resource.
	gates        map[int]*Gate // The key is the player's id.
	lastSession  int64
	records      map[string]*record // The key is the resource.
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
	b.participants = slices.Insert(b.participants, at, participant{
		resource: resource,
		reason:   cmp.Or(text.Clean(reason, maxReason), defaultReason),
		timeout:  min(timeout, MaxTimeout),
	})
}

// undeclare takes back a resource's Participate. The holds that it has stay.
func (b *Barrier) undeclare(resource string) {
	if at, found := b.findParticipant(resource); found {
		b.participants = slices.Delete(b.participants, at, at+1)
	}
}

// Involves reports whether a resource participates, or holds or has held somebody.
func (b *Barrier) Involves(resource string) bool {
	_, involved := b.findParticipant(resource)
	for _, gate := range b.gates {
		involved = involved || gate.IsHeldBy(resource)
	}
	return involved || b.records[resource] != nil
}

// Participants lists the resources that participate, sorted by name.
func (b *Barrier) Participants() []string {
	names := make([]string, len(b.participants))
	for i, p := range b.participants {
		names[i] = p.resource
	}
	return names
}

// Gate returns a connected player's gate, or nil.
func (b *Barrier) Gate(player int) *Gate { return b.gates[player] }

// Gates lists the gates of all connected players, sorted by id.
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

	gate.Holds = make([]Hold, len(b.participants))
	gate.History = make([]Hold, 0, len(b.participants))
	for i, p := range b.participants {
		gate.Holds[i] = Hold{Resource: p.resource, Reason: p.reason, Since: now, Deadline: now + p.timeout}
	}
	gate.alarm.Fire = func() { b.expire(gate) }
	b.arm(gate)
	return gate
}

// Leave ends a player's session. Their holds end as Abandoned, and the listener is not told that the gate opened.
func (b *Barrier) Leave(player int) {
	gate := b.gates[player]
	delete(b.gates, player)
	b.loop.Clear(&gate.alarm)
	for !gate.IsOpen() {
		b.remove(gate, 0, Abandoned)
	}
}

// CanHold returns the gate that Hold would keep shut, or the error that Hold would return.
func (b *Barrier) CanHold(player int) (*Gate, error) {
	gate := b.gates[player]
	switch {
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
	hold.Reason = cmp.Or(text.Clean(reason, maxReason), hold.Reason)
	hold.Deadline = b.loop.Now() + terms.timeout
	// A later deadline leaves the alarm alone, since expire sets it again.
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

// Current returns a player's gate. If session is not nil, it must be the player's current session.
func (b *Barrier) Current(player int, session *int64) (*Gate, error) {
	gate := b.gates[player]
	switch {
	case gate == nil:
		return nil, errUnknownPlayer
	case session != nil && *session != gate.Session:
		return nil, errSessionMismatch
	default:
		return gate, nil
	}
}

// Release ends a resource's hold on a gate. If that opens the gate, the note becomes its Detail.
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

// firstDue returns the index of the hold that expires first.
func (g *Gate) firstDue() (first int) {
	for i, hold := range g.Holds {
		if hold.Deadline < g.Holds[first].Deadline {
			first = i
		}
	}
	return first
}

// arm sets a shut gate's alarm for its first deadline.
func (b *Barrier) arm(gate *Gate) { b.loop.Set(&gate.alarm, gate.Holds[gate.firstDue()].Deadline) }

// expire ends the holds whose deadline has passed, and sets the alarm for the others.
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

// end removes the hold at an index and, if that was the last, opens the gate with a detail.
func (b *Barrier) end(gate *Gate, at int, how Ending, detail string) {
	b.remove(gate, at, how)
	if gate.IsOpen() {
		b.open(gate, detail)
	}
}

// remove moves the hold at an index to the gate's History, and tells the listener.
func (b *Barrier) remove(gate *Gate, at int, how Ending) {
	hold := gate.Holds[at]
	hold.Ending = how
	hold.Until = b.loop.Now()
	gate.Holds = slices.Delete(gate.Holds, at, at+1)

	if len(gate.History) == maxHistory {
		gate.History = gate.History[1:]
	}
	gate.History = append(gate.History, hold)
	b.record(hold)
	b.listener.HoldEnded(gate, hold)
}

func (b *Barrier) open(gate *Gate, detail string) {
	b.loop.Clear(&gate.alarm)
	gate.Detail = detail
	gate.OpenedAt = b.loop.Now()
	b.listener.GateOpened(gate)
}
