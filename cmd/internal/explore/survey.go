package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/readyroom/readyroom/cmd/internal/check"
	"github.com/readyroom/readyroom/cmd/internal/luatest"
	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

// The kinds of made-up arguments. A guess is a shape, plus shapes times the number of a word.
const (
	noArguments = iota
	words
	numbers
	booleans
	tableOfWords
	tableOfNumbers
	shapes
)

// input is a way for clients to reach a resource, whose arguments nobody has described.
type input struct {
	event, command string
	arity          int
	words, fields  []string
}

func (in *input) arguments(guess int) []rt.Value {
	word, number := in.words[guess/shapes%len(in.words)], 1+guess/shapes%3
	record := func(v any) rt.Value {
		fields := map[string]any{}
		for _, name := range in.fields {
			fields[name] = v
		}
		return rt.ToValue(fields)
	}
	if in.command != "" {
		return []rt.Value{rt.String("/" + in.command + [shapes]string{"", " " + word, fmt.Sprint(" ", number), " on", " " + word + " 1", " 1 " + word}[guess%shapes])}
	}
	if guess%shapes == noArguments {
		return nil
	}
	return slices.Repeat([]rt.Value{[shapes]rt.Value{rt.Nil, rt.String(word), rt.Int(number), rt.Bool(true), record(word), record(number)}[guess%shapes]}, in.arity)
}

// survey is what a schedule can be made of.
type survey struct {
	people          []person
	identifierKinds []identifierKind

	resources    []string
	participants []string
	// sends are events as they stand, and inputs those that need a guess.
	sends     []step
	inputs    []*input
	callbacks *input
	consoles  []string
	// awaits says that some resource may use SQL or HTTP, and queries that one may use SQL.
	awaits, queries bool
	schema          *schema
	// landmarks are the handlers and calls that some schedule should reach.
	landmarks *landmarks
	// unsure has the resources that may wait for something that no schedule gives them.
	unsure map[string]bool
}

func mentions(b *catalog.Bundle, words ...string) bool {
	for name, file := range b.Files {
		if b.IsServerSide(name) && slices.ContainsFunc(words, func(word string) bool { return strings.Contains(file.Source, word) }) {
			return true
		}
	}
	return false
}

// takeSurvey looks at a host on which one player has calmly joined.
func (e *explorer) takeSurvey() (err error) {
	var described luatest.Description
	p := e.begin(0, playOptions{})
	defer p.close()
	if p.session != nil {
		described, err = p.session.Described()
		if err != nil || p.unusable != nil {
			return fmt.Errorf("%s", e.plan.WithPath(cmp.Or(p.unusable, err).Error()))
		}
	}
	s := &e.survey
	s.unsure, s.consoles = map[string]bool{}, described.Consoles
	for _, given := range described.Players {
		s.people = append(s.people, person{given.Name, cmp.Or(given.Identifier, "sim:"+given.Name), givenID})
	}
	for _, name := range strings.Fields("Ada Bob Cy Di Eve Fay") {
		if len(s.people) < len(described.Players)+2 || len(described.Players) == 0 {
			if !slices.ContainsFunc(s.people, func(p person) bool { return p.name == name }) {
				s.people = append(s.people, newPerson(name, plainID))
			}
		}
	}
	s.identifierKinds = []identifierKind{guidID, guidID, steamID, plainID}
	if p.Config.Network.AllowGuests {
		s.identifierKinds = append(s.identifierKinds, guestID)
	}
	for _, given := range described.Sends {
		args, err := rt.Copy(given.Args, rt.CopyLimits{Depth: 32, Bytes: e.plan.Config.Network.MaximumFrameBytes})
		if err != nil {
			return fmt.Errorf("explore.send(%q): %w", given.Event, err)
		}
		s.sends = append(s.sends, step{action: send, text: given.Event, args: args})
	}
	s.participants = p.Barrier.Participants()
	p.play([]step{{action: join, who: s.people[0]}, {action: send, who: s.people[0], text: wire.GameplayReady}, {action: wait, length: time.Second}})
	s.participants = slices.Compact(slices.Sorted(slices.Values(append(s.participants, p.Barrier.Participants()...))))
	sends := slices.Clone(s.sends)
	s.schema, s.landmarks = newSchema(), newLandmarks(check.NewAPI(e.plan.Program.API()))
	for _, i := range p.Instances() {
		s.add(i, e.plan, sends)
	}
	// SQL that a script puts together is whole only once it runs.
	for _, statement := range p.Queries {
		s.schema.learn(statement.SQL)
	}
	return nil
}

func (s *survey) add(i *engine.Instance, plan *rig.Plan, described []step) {
	b := i.Bundle()
	// The game is never stopped or reloaded, so neither is its stand-in.
	if !b.IsStandIn() || b.Manifest.Namespace.Value == "" {
		s.resources = append(s.resources, i.Name())
	}
	if i.Allowed("database.access") {
		s.queries = true
		s.schema.learnFrom(b, plan)
	}
	s.awaits = s.awaits || s.queries || i.Allowed("http.request")
	if !b.BuiltIn {
		s.landmarks.add(s.landmarks.api.Landmarks(b))
	}
	s.unsure[i.Name()] = len(i.Exports)+len(i.Callbacks) > 0 || i.Handles(wire.ChatProposed) || i.Handles(wire.ChatAccepted) ||
		i.Host.Config.Resources.HostWideEvents || mentions(b, "http.", "Http", "onChange", "ChangeHandler")
	found, fields := s.landmarks.api.Words(b)
	guessed := func(in input) *input {
		in.words, in.fields, s.unsure[i.Name()] = slices.Concat(found, []string{"text"}), fields, true
		return &in
	}
	isDescribed := func(event, prefix string) bool {
		return slices.ContainsFunc(described, func(d step) bool {
			return d.text == event && (prefix == "" || len(d.args) > 0 && strings.HasPrefix(d.args[0].String()+" ", prefix))
		})
	}
	for _, event := range i.NetEvents() {
		switch arity := i.Arity(event); {
		case event == wire.GameplayReady || isDescribed(event, ""):
		case arity == 0:
			s.sends = append(s.sends, step{action: send, text: event})
		default:
			s.inputs = append(s.inputs, guessed(input{event: event, arity: arity}))
		}
	}
	for _, command := range i.Host.Commands() {
		if command.Instance == i && command.Restricted {
			s.unsure[i.Name()] = true
		} else if command.Instance == i && !isDescribed(wire.ChatSubmit, "/"+command.Name+" ") {
			s.inputs = append(s.inputs, guessed(input{event: wire.ChatSubmit, command: command.Name}))
		}
	}
	if !b.BuiltIn && (i.Handles(wire.ChatProposed) || i.Handles(wire.ChatAccepted)) {
		s.sends = append(s.sends, step{action: send, text: wire.ChatSubmit, args: []rt.Value{rt.String("hello")}})
	}
	if mentions(b, "callClient") {
		s.callbacks = guessed(input{arity: 1})
	}
}
