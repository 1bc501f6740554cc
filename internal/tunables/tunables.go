// Package tunables holds the settings that a resource declares, and that operators change while it runs.
// Each generation of a resource has a [Set] of them. A value that has been changed is stored, so it outlasts a
// reload and a restart.
package tunables

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/text"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxKeys       = 128
	maxKeyBytes   = 64
	maxValueBytes = 4 << 10
)

// live is the Apply of a tunable whose changes take effect at once.
const live = "live"

// Tunable is one setting. Its fields, apart from Key, Default and Pending, are read from a script's declaration.
type Tunable struct {
	Key string `lua:"-"`
	// Value is the declared value until Declare has run, and from then on the value in effect.
	Value rt.Value
	// Default is the declared value. Pending is nil unless a change waits for Promote.
	Default, Pending rt.Value `lua:"-"`

	// Type is number, integer, boolean, string or enum. Apply is live, next_round or next_match.
	Type, Apply string
	// Min and Max, unless they are nil, bound a number. Step is only a hint for whoever edits it.
	Min, Max, Step *float64
	// Choices are the values of an enum.
	Choices []rt.Value
	// The remaining fields are for showing the tunable to an operator.
	Unit, Label, Description, Group string
	Order                           float64
}

// Meaning returns the tunable's description or, if it has none, its label.
func (t *Tunable) Meaning() string { return cmp.Or(t.Description, t.Label) }

// Set is one generation's tunables.
type Set struct {
	// All has the tunables in the order of their declaration.
	All []*Tunable

	instance *engine.Instance
	byKey    map[string]*Tunable
}

// Of returns the tunables of a generation.
func Of(i *engine.Instance) *Set {
	s := engine.Local[Set](i)
	s.instance = i
	return s
}

func (s *Set) stored() *engine.Values { return s.instance.Host.Values("tunables/" + s.instance.Name()) }

// Get returns the tunable of a key, or nil.
func (s *Set) Get(key string) *Tunable { return s.byKey[key] }

// Keys lists the tunables' keys in the order of their declaration.
func (s *Set) Keys() (keys []string) {
	for _, t := range s.All {
		keys = append(keys, t.Key)
	}
	return keys
}

// Find is Get with an error that suggests the nearest key.
func (s *Set) Find(key string) (*Tunable, error) {
	if t := s.byKey[key]; t != nil {
		return t, nil
	}
	hint := text.Suggest(key, s.Keys())
	return nil, fmt.Errorf("%s has no tunable %q%s", s.instance.Name(), text.Truncate(key, maxKeyBytes), hint)
}

// Declare adds a tunable, or replaces the one of its key. It takes the stored value if that still fits.
func (s *Set) Declare(t *Tunable) (err error) {
	t.Type = cmp.Or(t.Type, t.impliedType())
	t.Apply = cmp.Or(t.Apply, live)
	switch {
	case t.Key == "" || len(t.Key) > maxKeyBytes:
		return fmt.Errorf("a key has 1 to %d bytes", maxKeyBytes)
	case s.byKey[t.Key] == nil && len(s.All) >= maxKeys:
		return fmt.Errorf("the limit is %d tunables", maxKeys)
	case rt.IsNil(t.Value):
		return errors.New("it needs a value")
	case !slices.Contains([]string{live, "next_round", "next_match"}, t.Apply):
		return errors.New("apply must be live, next_round or next_match")
	}

	t.Value, err = t.convert(t.Value)
	if err != nil {
		return err
	}
	t.Default = t.Value
	s.restore(t)
	s.keepPending(t)

	if s.byKey == nil {
		s.byKey = map[string]*Tunable{}
	}
	s.All = append(slices.DeleteFunc(s.All, func(other *Tunable) bool { return other.Key == t.Key }), t)
	s.byKey[t.Key] = t
	return nil
}

// restore puts a tunable's stored value into effect, if it has one that fits its declaration.
func (s *Set) restore(t *Tunable) {
	stored, found := s.stored().Get(t.Key)
	if !found {
		return
	}
	v, err := t.convert(stored)
	if err != nil {
		s.instance.Log.Warn(fmt.Sprintf("the stored value of the tunable %s is not used: %s", t.Key, err))
		return
	}
	t.Value = v
}

// keepPending keeps a reload from promoting a change. If the running generation has a change pending, the tunable
// takes that generation's value, and the stored value stays pending.
func (s *Set) keepPending(t *Tunable) {
	running := s.instance.Resource.Instance
	if running == nil || t.Apply == live {
		return
	}
	old := Of(running).Get(t.Key)
	if old == nil || rt.IsNil(old.Pending) {
		return
	}
	inEffect, err := t.convert(old.Value)
	if err == nil && !rt.RawEqual(inEffect, t.Value) {
		t.Pending = t.Value
		t.Value = inEffect
	}
}

// Change stores a value, and tells the resource.
func (s *Set) Change(t *Tunable, given rt.Value) error {
	v, err := t.convert(given)
	if err != nil {
		return fmt.Errorf("%s: %w", t.Key, err)
	}
	s.stored().Set(t.Key, v)
	s.apply(t, v)
	return nil
}

// Reset goes back to the declared value, and tells the resource.
func (s *Set) Reset(t *Tunable) {
	s.stored().Delete(t.Key)
	s.apply(t, t.Default)
}

// apply puts a value into effect or leaves it pending, as the tunable's Apply says, and tells the resource.
func (s *Set) apply(t *Tunable, v rt.Value) {
	if t.Apply == live || rt.RawEqual(v, t.Value) {
		t.Value = v
		t.Pending = rt.Nil
	} else {
		t.Pending = v
	}

	isPending := !rt.IsNil(t.Pending)
	event := &engine.Event{Name: wire.OnTunableChanged, Args: []rt.Value{rt.String(t.Key), v, rt.Bool(isPending)}}
	s.instance.Effect(func() { event.Deliver(s.instance) })
}

// Promote puts the pending values into effect, and returns their keys.
func (s *Set) Promote() (keys []string) {
	for _, t := range s.All {
		if !rt.IsNil(t.Pending) {
			t.Value = t.Pending
			t.Pending = rt.Nil
			keys = append(keys, t.Key)
		}
	}
	return keys
}
