package stub

import (
	"cmp"
	"maps"
	"slices"
)

// shape is what scripts do with a value, from which follows what it should be.
// Its methods take a nil shape, which is a value of no interest, and give nil for it.
type shape struct {
	fields  map[string]*shape // that are read
	result  *shape            // of a call, if it is called
	awaited *shape            // what it gives, if it is awaited as a promise

	isList, isNumber, isText bool
	// tested says that scripts check for nil or false, and so can do without it.
	tested bool
	// sample is the first string that it is compared with.
	sample string

	// helper is set for a function that the scripts define themselves.
	helper *helper
	// choices are the namespaces of which the value is one, as after `isNpc and Open77.npcs or Open77.props`.
	choices []*shape
}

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

func (s *shape) call() *shape {
	if s == nil {
		return nil
	}
	if s.helper != nil {
		return s.helper.gives
	}
	if s.result == nil {
		s.result = &shape{}
	}
	return s.result
}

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
