package page

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/host/logging"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/ready"
	"github.com/readyroom/readyroom/internal/tunables"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// playersShown is how many the page gets: those who are held, and then the newest.
	playersShown = 100
	loopTimeout  = 3 * time.Second
)

// The page's times are milliseconds. Those of a hold count from the player's connection.
type (
	state struct {
		Uptime                        int64
		Humans, Capacity, Held, Found int
		Participants                  []string
		Players                       []player
		Resources                     []resource
		Tunables                      []tunable
		Log                           []logging.Line
	}
	player struct {
		ID                                  int
		Name, Identifier, Tag, Detail, Body string
		Session, Age                        int64
		Bot                                 bool
		Holds                               []hold
	}
	hold struct {
		Resource, Reason string
		Ending           ready.Ending
		Since, Until     int64 // Until is the deadline of one that stands
		Refreshes        int
	}
	resource struct {
		Name, Version, Fault, LastError string
		State                           engine.State
		CPU                             float64
		Memory, Tasks, Errors           int
	}
	tunable struct {
		Resource, Key, Type, Value, Default, Pending, Group, Unit, Meaning string
		Min, Max, Step                                                     *float64
		Choices                                                            []string
	}
)

func (p *Page) state(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), loopTimeout)
	defer cancel()
	var s state
	search := strings.ToLower(r.URL.Query().Get("search"))
	if p.Host.Do(ctx, func() { s = stateOf(p.Host, search) }) != nil {
		http.Error(w, "the loop does not answer", http.StatusServiceUnavailable)
		return
	}
	from, _ := strconv.Atoi(r.URL.Query().Get("log"))
	s.Log = p.Log.From(from)
	console.WriteJSON(w, s)
}

func stateOf(h *engine.Host, search string) state {
	s := state{Uptime: h.Uptime().Milliseconds(), Humans: h.Humans(), Capacity: h.Config.Network.MaximumPlayers, Participants: h.Barrier.Participants()}
	var held, others []*engine.Player
	for p := range h.Players() {
		group := &others
		if !p.Gate.IsOpen() {
			group, s.Held = &held, s.Held+1
		}
		if search == "" || strings.Contains(strings.ToLower(fmt.Sprint(p.ID, " ", p.Name, " ", p.Identifier)), search) {
			*group = append(*group, p)
		}
	}
	slices.SortFunc(others, func(a, b *engine.Player) int { return cmp.Compare(b.Gate.Session, a.Gate.Session) })
	s.Found = len(held) + len(others)
	for _, p := range append(held, others...)[:min(s.Found, playersShown)] {
		s.Players = append(s.Players, playerOf(p, h.Loop.Now()))
	}
	for _, r := range h.Resources() {
		row := resource{r.Name, r.Version(), "", r.LastError, r.State, r.CPU.Seconds() * 1000, r.Memory(), r.Tasks(), r.Errors}
		if r.Err != nil {
			row.Fault = r.Err.Error()
		}
		s.Resources = append(s.Resources, row)
	}
	for _, i := range h.Instances() {
		for _, t := range tunables.Of(i).All {
			s.Tunables = append(s.Tunables, tunableOf(i.Name(), t))
		}
	}
	return s
}

func playerOf(p *engine.Player, now time.Duration) player {
	gate := p.Gate
	since := func(at time.Duration) int64 { return (at - gate.ConnectedAt).Milliseconds() }
	row := player{p.ID, p.Name, p.Identifier, p.Tag(), gate.Detail, "", gate.Session, since(now), p.Bot, nil}
	if p.Life != nil {
		row.Body = p.Life.Phase
	}
	for _, h := range slices.Concat(gate.History, gate.Holds) {
		if h.Ending == "" {
			h.Until = h.Deadline
		}
		row.Holds = append(row.Holds, hold{h.Resource, h.Reason, h.Ending, since(h.Since), since(h.Until), h.Refreshes})
	}
	return row
}

func tunableOf(resource string, t *tunables.Tunable) tunable {
	row := tunable{
		resource, t.Key, t.Type, tunables.Text(t.Value), tunables.Text(t.Default), tunables.Text(rt.FirstOf(t.Pending, rt.String(""))),
		t.Group, t.Unit, t.Meaning(), t.Min, t.Max, t.Step, nil,
	}
	for _, choice := range t.Choices {
		row.Choices = append(row.Choices, tunables.Text(choice))
	}
	return row
}
