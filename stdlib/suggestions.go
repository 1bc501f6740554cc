package stdlib

import (
	"slices"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

const maxSuggestions = 512

// suggestion is help for a command, for a client to show as the player types.
type suggestion struct {
	Name   string `lua:",required"`
	Help   string
	Params []struct{ Name, Help string }
}

// suggestions are those that a resource has given to everyone, kept for later joiners.
type suggestions struct {
	kept    []suggestion
	watched bool
}

// withTarget makes an action whose first argument, the target, may be left out for everyone.
func withTarget(act func(t *rt.Thread, to rt.Value, args []rt.Value) error) chatAction {
	return func(t *rt.Thread, args []rt.Value) error {
		if _, isID := rt.ToInt(nth(args, 0)); isID {
			return act(t, args[0], args[1:])
		}
		return act(t, rt.Int(host.Everyone), args)
	}
}

func addSuggestion(t *rt.Thread, to rt.Value, args []rt.Value) error {
	given := nth(args, 0)
	if _, isTable := rt.AsTable(given); !isTable {
		given = rt.ToValue(map[string]rt.Value{"name": given, "help": nth(args, 1), "params": nth(args, 2)})
	}
	var s suggestion
	if err := rt.FromValue(given, &s); err != nil {
		return err
	}
	err := sendChatEvent(t, to, "chat:addSuggestion", t.ToValue(s))
	if kept := forgetSuggestion(t, to, s.Name); err == nil && kept != nil && len(kept.kept) < maxSuggestions {
		kept.kept = append(kept.kept, s)
	}
	return err
}

func addSuggestions(t *rt.Thread, to rt.Value, args []rt.Value) (err error) {
	var list []rt.Value
	err = rt.FromValue(nth(args, 0), &list)
	for n := 0; n < len(list) && err == nil; n++ {
		err = addSuggestion(t, to, list[n:n+1])
	}
	return err
}

func removeSuggestion(t *rt.Thread, to rt.Value, args []rt.Value) error {
	forgetSuggestion(t, to, nth(args, 0).String())
	return sendChatEvent(t, to, "chat:removeSuggestion", nth(args, 0))
}

// forgetSuggestion drops one that was for everyone, and gives the rest. For any other target it gives nil.
func forgetSuggestion(t *rt.Thread, to rt.Value, name string) *suggestions {
	if target, _ := rt.ToInt(to); target != host.Everyone {
		return nil
	}
	i := host.InstanceOf(t)
	own := host.Local[suggestions](i)
	t.Charge(len(own.kept))
	own.kept = slices.DeleteFunc(own.kept, func(s suggestion) bool { return s.Name == name })
	if !own.watched {
		own.watched = true
		host.Service(i.Host, greetWithSuggestions)
		i.Effect(func() {
			i.OnClose(func() {
				for _, s := range own.kept {
					i.Host.Send(host.Everyone, "chat:removeSuggestion", s.Name)
				}
			})
		})
	}
	return own
}

type suggestionGreeter struct{}

func greetWithSuggestions(h *host.Host) suggestionGreeter {
	h.Hooks.Joined.Add(func(p *host.Player) {
		for _, i := range h.Instances() {
			for _, s := range host.Local[suggestions](i).kept {
				p.Send("chat:addSuggestion", s)
			}
		}
	})
	return suggestionGreeter{}
}
