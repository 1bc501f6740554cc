package linkserver

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/internal/gamelink"
)

// modelSession is the game's end of one session.
type modelSession struct {
	id string
	// reports has all that the game has said. The host has acknowledged the first few.
	reports      []string
	acknowledged int
	// ack is the number of the last order that the game has taken.
	ack int
	// echoes has the texts that the game has asked the script to send back, and echoed has those that it has.
	echoes, echoed []string
	// admitted and released have the keys of the players for whom those orders have come.
	admitted, released map[string]bool
}

// model is a game that keeps the protocol's rules, on a network that loses, repeats and reorders.
type model struct {
	*rig
	random *rand.Rand
	// names counts the ids, keys and texts that have been made up.
	names    int
	players  map[string]bool
	session  *modelSession
	sessions []*modelSession

	socket *gameSocket
	// written is how many reports have gone into the socket.
	written int
	polls   []chan reply
	// lateBatches and lateReplies are on their way, and may arrive any number of times.
	lateBatches []string
	lateReplies []reply
}

func (m *model) newName() string {
	m.names++
	return fmt.Sprint("n", m.names)
}

func (m *model) report(message string) { m.session.reports = append(m.session.reports, message) }

func (m *model) announce(key string) {
	m.report(fmt.Sprintf(`{"type":"join","player":%q,"name":%[1]q,"identifier":%[1]q}`, key))
	m.report(fmt.Sprintf(`{"type":"body","player":%q}`, key))
}

func (m *model) startSession() {
	m.cutSocket()
	m.polls = nil
	m.session = &modelSession{id: m.newName(), admitted: map[string]bool{}, released: map[string]bool{}}
	m.sessions = append(m.sessions, m.session)
	m.report(hello)
	for _, key := range slices.Sorted(maps.Keys(m.players)) {
		m.announce(key)
	}
}

func (m *model) join() {
	if len(m.players) < 8 {
		key := m.newName()
		m.players[key] = true
		m.announce(key)
	}
}

func (m *model) leave() {
	if keys := slices.Sorted(maps.Keys(m.players)); len(keys) > 0 {
		key := keys[m.random.IntN(len(keys))]
		delete(m.players, key)
		m.report(fmt.Sprintf(`{"type":"leave","player":%q}`, key))
	}
}

func (m *model) speak() {
	text := m.session.id + "/" + m.newName()
	m.session.echoes = append(m.session.echoes, text)
	m.report(echo(text))
}

// batchAfter returns a batch of the reports whose numbers are above sent.
func (m *model) batchAfter(sent int) string {
	batch := batchOf(m.session.id, m.session.ack, sent+1, m.session.reports[sent:]...)
	must(m.t, validate("fromGame", []byte(batch)))
	return batch
}

func (m *model) batch() string { return m.batchAfter(m.session.acknowledged) }

// take reads a reply to a batch of the current session, or an answer of any session.
func (m *model) take(got reply) {
	s := m.session
	switch {
	case got.Error == "unknown_session":
		m.startSession()
		return
	case got.Error != "" && got.Error != "busy":
		m.t.Fatalf("refused: %+v", got)
	case got.Session != s.id:
		return
	case got.First > s.ack+1:
		m.t.Fatalf("the host sent order %d after order %d", got.First, s.ack)
	}

	s.acknowledged = max(s.acknowledged, got.Ack)
	for n, message := range got.Messages {
		if got.First+n == s.ack+1 {
			s.ack++
			m.obey(message.Order)
		}
	}
}

func (m *model) obey(order gamelink.Order) {
	s := m.session
	switch order.Type {
	case gamelink.OrderAdmit:
		expect(m.rig, s.admitted[order.Player], false)
		s.admitted[order.Player] = true
	case gamelink.OrderRelease:
		expect(m.rig, s.admitted[order.Player] && !s.released[order.Player], true)
		s.released[order.Player] = true
	case "command":
		s.echoed = append(s.echoed, strings.Trim(string(order.Args), `["]`))
	default:
		m.t.Fatalf("unexpected order: %+v", order)
	}
}

func (m *model) exchange()   { m.take(m.post(m.batch())) }
func (m *model) delayBatch() { m.lateBatches = append(m.lateBatches, m.batch()) }

// delayBatchWithGap sends only the last report, which may then overtake the others.
func (m *model) delayBatchWithGap() {
	m.lateBatches = append(m.lateBatches, m.batchAfter(len(m.session.reports)-1))
}

func (m *model) delayReply(got reply) {
	if got.Error == "" {
		m.lateReplies = append(m.lateReplies, got)
	}
}

// pickRecent returns one of the last few items of a list.
func pickRecent[T any](m *model, list []T) T {
	return list[len(list)-1-m.random.IntN(min(len(list), 6))]
}

func (m *model) deliverLateBatch() {
	if len(m.lateBatches) > 0 {
		m.delayReply(m.post(pickRecent(m, m.lateBatches)))
	}
}

func (m *model) deliverLateReply() {
	if len(m.lateReplies) > 0 {
		m.take(pickRecent(m, m.lateReplies))
	}
}

func (m *model) openPoll() {
	answered, _ := m.poll(m.batch())
	m.polls = append(m.polls, answered)
}

func (m *model) readPoll() {
	if at := slices.IndexFunc(m.polls, func(poll chan reply) bool { return len(poll) > 0 }); at >= 0 {
		got := <-m.polls[at]
		m.polls = slices.Delete(m.polls, at, at+1)
		m.take(got)
	}
}

func (m *model) writeSocket() {
	if m.socket == nil {
		m.socket = m.dial()
		m.written = m.session.acknowledged
	}
	m.socket.send(m.batchAfter(m.written))
	m.written = len(m.session.reports)
}

func (m *model) readSocket() {
	for m.socket != nil && len(m.socket.replies) > 0 {
		got := <-m.socket.replies
		if got.Error != "" {
			m.cutSocket()
		}
		m.take(got)
	}
}

// cutSocket loses the frames that have not been read.
func (m *model) cutSocket() {
	if m.socket != nil {
		_ = m.socket.CloseNow()
		m.socket = nil
	}
}

func (m *model) restartGame() {
	clear(m.players)
	m.startSession()
}

// restartHost loses what was on its way, since a connection does not outlive its process.
func (m *model) restartHost() {
	m.expectEachOnceInOrder()
	m.cutSocket()
	m.stop()
	m.polls = nil
	m.lateBatches = nil
	m.lateReplies = nil
	m.rig = startRig(m.t)
}

// echoesOf returns the texts of a session that the script has seen.
func (m *model) echoesOf(s *modelSession) (texts []string) {
	for _, line := range m.logged("echo " + s.id + "/") {
		texts = append(texts, strings.TrimPrefix(line, "echo "))
	}
	return texts
}

// expectEachOnceInOrder checks that what each side has taken is the start of what the other has sent.
func (m *model) expectEachOnceInOrder() {
	for _, s := range m.sessions {
		for _, taken := range [][]string{m.echoesOf(s), s.echoed} {
			if len(taken) > len(s.echoes) || !slices.Equal(taken, s.echoes[:len(taken)]) {
				m.t.Fatalf("took %v of %v", taken, s.echoes)
			}
		}
	}
}

// step does one thing. The count beside each action says how likely it is.
func (m *model) step() {
	var actions []func()
	add := func(count int, action func()) { actions = append(actions, slices.Repeat([]func(){action}, count)...) }
	add(10, m.join)
	add(6, m.leave)
	add(25, m.speak)
	add(12, m.exchange)
	add(8, func() { m.delayReply(m.post(m.batch())) })
	add(8, m.delayBatch)
	add(4, m.delayBatchWithGap)
	add(10, m.deliverLateBatch)
	add(10, m.deliverLateReply)
	add(5, m.openPoll)
	add(8, m.readPoll)
	add(12, m.writeSocket)
	add(10, m.readSocket)
	add(5, m.cutSocket)
	add(8, func() { pass(time.Second) })
	add(1, func() { pass(time.Minute) })
	add(1, m.restartGame)
	add(1, m.restartHost)
	actions[m.random.IntN(len(actions))]()
	synctest.Wait()
}

// expectAgreement gives the game a network that works, and checks that nothing is left over.
func (m *model) expectAgreement() {
	m.cutSocket()
	for range 40 {
		m.exchange()
		pass(time.Second)
	}
	s := m.session
	m.expectEachOnceInOrder()
	expect(m.rig, s.acknowledged, len(s.reports))
	expect(m.rig, len(m.echoesOf(s)), len(s.echoes))
	expect(m.rig, len(s.echoed), len(s.echoes))

	var on []string
	must(m.t, m.host.Do(m.t.Context(), func() {
		for p := range m.host.Players() {
			on = append(on, p.Identifier)
		}
	}))
	slices.Sort(on)
	expect(m.rig, fmt.Sprint(on), fmt.Sprint(slices.Sorted(maps.Keys(m.players))))
	for key := range m.players {
		expect(m.rig, s.released[key], true)
	}
}

func TestBothSidesAgreeWhateverTheNetworkDoes(t *testing.T) {
	for seed := range enginetest.Rounds(40) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			withRig(t, func(r *rig) {
				m := &model{rig: r, random: rand.New(rand.NewPCG(uint64(seed), 0)), players: map[string]bool{}}
				m.startSession()
				for range 3 {
					for range 100 {
						m.step()
					}
					m.expectAgreement()
				}
			})
		})
	}
}
