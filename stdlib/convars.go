package stdlib

import (
	"maps"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/tunables"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxConvars     = 4096
	maxConvarName  = 128
	maxConvarValue = 8 << 10
)

func defineConvars(a api) {
	a.define(getConvar(func(text string) (rt.Value, bool) { return rt.String(text), true }), "GetConvar", "Open77.convars.get")
	a.define(getConvar(func(text string) (rt.Value, bool) {
		n, ok := rt.ToInt(rt.String(text))
		return rt.Int(n), ok
	}), "GetConvarInt", "Open77.convars.getInt")
	a.define(getConvar(func(text string) (rt.Value, bool) {
		b, ok := tunables.ParseBool(text)
		return rt.Bool(b), ok
	}), "GetConvarBool", "Open77.convars.getBool")
	a.define(setConvar, "SetConvar", "Open77.convars.set")
}

// convars are those of the settings and those set since, by their names in lower case.
type convars map[string]string

func convarsOf(h *host.Host) convars {
	return host.Service(h, func(h *host.Host) convars {
		all := convars{}
		for _, name := range slices.Sorted(maps.Keys(h.Config.Convars)) {
			all[strings.ToLower(name)] = string(h.Config.Convars[name])
		}
		return all
	})
}

func findConvar(i *host.Instance, name string) (string, bool) {
	if text, found := convarsOf(i.Host)[strings.ToLower(name)]; found {
		return text, true
	}
	for _, t := range tunables.Of(i).All {
		if strings.EqualFold(t.Key, name) {
			return tunables.Text(t.Value), true
		}
	}
	return "", false
}

func getConvar(parse func(text string) (rt.Value, bool)) any {
	return func(i *host.Instance, name, fallback rt.Value) rt.Value {
		if name, _ := name.(rt.String); len(name) <= maxConvarName {
			if text, found := findConvar(i, string(name)); found {
				if v, ok := parse(text); ok {
					return v
				}
			}
		}
		return fallback
	}
}

func setConvar(i *host.Instance, name string, v rt.Value) error {
	all, text := convarsOf(i.Host), tunables.Text(v)
	name = strings.ToLower(name)
	old, found := all[name]
	switch {
	case name == "" || len(name) > maxConvarName || kvpType(v) == "" || len(text) > maxConvarValue:
		return host.ErrArgument
	case !found && len(all) >= maxConvars:
		return rt.Reason("convar_limit")
	}
	i.Host.Store.Remember("convar "+name, func() {
		if all[name] = old; !found {
			delete(all, name)
		}
	})
	all[name] = text
	return nil
}
