// Package tunables is the settings that a resource declares, and that operators
// change while it runs. What has been set is stored.
package tunables

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/text"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxKeys       = 128
	maxKeyBytes   = 64
	maxValueBytes = 4 << 10
	live          = "live"
)

// Tunable is one setting.
type Tunable struct {
	Key string `lua:"-"`
	// Value is first the declared one, and then the one in effect.
	Value            rt.Value
	Default, Pending rt.Value `lua:"-"` // Pending is nil unless a change waits for Promote

	Type, Apply                     string
	Min, Max, Step                  *float64
	Choices                         []rt.Value
	Unit, Label, Description, Group string
	Order                           float64
}

// Meaning gives what the declaration says of it.
func (t *Tunable) Meaning() string { return cmp.Or(t.Description, t.Label) }

// Set is one generation's tunables.
type Set struct {
	All []*Tunable // as they were declared

	instance *engine.Instance
	byKey    map[string]*Tunable
}

// Of gives those of an instance.
func Of(i *engine.Instance) *Set {
	s := engine.Local[Set](i)
	s.instance = i
	return s
}

func (s *Set) stored() *engine.Values { return s.instance.Host.Values("tunables/" + s.instance.Name()) }

// Get gives a tunable, or nil.
func (s *Set) Get(key string) *Tunable { return s.byKey[key] }

// Keys lists them as they were declared.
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
	return nil, fmt.Errorf("%s has no tunable %q%s", s.instance.Name(), text.Truncate(key, maxKeyBytes), text.Suggest(key, s.Keys()))
}

// Declare adds a tunable, or replaces the one of its key. It takes the stored value if that still fits.
func (s *Set) Declare(t *Tunable) (err error) {
	t.Type, t.Apply = cmp.Or(t.Type, t.impliedType()), cmp.Or(t.Apply, live)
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
	if s.byKey == nil {
		s.byKey = map[string]*Tunable{}
	}
	s.All = append(slices.DeleteFunc(s.All, func(other *Tunable) bool { return other.Key == t.Key }), t)
	s.byKey[t.Key] = t
	return nil
}

func (s *Set) restore(t *Tunable) {
	if stored, found := s.stored().Get(t.Key); found {
		if v, err := t.convert(stored); err == nil {
			t.Value = v
		} else {
			s.instance.Log.Warn(fmt.Sprintf("the stored value of the tunable %s is not used: %s", t.Key, err))
		}
	}
	// A reload does not promote what was pending.
	if running := s.instance.Resource.Instance; running != nil && t.Apply != live {
		if old := Of(running).Get(t.Key); old != nil && !rt.IsNil(old.Pending) {
			if v, err := t.convert(old.Value); err == nil && !rt.RawEqual(v, t.Value) {
				t.Value, t.Pending = v, t.Value
			}
		}
	}
}

func (t *Tunable) impliedType() string {
	if len(t.Choices) > 0 {
		return "enum"
	} else if rt.IsNil(t.Value) {
		return ""
	}
	return rt.TypeName(t.Value)
}

// ParseBool reads true, 1, yes or on and their opposites, in any letter case.
func ParseBool(word string) (value, ok bool) {
	at := slices.Index([]string{"true", "1", "yes", "on", "false", "0", "no", "off"}, strings.ToLower(strings.TrimSpace(word)))
	return at >= 0 && at < 4, at >= 0
}

// Text gives a value as people type it.
func Text(v rt.Value) string {
	if s, ok := rt.AsString(v); ok {
		return s
	}
	return v.String()
}

// convert gives a value, which may be typed text, as the tunable's type.
func (t *Tunable) convert(v rt.Value) (rt.Value, error) {
	switch t.Type {
	case "number", "integer":
		return t.convertNumber(v)
	case "boolean":
		if b, ok := ParseBool(Text(v)); ok {
			return rt.Bool(b), nil
		}
		return rt.Nil, errors.New("expected true or false")
	case "string":
		if s, ok := rt.AsString(v); ok && len(s) <= maxValueBytes {
			return rt.String(s), nil
		}
		return rt.Nil, fmt.Errorf("expected a string of at most %d bytes", maxValueBytes)
	case "enum":
		var names []string
		for _, choice := range t.Choices {
			if name, scalar := rt.AsString(choice); scalar && name == Text(v) {
				return choice, nil
			}
			names = append(names, Text(choice))
		}
		return rt.Nil, fmt.Errorf("expected one of %s", cmp.Or(strings.Join(names, ", "), "its choices, but it has none"))
	}
	return rt.Nil, errors.New("type must be number, integer, boolean, string or enum")
}

func (t *Tunable) convertNumber(v rt.Value) (rt.Value, error) {
	v, isNumber := rt.ToNumber(v)
	f, _ := rt.ToFloat(v)
	n, whole := rt.ToInt(v)
	switch {
	case !isNumber || !engine.IsFinite(f):
		return rt.Nil, errors.New("expected a number")
	case t.Min != nil && f < *t.Min:
		return rt.Nil, fmt.Errorf("must be at least %v", *t.Min)
	case t.Max != nil && f > *t.Max:
		return rt.Nil, fmt.Errorf("must be at most %v", *t.Max)
	case t.Type == "number":
		return v, nil
	case !whole:
		return rt.Nil, errors.New("expected a whole number")
	}
	return rt.Int(n), nil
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

func (s *Set) apply(t *Tunable, v rt.Value) {
	if t.Apply == live || rt.RawEqual(v, t.Value) {
		t.Value, t.Pending = v, rt.Nil
	} else {
		t.Pending = v
	}
	event := &engine.Event{Name: wire.OnTunableChanged, Args: []rt.Value{rt.String(t.Key), v, rt.Bool(!rt.IsNil(t.Pending))}}
	s.instance.Effect(func() { event.Deliver(s.instance) })
}

// Promote puts the pending values into effect, and gives their keys.
func (s *Set) Promote() (keys []string) {
	for _, t := range s.All {
		if !rt.IsNil(t.Pending) {
			t.Value, t.Pending, keys = t.Pending, rt.Nil, append(keys, t.Key)
		}
	}
	return keys
}
