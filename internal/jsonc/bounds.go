package jsonc

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// CheckBounds applies the range and oneof tags of a struct, given by pointer, to values that a program has set.
// Decode does the same for the values in a file. The error names the first field that is out of bounds.
func CheckBounds(settings any) error { return checkFields(reflect.ValueOf(settings).Elem()) }

// checkFields runs for every host, and so for every test case. It makes a field's name only for an error.
func checkFields(section reflect.Value) error {
	for field, value := range section.Fields() {
		switch {
		case value.Kind() == reflect.Struct:
			if err := checkFields(value); err != nil {
				return fmt.Errorf("%s.%w", Name(field), err)
			}
		case value.Kind() != reflect.Slice && value.Kind() != reflect.Map:
			if problem := check(value, field.Tag); problem != "" {
				return fmt.Errorf("%s %s", Name(field), problem)
			}
		}
	}
	return nil
}

// check returns how a value breaks its field's oneof or range tag, or "".
func check(v reflect.Value, tag reflect.StructTag) (problem string) {
	if choices := tag.Get("oneof"); choices != "" && !slices.Contains(strings.Split(choices, ","), v.String()) {
		return "must be one of " + strings.ReplaceAll(choices, ",", ", ")
	}
	if low, high, bounded := rangeOf(tag); bounded {
		if n := v.Convert(reflect.TypeFor[float64]()).Float(); n < low || n > high {
			return "must be from " + strings.Replace(tag.Get("range"), ",", " to ", 1)
		}
	}
	return ""
}

// rangeOf returns the bounds in a field's range tag, if it has that tag.
func rangeOf(tag reflect.StructTag) (low, high float64, bounded bool) {
	from, to, bounded := strings.Cut(tag.Get("range"), ",")
	if !bounded {
		return 0, 0, false
	}
	low, _ = strconv.ParseFloat(from, 64)
	high, _ = strconv.ParseFloat(to, 64)
	return low, high, true
}
