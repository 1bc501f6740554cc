package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/eventloop"
	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// GatePermission lets a resource decide who may connect.
const GatePermission = "players.gate"

// Why the connection checks refuse a player.
const (
	ReasonCheckTimeout = "connection_gate_timeout"
	reasonCheckFailed  = "connection_gate_failed: a connection check failed; try again"
	reasonCheckDown    = "connection_gate_unavailable: a connection check is not running; try again later"
	reasonRefused      = "Connection refused by the server."
	reasonTooEager     = "too many events before session:welcome"
)

const (
	errDecided = rt.Reason("gate_already_decided")
	// maxEarlyEvents is how many a client may send while the checks run.
	maxEarlyEvents = 64
)

// screening is the connection checks of one player. It ends with the first
// refusal, or when every check has accepted.
type screening struct {
	player    *Player
	undecided int
	ended     bool
	deadline  eventloop.Timer
	checks    []*check
	early     []Event // from the client, kept until it is admitted
}

// check is one handler's part in a screening.
type check struct {
	*screening
	veto              Veto
	kickReason        string
	deferred, decided bool
	forget            func()
}

// standingRefusal gives why a player may not connect whatever the handlers say, or "".
func (h *Host) standingRefusal(p *Player) string {
	if h.closing {
		return ReasonShutdown
	}
	if reason := h.Access.Refusal(p.Identifier, h.Now()); reason != "" {
		return reason
	}
	for _, r := range h.resources {
		if (r.State == Failed || r.State == Blocked || r.State == Missing) && r.screens() {
			return reasonCheckDown
		}
	}
	return ""
}

// screens reports a resource with GatePermission, even in a manifest that has a fault.
func (r *Resource) screens() bool {
	if m := r.Manifest(); m != nil {
		return slices.Contains(m.Values("permission"), GatePermission)
	}
	file := r.Bundle.Files[manifest.FileName]
	return r.screened || file != nil && strings.Contains(file.Source, GatePermission)
}

func (h *Host) screen(p *Player) {
	if leaver, reason := h.makeWayFor(p); leaver == nil && reason != "" {
		p.Disconnect(reason)
		return
	}
	s := cmp.Or(p.screening, &screening{player: p})
	if h.joinsWait {
		p.screening = s
		h.postpone(func() {
			if refusal := h.standingRefusal(p); refusal != "" || p.Gone != "" {
				p.Disconnect(refusal)
			} else {
				h.screen(p)
			}
		})
		return
	}
	for _, i := range h.running {
		for _, event := range [...]string{wire.OnPlayerConnecting, wire.PlayerConnecting} {
			for _, handler := range i.handlers[event] {
				if i.Require(rt.DefinedAt(handler.fn.Value), GatePermission) == nil {
					s.ask(i, handler)
				}
			}
		}
	}
	if s.undecided == 0 {
		s.admit()
		return
	}
	p.screening, s.deadline.Fire = s, func() { p.Disconnect(ReasonCheckTimeout) }
	h.Loop.Set(&s.deadline, h.Loop.Now()+h.Config.Simulation.ConnectGateTimeoutSeconds.Duration())
}

func (s *screening) ask(i *Instance, handler *Handler) {
	c, p := &check{screening: s}, s.player
	s.checks, s.undecided = append(s.checks, c), s.undecided+1
	c.forget = i.OnClose(func() { _ = c.decide(reasonCheckFailed) })
	args := []rt.Value{rt.String(p.Name), rt.ToValue(func(reason string) { c.kickReason = reason }), c.deferrals(i)}
	if handler.event == wire.OnPlayerConnecting {
		who := map[string]any{"userId": p.Identifier, "name": p.Name, "guest": p.IsGuest(), "ticket": !p.IsGuest()}
		args = []rt.Value{rt.ToValue(who), args[2]}
	}
	task := (&Event{Name: handler.event}).task(i, handler, args)
	task.Detail = &c.veto
	task.Done = func(_ []rt.Value, err error) {
		if err != nil {
			_ = c.decide(reasonCheckFailed)
		} else if !c.deferred || c.veto.Cancelled {
			_ = c.decide("")
		}
	}
	task.Start()
}

func (c *check) deferrals(i *Instance) rt.Value {
	return rt.ToValue(map[string]any{
		"defer": func() { c.deferred = true },
		"update": func(t *rt.Thread, message string) {
			t.Charge(250)
			i.Log.Info(fmt.Sprintf("checking %q: %.256s", c.player.Name, message))
		},
		"done": func(refusal *string) error {
			if refusal == nil {
				return c.decide("")
			}
			return c.decide(cmp.Or(*refusal, reasonRefused))
		},
	})
}

// decide accepts the player or, with a reason, refuses them.
func (c *check) decide(refusal string) error {
	if c.decided || c.ended {
		return errDecided
	}
	if c.veto.Cancelled {
		refusal = cmp.Or(refusal, c.kickReason, "refused")
	}
	c.decided = true
	c.forget()
	c.undecided--
	if refusal != "" || c.undecided == 0 {
		c.end()
		c.player.host.Defer(func() { c.conclude(refusal) })
	}
	return nil
}

func (s *screening) end() {
	s.ended = true
	s.player.host.Loop.Clear(&s.deadline)
	for _, c := range s.checks {
		c.forget()
	}
}

func (s *screening) conclude(refusal string) {
	p := s.player
	refusal = cmp.Or(refusal, p.host.standingRefusal(p))
	if refusal != "" || p.Gone != "" {
		p.Disconnect(refusal)
		return
	}
	if p.host.joinsWait {
		p.host.postpone(func() { s.conclude("") })
		return
	}
	s.admit()
}

// admit seats the player, and passes on what their client has sent meanwhile.
func (s *screening) admit() {
	p := s.player
	p.screening = nil
	p.host.seat(p)
	for _, event := range s.early {
		p.host.Defer(func() { p.Receive(event.Name, event.Args) })
	}
}

func (s *screening) keep(name string, args []rt.Value) {
	s.early = append(s.early, Event{Name: name, Args: args})
	if len(s.early) > maxEarlyEvents {
		s.player.Kick(reasonTooEager)
	}
}

// reject tells of a connection that ended before it was admitted.
func (h *Host) reject(p *Player) {
	if p.screening != nil {
		p.screening.end()
	}
	h.Log.Info(fmt.Sprintf("refused %q: %s", p.Name, p.Gone))
	switch {
	case p.Gone == ReasonFull:
		h.Emit(wire.OnPlayerRejected, p.Identifier, p.Name, "serverfull", p.Gone)
	case p.Gone != ReasonClosed:
		h.Emit(wire.OnPlayerRejected, p.Identifier, p.Name, "refused", p.Gone)
	}
}
