package stub

import (
	"cmp"
	"maps"
	"slices"
)

// shape records what scripts do with a value, from which follows what a stand-in should provide. A nil shape is
// a value of no interest, and field, call and await return nil for it.
type shape struct {
	// fields has the fields that scripts read.
	fields map[string]*shape
	// result is the shape of the value's result, or nil if it is never called.
	result *shape
	// awaited is the shape of what the value resolves to, or nil if it is never awaited as a promise.
	awaited *shape

	// These say that scripts iterate over the value, do arithmetic with it, or concatenate it.
	isList, isNumber, isText bool
	// tested says that scripts check for nil or false, and so can do without the value.
	tested bool
	// sample is the first string that the value is compared with, or "".
	sample string

	// helper is set for a function that the scripts define themselves.
	helper *helper
	// choices are the namespaces of which the value is one, as after `isNpc and Open77.npcs or Open77.props`.
	choices []*shape
}

// field records that a field is read, and returns the field's shape.
func (s *shape) field(name string) *shape {
	if s == nil {
		return nil
	}
	if s.fields == nil {
		s.fields = map[string]*shape{}
	}
	if s.fields[name] == nil {
		s.fields[name] = &shape{}
	}
	return s.fields[name]
}

// call records that the value is called, and returns the shape of the result.
func (s *shape) call() *shape {
	if s == nil {
		return nil
	}
	if s.helper != nil {
		return s.helper.result
	}
	if s.result == nil {
		s.result = &shape{}
	}
	return s.result
}

// await records that the value is awaited, and returns the shape of what it resolves to.
func (s *shape) await() *shape {
	if s == nil {
		return nil
	}
	if s.awaited == nil {
		s.awaited = &shape{}
	}
	return s.awaited
}

func (s *shape) fieldNames() []string { return slices.Sorted(maps.Keys(s.fields)) }

// absorb adds all that scripts do with another value.
func (s *shape) absorb(other *shape) {
	s.isList = s.isList || other.isList
	s.isNumber = s.isNumber || other.isNumber
	s.isText = s.isText || other.isText
	s.tested = s.tested || other.tested
	s.sample = cmp.Or(s.sample, other.sample)
	for name, field := range other.fields {
		s.field(name).absorb(field)
	}
	if other.result != nil {
		s.call().absorb(other.result)
	}
	if other.awaited != nil {
		s.await().absorb(other.awaited)
	}
}
