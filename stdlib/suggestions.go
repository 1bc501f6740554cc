package stdlib

import (
	"fmt"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	errChatCommand    = rt.Reason("invalid_chat_command")
	errChatSuggestion = rt.Reason("invalid_chat_suggestion")

	// A resource's suggestions past these limits are sent, but not kept for later joiners.
	maxKeptSuggestions     = 512
	maxKeptSuggestionBytes = 4096
)

// suggestion is help for a command, for a client to show as the player types.
type suggestion struct {
	Command string
	Help    string
	// Parameters is a list of { name, help }, which clients get as it was given.
	Parameters *rt.Table
}

func (s suggestion) args() []rt.Value {
	return []rt.Value{rt.String(s.Command), rt.String(s.Help), s.Parameters.Value()}
}

// newSuggestion checks the three parts of a suggestion, of which the last two may be nil.
func newSuggestion(command, help, parameters rt.Value) (suggestion, error) {
	name, err := suggestedCommand(command)
	if err != nil {
		return suggestion{}, err
	}
	line, isText := rt.AsString(help)
	if !isText && !rt.IsNil(help) {
		return suggestion{}, fmt.Errorf("%w: the help must be a string, not a %s", errChatSuggestion, rt.TypeName(help))
	}
	list, isTable := rt.AsTable(parameters)
	if !isTable && !rt.IsNil(parameters) {
		return suggestion{}, fmt.Errorf("%w: the parameters must be a list", errChatSuggestion)
	}
	if !isTable || list.Slots() == 0 {
		list = rt.NewList([]rt.Value{}) // Clients get [] and not {}.
	}
	return suggestion{Command: name, Help: line, Parameters: list}, nil
}

func suggestedCommand(given rt.Value) (string, error) {
	command, _ := given.Text()
	if command == "" {
		return "", fmt.Errorf(`%w: the command must be a string such as "/buy"`, errChatCommand)
	}
	return command, nil
}

// suggestionFromTable reads { command, help, parameters }, or FiveM's { name, help, params }.
func suggestionFromTable(t *rt.Thread, given rt.Value) (suggestion, error) {
	var fields struct{ Command, Name, Help, Parameters, Params rt.Value }
	if err := t.FromValue(given, &fields); err != nil {
		return suggestion{}, fmt.Errorf("%w: %w", errChatSuggestion, err)
	}
	return newSuggestion(
		rt.FirstOf(fields.Command, fields.Name),
		fields.Help,
		rt.FirstOf(fields.Parameters, fields.Params),
	)
}

// cutTarget takes the target off the arguments. It may be left out, for everyone.
func cutTarget(args []rt.Value) (to rt.Value, rest []rt.Value) {
	first := nth(args, 0)
	_, isNumber := rt.ToFloat(first)
	if len(args) > 0 && (isNumber || rt.IsNil(first)) {
		return first, args[1:]
	}
	return rt.Nil, args
}

func readSuggestion(t *rt.Thread, args []rt.Value) (order chatOrder, err error) {
	to, args := cutTarget(args)
	var s suggestion
	if _, isTable := rt.AsTable(nth(args, 0)); isTable {
		s, err = suggestionFromTable(t, args[0])
	} else {
		s, err = newSuggestion(nth(args, 0), nth(args, 1), nth(args, 2))
	}
	if err != nil {
		return chatOrder{}, err
	}

	order, err = relayOrder(t, to, wire.ChatAddSuggestion, s.args()...)
	return alsoKeeping(t, order, func(kept *keptSuggestions) { kept.add(t, s) }), err
}

func readSuggestions(t *rt.Thread, args []rt.Value) (chatOrder, error) {
	to, args := cutTarget(args)
	given, isTable := rt.AsTable(nth(args, 0))
	if !isTable || given.Len() < given.Slots() {
		return chatOrder{}, fmt.Errorf("%w: give a list of { command, help, parameters }", errChatSuggestion)
	}

	list := make([]suggestion, given.Len())
	for n, item := range given.Items() {
		s, err := suggestionFromTable(t, item)
		if err != nil {
			return chatOrder{}, fmt.Errorf("%w: item %d: %w", errChatSuggestion, n+1, err)
		}
		list[n] = s
	}

	order, err := relayOrder(t, to, wire.ChatAddSuggestions, t.ToValue(list))
	return alsoKeeping(t, order, func(kept *keptSuggestions) { kept.add(t, list...) }), err
}

func readSuggestionRemoval(t *rt.Thread, args []rt.Value) (chatOrder, error) {
	to, args := cutTarget(args)
	command, err := suggestedCommand(nth(args, 0))
	if err != nil {
		return chatOrder{}, err
	}
	order, err := relayOrder(t, to, wire.ChatRemoveSuggestion, rt.String(command))
	return alsoKeeping(t, order, func(kept *keptSuggestions) { kept.remove(t, command) }), err
}

// keptSuggestions are the suggestions that a resource has sent to everyone. Later joiners get them too, and
// they are withdrawn when the resource ends.
type keptSuggestions struct {
	list []suggestion
	// hooked says that the joins of players and the end of the resource are being followed.
	hooked bool
}

// alsoKeeping makes an order that is for everyone also change the caller's kept suggestions, once it is placed.
func alsoKeeping(t *rt.Thread, order chatOrder, change func(*keptSuggestions)) chatOrder {
	if rt.RawEqual(nth(order.args, 0), rt.Int(engine.Everyone)) {
		order.placed = func() { change(suggestionsOf(engine.InstanceOf(t))) }
	}
	return order
}

// suggestionsOf returns a resource's kept suggestions. The first call sets up their sending and withdrawal.
func suggestionsOf(i *engine.Instance) *keptSuggestions {
	kept := engine.Local[keptSuggestions](i)
	if !kept.hooked {
		kept.hooked = true
		engine.SharedFrom(i.Host, greetWithSuggestions)
		withdraw := func() { kept.withdraw(i.Host) }
		i.Effect(func() { i.OnClose(withdraw) })
	}
	return kept
}

// withdraw takes all the kept suggestions away from every client.
func (kept *keptSuggestions) withdraw(h *engine.Host) {
	for _, s := range kept.list {
		relayForHost(h, engine.Everyone, wire.ChatRemoveSuggestion, rt.String(s.Command))
	}
}

func (kept *keptSuggestions) remove(t *rt.Thread, command string) {
	t.Charge(len(kept.list))
	kept.list = slices.DeleteFunc(kept.list, func(s suggestion) bool { return s.Command == command })
}

// add keeps suggestions, each in place of any earlier one for its command. It warns of one that passes a limit.
func (kept *keptSuggestions) add(t *rt.Thread, suggestions ...suggestion) {
	i := engine.InstanceOf(t)
	for _, s := range suggestions {
		kept.remove(t, s.Command)
		_, tooLarge := i.Host.LargeFrame(wire.ChatAddSuggestion, s.args(), maxKeptSuggestionBytes)
		if tooLarge != nil || len(kept.list) >= maxKeptSuggestions {
			i.WarnOnce("suggestions", "%s: later joiners get at most %d suggestions, of %d bytes each",
				t.Site(), maxKeptSuggestions, maxKeptSuggestionBytes)
			continue
		}
		kept.list = append(kept.list, s)
	}
}

// suggestionGreeter marks a host whose joiners get the kept suggestions.
type suggestionGreeter struct{}

func greetWithSuggestions(h *engine.Host) suggestionGreeter {
	h.Hooks.Joined.Add(func(p *engine.Player) { sendKeptSuggestions(h, p) })
	return suggestionGreeter{}
}

func sendKeptSuggestions(h *engine.Host, p *engine.Player) {
	if p.Bot {
		return
	}
	for _, i := range h.Instances() {
		for _, s := range engine.Local[keptSuggestions](i).list {
			relayForHost(h, p.ID, wire.ChatAddSuggestion, s.args()...)
		}
	}
}

// relayForHost passes the chat an order that the host itself gives, as relayOrder does for a script.
func relayForHost(h *engine.Host, target int, name string, args ...rt.Value) {
	event := &engine.Event{Name: name, Args: append([]rt.Value{rt.Int(target)}, args...)}
	h.TellChat(event, func() {
		frame, _ := h.Frame(name, args) // Only suggestions that can be encoded are kept.
		h.SendFrame(target, frame)
	})
}
