package stdlib

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/tunables"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxConvars     = 4096
	maxConvarName  = 128
	maxConvarValue = 8 << 10

	errConvarName  = rt.Reason("invalid_convar_name")
	errConvarValue = rt.Reason("invalid_convar_value")
	errConvarSize  = rt.Reason("convar_value_too_long")
	errConvarLimit = rt.Reason("convar_limit")
)

var convarName = regexp.MustCompile(`^[A-Za-z0-9_.:-]+$`)

func defineConvars(a API) {
	a.Define(convarGetter(parseConvarText), "GetConvar", "Open77.convars.get")
	a.Define(convarGetter(parseConvarInt), "GetConvarInt", "Open77.convars.getInt")
	a.Define(convarGetter(parseConvarBool), "GetConvarBool", "Open77.convars.getBool")
	a.Define(setConvar, "SetConvar", "Open77.convars.set")
}

// convars has the variables from the settings and those that scripts have set, by their names in lower case.
type convars map[string]convar

type convar struct {
	text string
	// writer is the account whose memory the value counts towards. It is nil for a value from the settings.
	writer *engine.Account
}

// count adds a convar to its writer's memory, or with -1 takes it off.
func (c convar) count(sign int) {
	if c.writer != nil {
		c.writer.Add(sign * (maxConvarName + len(c.text)))
	}
}

// set replaces a convar, or with nil deletes it.
func (all convars) set(name string, next *convar) {
	all[name].count(-1)
	if next == nil {
		delete(all, name)
		return
	}
	next.count(1)
	all[name] = *next
}

func convarsOf(h *engine.Host) convars { return engine.SharedFrom(h, convarsFromSettings) }

func convarsFromSettings(h *engine.Host) convars {
	all := convars{}
	for _, name := range slices.Sorted(maps.Keys(h.Config.Convars)) {
		all[strings.ToLower(name)] = convar{text: string(h.Config.Convars[name])}
	}
	return all
}

// findConvar looks a name up in any letter case: among the convars, and then among the resource's own tunables.
func findConvar(i *engine.Instance, name string) (string, bool) {
	if c, found := convarsOf(i.Host)[strings.ToLower(name)]; found {
		return c.text, true
	}
	for _, t := range tunables.Of(i).All {
		if strings.EqualFold(t.Key, name) {
			return tunables.Text(t.Value), true
		}
	}
	return "", false
}

// convarGetter makes a Lua function that returns a convar as parse reads it. The function returns its second
// argument if there is no such convar, or if parse refuses the text.
func convarGetter(parse func(text string) (rt.Value, bool)) any {
	return func(i *engine.Instance, given, fallback rt.Value) rt.Value {
		name, _ := given.Text()
		if len(name) > maxConvarName {
			return fallback
		}
		text, found := findConvar(i, name)
		if !found {
			return fallback
		}
		if v, ok := parse(text); ok {
			return v
		}
		return fallback
	}
}

func parseConvarText(text string) (rt.Value, bool) { return rt.String(text), true }

func parseConvarInt(text string) (rt.Value, bool) {
	n, ok := rt.ToInt(rt.String(text))
	return rt.Int(n), ok
}

func parseConvarBool(text string) (rt.Value, bool) {
	b, ok := tunables.ParseBool(text)
	return rt.Bool(b), ok
}

func setConvar(t *rt.Thread, i *engine.Instance, given, v rt.Value) error {
	name, _ := rt.AsString(given)
	if len(name) > maxConvarName || !convarName.MatchString(name) {
		return fmt.Errorf("%w: it must be 1 to %d letters, digits and _.:-", errConvarName, maxConvarName)
	}
	if checkStorable(v) != nil {
		return fmt.Errorf("%w: it must be a string, a finite number or a boolean", errConvarValue)
	}

	name = strings.ToLower(name)
	text := tunables.Text(v)
	all := convarsOf(i.Host)
	old, found := all[name]
	switch {
	case len(text) > maxConvarValue:
		return errConvarSize
	case !found && len(all) >= maxConvars:
		return errConvarLimit
	}

	t.Allocate(maxConvarName + len(text))
	undo := func() {
		if found {
			all.set(name, &old)
		} else {
			all.set(name, nil)
		}
	}
	i.Host.Store.Remember("convar "+name, undo) // A load that fails must leave no trace.
	all.set(name, &convar{text: text, writer: i.LastingAccount()})
	return nil
}
