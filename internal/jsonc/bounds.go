package jsonc

import (
	"fmt"
	"reflect"
)

// CheckBounds applies the range and oneof tags of a struct, given by pointer, to values that a program has set.
// Decode does the same for the values in a file. The error names the first field that is out of bounds.
func CheckBounds(settings any) error { return checkFields(reflect.ValueOf(settings).Elem(), "") }

func checkFields(section reflect.Value, prefix string) error {
	for field, value := range section.Fields() {
		switch {
		case value.Kind() == reflect.Struct:
			if err := checkFields(value, prefix+Name(field)+"."); err != nil {
				return err
			}
		case value.Kind() != reflect.Slice && value.Kind() != reflect.Map:
			if problem := check(value, field.Tag); problem != "" {
				return fmt.Errorf("%s%s %s", prefix, Name(field), problem)
			}
		}
	}
	return nil
}
