package engine_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// gateModel is the barrier as its guarantees describe it.
type gateModel struct {
	*enginetest.Host
	now      time.Duration
	timeouts map[string]time.Duration // of the running resources; 0 for one that does not participate
	players  map[int]*modelPlayer
	sessions int
	expected []string // lines due since the last check
}

type modelPlayer struct {
	*enginetest.Client
	session   int
	deadlines map[string]time.Duration
}

var modelResources = []string{"a", "b", "c"}

func modelScript(timeout time.Duration, version int) string {
	script := fmt.Sprintf(`-- version %d
		local name = GetCurrentResourceName()
		AddEventHandler("onPlayerReady", function(id) print("ready", Open77.ready.status(id).session) end)
		RegisterNetEvent("hold:" .. name, function() Open77.ready.hold(source) end)
		RegisterNetEvent("release:" .. name, function(session) Open77.ready.release(source, session) end) `, version)
	if timeout > 0 {
		script += fmt.Sprintf("Open77.ready.participate({timeoutMs = %d})", timeout.Milliseconds())
	}
	return script
}

func (m *gateModel) opened(p *modelPlayer) {
	for resource := range m.timeouts {
		m.expected = append(m.expected, fmt.Sprintf("%s: ready %d", resource, p.session))
	}
}

func (m *gateModel) drop(p *modelPlayer, resource string) {
	if _, held := p.deadlines[resource]; held {
		delete(p.deadlines, resource)
		if len(p.deadlines) == 0 {
			m.opened(p)
		}
	}
}

func (m *gateModel) dropAll(resource string) {
	for _, p := range m.players {
		m.drop(p, resource)
	}
}

func (m *gateModel) somebody(t *rapid.T) *modelPlayer {
	if len(m.players) == 0 {
		t.Skip("nobody is on")
	}
	return m.players[rapid.SampledFrom(slices.Sorted(maps.Keys(m.players))).Draw(t, "player")]
}

func someResource(t *rapid.T) string { return rapid.SampledFrom(modelResources).Draw(t, "resource") }

func (m *gateModel) join(t *rapid.T) {
	m.sessions++
	id := 1
	for m.players[id] != nil {
		id++
	}
	p := &modelPlayer{m.Join(fmt.Sprint("p", m.sessions)), m.sessions, map[string]time.Duration{}}
	m.players[id] = p
	if p.ID != id {
		t.Fatalf("got id %d, and the lowest free one is %d", p.ID, id)
	}
	for resource, timeout := range m.timeouts {
		if timeout > 0 {
			p.deadlines[resource] = m.now + timeout
		}
	}
	if len(p.deadlines) == 0 {
		m.opened(p)
	}
}

func (m *gateModel) leave(t *rapid.T) {
	p := m.somebody(t)
	p.Leave()
	delete(m.players, p.ID)
}

func (m *gateModel) hold(t *rapid.T) {
	p, resource := m.somebody(t), someResource(t)
	p.Emit(fmt.Sprintf(`["hold:%s"]`, resource))
	if timeout, running := m.timeouts[resource]; running && len(p.deadlines) > 0 {
		p.deadlines[resource] = m.now + cmp.Or(timeout, 30*time.Second)
	}
}

func (m *gateModel) release(t *rapid.T) {
	p, resource, age := m.somebody(t), someResource(t), rapid.IntRange(0, 1).Draw(t, "age")
	p.Emit(fmt.Sprintf(`["release:%s", %d]`, resource, p.session-age))
	if age == 0 {
		m.drop(p, resource)
	}
}

func (m *gateModel) load(t *rapid.T) {
	resource, timeout := someResource(t), time.Duration(rapid.IntRange(0, 3).Draw(t, "timeout"))*10*time.Second
	broken, restart := rapid.IntRange(0, 3).Draw(t, "broken") == 0, rapid.Bool().Draw(t, "restart")
	m.Write(files{resource: modelScript(timeout, m.sessions) + map[bool]string{true: " error('broken')"}[broken]})
	m.Act(func() { m.Refresh(m.Scanner.Scan()) })
	if restart {
		_ = m.Restart(resource)
		delete(m.timeouts, resource)
	} else {
		_ = m.Reload(resource)
	}
	if !broken {
		m.timeouts[resource] = timeout
	}
	if restart || !broken {
		m.dropAll(resource)
	}
}

func (m *gateModel) stop(t *rapid.T) {
	resource := someResource(t)
	m.Stop(resource)
	delete(m.timeouts, resource)
	m.dropAll(resource)
}

func (m *gateModel) pass(d time.Duration, asJump bool) {
	m.now += d
	if asJump {
		m.Clock.Jump(d)
		d = 0
	}
	m.Advance(d)
	for _, p := range m.players {
		for resource, deadline := range p.deadlines {
			if deadline <= m.now {
				warning := fmt.Sprintf("WRN %s: hold on player %d (session %d)", resource, p.ID, p.session)
				m.expected = append(m.expected, warning)
				m.drop(p, resource)
			}
		}
	}
}

func (m *gateModel) check(t *rapid.T) {
	said := slices.DeleteFunc(m.Said(), func(line string) bool { return strings.HasSuffix(line, ": broken") })
	for i := range said {
		said[i], _, _ = strings.Cut(said[i], " [")
	}
	hosttest.ExpectLines(t, slices.Sorted(slices.Values(said)), slices.Sorted(slices.Values(m.expected))...)
	m.expected = nil
	for _, p := range m.players {
		deadlines := map[string]time.Duration{}
		for _, hold := range p.Gate.Holds {
			deadlines[hold.Resource] = hold.Deadline
		}
		if !maps.Equal(deadlines, p.deadlines) {
			t.Fatalf("player %d is held %v, want %v", p.ID, deadlines, p.deadlines)
		}
	}
}

func TestTheBarrierMatchesItsModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &gateModel{
			timeouts: map[string]time.Duration{"a": 10 * time.Second, "b": 20 * time.Second, "c": 0},
			players:  map[int]*modelPlayer{},
		}
		scripts := files{}
		for resource, timeout := range m.timeouts {
			scripts[resource] = modelScript(timeout, 0)
		}
		m.Host = setup.Start(t, scripts)
		t.Repeat(map[string]func(*rapid.T){
			"":        m.check,
			"join":    m.join,
			"leave":   m.leave,
			"hold":    m.hold,
			"release": m.release,
			"load":    m.load,
			"stop":    m.stop,
			"time": func(t *rapid.T) {
				seconds := rapid.IntRange(0, 25).Draw(t, "seconds")
				m.pass(time.Duration(seconds)*time.Second, rapid.Bool().Draw(t, "jump"))
			},
		})
		m.pass(30*time.Second, false)
		m.check(t)
		for _, p := range m.players {
			if !p.Gate.IsOpen() {
				t.Fatalf("player %d is stuck", p.ID)
			}
		}
	})
}
