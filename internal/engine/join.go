package engine

import (
	"cmp"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/readyroom/readyroom/internal/ready"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// A join goes through these steps, which stand in this file in the same order:
//
//  1. The host refuses at once what no script could allow, such as a banned player or a full server.
//  2. While a resource that checks or holds joiners is being replaced, the join waits for its successor.
//  3. The resources' connection checks run; see joinchecks.go. Any of them may take a while, or refuse.
//  4. The player takes a seat, for which someone else may have to leave.
//  5. The player is admitted: they get an id and a name, the client is welcomed, and onPlayerConnected is queued.
//  6. The barrier shuts the player's gate with a hold for each participating resource.
//  7. When the last hold has ended, the gate opens and onPlayerReady is sent.
//
// Any step up to the fourth may end the join by disconnecting the player; see leave.go.

// Why the host refuses a player who is joining.
const (
	ReasonFull      = "server_full"
	reasonNoGuests  = "ticket_required: this server admits no guests"
	reasonCheckDown = "connection_gate_unavailable: a connection check is not running; try again later"
	reasonTooEager  = "too many events before session:welcome"

	reasonAddressFull = "too_many_guests: your address has reached its limit of guests; join later, or with a ticket"
)

// Why the host disconnects a player to make room for another.
const (
	reasonDisplaced = "server_full: a player with a ticket took this guest's place"
	reasonReplaced  = "replaced: the same player connected again"
)

// maxEarlyEvents is how many events a client may send before it is admitted.
const maxEarlyEvents = 64

// join is the state of a player who has connected and has not been admitted yet.
type join struct {
	host   *Host
	player *Player
	// askedName is the name as the client gave it.
	askedName string
	// checks is nil until the connection checks have begun, and if there are none.
	checks *connectionChecks
	// earlyEvents came from the client meanwhile, and are passed on once it is admitted.
	earlyEvents []Event
}

// Connect begins a join. The client is told of its outcome, at the latest when the connection checks end.
func (h *Host) Connect(identity Identity, client Client) *Player {
	p := &Player{Identity: identity, host: h, client: client}
	p.Name = CleanName(identity.Name)
	p.join = &join{host: h, player: p, askedName: identity.Name}
	h.betweenTasks(p.join.begin)
	return p
}

// begin takes the join as far as the connection checks.
func (j *join) begin() {
	if j.endIfRefused(cmp.Or(j.invalidity(), j.standingRefusal(), j.lackOfSeat())) {
		return
	}
	if j.host.joinsWait {
		j.host.postpone(j.begin)
		return
	}
	j.player.rememberAddress() // A connection check may ban the player.
	j.checks = startConnectionChecks(j)
	if j.checks == nil {
		j.takeSeat()
	}
}

// afterChecks goes on once the connection checks have ended, with the refusal of one of them if there was any.
func (j *join) afterChecks(refusal string) {
	// A ban may have come into force while the checks ran.
	if j.endIfRefused(cmp.Or(refusal, j.standingRefusal())) {
		return
	}
	if j.host.joinsWait {
		j.host.postpone(func() { j.afterChecks("") })
		return
	}
	j.takeSeat()
}

// endIfRefused disconnects the player unless the refusal is "". It reports whether the join is over, which it
// also is if the client has gone.
func (j *join) endIfRefused(refusal string) (isOver bool) {
	if refusal != "" {
		j.player.Disconnect(refusal)
	}
	return j.player.Gone != ""
}

// invalidity returns why nobody may connect with this identity, or "".
func (j *join) invalidity() string {
	if err := CheckIdentifier(j.player.Identifier); err != nil {
		return err.Error()
	}
	if j.player.IsGuest() && !j.host.Config.Network.AllowGuests {
		return reasonNoGuests
	}
	return ""
}

// standingRefusal returns why the player may not connect whatever the connection checks say, or "".
func (j *join) standingRefusal() string {
	h := j.host
	if h.closing {
		return ReasonShutdown
	}
	if reason := h.Access.Refusal(j.player.Identifier, h.Now()); reason != "" {
		return reason
	}
	if network, applies := j.player.guestNetwork(); applies {
		if reason := h.Access.NetworkRefusal(j.player.Identifier, network, h.Now()); reason != "" {
			return reason
		}
	}
	for _, r := range h.resources {
		isDown := r.State == Failed || r.State == Blocked || r.State == Missing
		if isDown && h.checksConnections(r) {
			return reasonCheckDown
		}
	}
	return ""
}

// lackOfSeat returns why the server has no seat for the player, or "".
func (j *join) lackOfSeat() string {
	if leaver, _ := j.whoMakesRoom(); leaver == nil && j.host.humans >= j.host.Config.Network.MaximumPlayers {
		return ReasonFull
	}
	if j.addressIsFull() {
		return reasonAddressFull
	}
	return ""
}

// addressIsFull reports whether the player is a guest whose address has as many other guests as it may.
func (j *join) addressIsFull() bool {
	h := j.host
	network, applies := j.player.guestNetwork()
	if !applies {
		return false
	}
	others := h.guestAddresses().seats[network]
	if earlier := h.byIdentifier[j.player.Identifier]; earlier != nil && earlier.IsGuestFrom(network) {
		others--
	}
	return others >= h.Config.Network.MaximumGuestsPerAddress
}

// whoMakesRoom returns the player who must leave for this one, and the reason to give them. That is the same
// player's earlier connection or, if the server is full and the joiner has a ticket, the newest guest.
func (j *join) whoMakesRoom() (leaver *Player, reason string) {
	h := j.host
	if earlier := h.byIdentifier[j.player.Identifier]; earlier != nil {
		return earlier, reasonReplaced
	}
	if h.humans < h.Config.Network.MaximumPlayers || j.player.IsGuest() {
		return nil, ""
	}
	for other := range h.Players() {
		if other.IsGuest() && (leaver == nil || other.Gate.Session > leaver.Gate.Session) {
			leaver = other
		}
	}
	return leaver, reasonDisplaced
}

// takeSeat admits the player, unless the server or their address has filled up while they waited.
func (j *join) takeSeat() {
	h, p := j.host, j.player
	if refusal := j.lackOfSeat(); refusal != "" {
		p.Disconnect(refusal)
		return
	}
	if leaver, reason := j.whoMakesRoom(); leaver != nil {
		leaver.Disconnect(reason)
		h.drain()
		// What has run meanwhile may have banned the player, or given the seat away.
		if j.endIfRefused(cmp.Or(j.standingRefusal(), j.lackOfSeat())) {
			return
		}
	}

	p.join = nil
	h.humans++
	p.countAtAddress(+1)
	h.admit(p, j.askedName)
	for _, event := range j.earlyEvents {
		h.Defer(func() { p.Receive(event.Name, event.Args) })
	}
}

// keepEarlyEvent keeps an event that the client has sent before its welcome.
func (j *join) keepEarlyEvent(name string, args []rt.Value) {
	j.earlyEvents = append(j.earlyEvents, Event{Name: name, Args: args})
	if len(j.earlyEvents) > maxEarlyEvents {
		j.player.Kick(reasonTooEager)
	}
}

// admit makes a player, or a bot, one of the host's. askedName is the name as their client gave it.
func (h *Host) admit(p *Player, askedName string) {
	defer h.restoreCause(h.setCause(p))
	h.assignID(p)
	p.JoinedAt = h.Now()
	notice := p.claimName(askedName)
	p.beginVisit()
	p.welcome(askedName)
	p.renameNamesakes()

	// The handlers are queued before the gate exists, and so before any onPlayerReady.
	joining := hostEvent(wire.PlayerJoining, "")
	joining.Source = rt.Int(p.ID)
	joining.Deliver(h.running...)
	h.Emit(wire.OnPlayerConnected, p.ID, p.Name)

	p.Gate = h.Barrier.Join(p.ID, p.Bot)
	if h.Log.Level().Enabled(zap.InfoLevel) {
		const format = "player %d connected: %q (%s), session %d"
		h.loopLog.Info(fmt.Sprintf(format, p.ID, p.Name, p.Identifier, p.Gate.Session))
	}
	if notice != "" {
		h.Say(p.ID, notice)
	}
	h.Hooks.Joined.Notify(p)
}

// welcomeFrame is the argument of session:welcome.
type welcomeFrame struct {
	PlayerID   int `lua:"playerId"`
	Identifier string
	Ticket     string `lua:",omitzero"`
	// Name is set only if the player does not have the name that their client asked for.
	Name string `lua:",omitzero"`
}

// AdmissionListener is a Client that wants to know when its player has been admitted.
type AdmissionListener interface{ Admitted() }

// NameAsker is a Client that asked for a name of its own, which a ticket may have overruled before the join began.
type NameAsker interface{ AskedName() string }

// welcome tells the client who it is, and what was announced to the others before it came.
func (p *Player) welcome(askedName string) {
	if client, listens := p.client.(AdmissionListener); listens {
		client.Admitted()
	}
	frame := welcomeFrame{PlayerID: p.ID, Identifier: p.Identifier, Ticket: p.Ticket}
	asker, hasAsked := p.client.(NameAsker)
	if hasAsked {
		askedName = asker.AskedName()
	}
	if (hasAsked || p.IsGuest()) && p.Name != askedName {
		frame.Name = p.Name
	}
	p.Send(wire.SessionWelcome, frame)
	p.Ticket = ""
	p.updatePolicy()
	for _, other := range p.host.labelled {
		other.sendLabels(p.ID)
	}
}

// gateListener hears from the barrier. It keeps those methods out of the host's own.
type gateListener struct{ *Host }

// HoldEnded implements ready.Listener.
func (h gateListener) HoldEnded(gate *ready.Gate, hold ready.Hold) {
	h.Hooks.HoldEnded.Notify(EndedHold{Hold: hold, Gate: gate})
	if hold.Ending != ready.Expired {
		return
	}
	defer h.restoreCause(h.setCause(h.Player(gate.Player)))
	lasted := (hold.Until - hold.Since).Round(time.Millisecond)
	const format = "hold on player %d (session %d) [%s] timed out after %s"
	h.resourceLog(hold.Resource).Warn(fmt.Sprintf(format, gate.Player, gate.Session, hold.Reason, lasted))
}

// GateOpened implements ready.Listener. A gate that opens during a reload is announced after it, so that the
// new generation hears of it too.
func (h gateListener) GateOpened(gate *ready.Gate) {
	h.openings = append(h.openings, gate)
	if !h.changing {
		h.announceOpenings()
	}
}

// announceOpenings ends the joins whose gates have opened.
func (h *Host) announceOpenings() {
	for _, gate := range h.openings {
		if h.Hooks.Ready.hasListeners() {
			h.Enqueue(func() { h.notifyReadyHook(gate) })
		}
		h.Emit(wire.OnPlayerReady, gate.Player, gate.Detail)
	}
	clear(h.openings)
	h.openings = h.openings[:0]
}

// notifyReadyHook runs as a queued step, since a gate without holds opens before its player is fully admitted.
func (h *Host) notifyReadyHook(gate *ready.Gate) {
	if p := h.Present(gate.Player); p != nil && p.Gate == gate {
		h.Hooks.Ready.Notify(p)
	}
}
