package tunables

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// impliedType returns the type of a tunable whose declaration names none.
func (t *Tunable) impliedType() string {
	if len(t.Choices) > 0 {
		return "enum"
	}
	if rt.IsNil(t.Value) {
		return ""
	}
	return rt.TypeName(t.Value)
}

// convert returns a value, which may be text that someone typed, as the tunable's type.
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
		choices := cmp.Or(strings.Join(names, ", "), "its choices, but it has none")
		return rt.Nil, fmt.Errorf("expected one of %s", choices)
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

// ParseBool reads true, 1, yes or on and their opposites, in any letter case.
func ParseBool(word string) (value, ok bool) {
	switch strings.ToLower(strings.TrimSpace(word)) {
	case "true", "1", "yes", "on":
		return true, true
	case "false", "0", "no", "off":
		return false, true
	}
	return false, false
}

// Text returns a value as people type it.
func Text(v rt.Value) string {
	if s, ok := rt.AsString(v); ok {
		return s
	}
	return v.String()
}
