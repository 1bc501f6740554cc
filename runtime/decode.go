package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/readyroom/readyroom/internal/text"
)

// maxConvertDepth stops a table that refers to itself from filling a recursive Go type.
const maxConvertDepth = 32

// What decoding spends, in instructions: for an item of a list, and for describing a field that is not known.
const (
	decodeItemCost   = 8
	unknownFieldCost = 200
)

// maxShownName is how many bytes of an unknown field's name a message shows.
const maxShownName = 64

// FromValue fills the Go value that target points to. Numbers and strings
// convert as they do for Lua's own functions, and a Go bool takes nil as false.
//
// A table for a struct may leave out the fields that are not tagged ",required".
// It may have other fields too, unless one looks like a misspelling.
func FromValue(v Value, target any) error {
	return new(decoder).value(v, reflect.ValueOf(target).Elem(), 0)
}

// FromValue is like the function FromValue, but charges the running task. If the VM's owner is an Adviser, an
// unknown field is reported to it and is not an error.
func (t *Thread) FromValue(v Value, target any) error {
	return t.decode(v, reflect.ValueOf(target).Elem())
}

func (t *Thread) decode(v Value, target reflect.Value) error {
	adviser, lenient := t.vm.Owner.(Adviser)
	d := decoder{lenient: lenient}
	err := d.value(v, target, 0)
	t.Charge(d.cost)
	if err == nil && len(d.unknown) > 0 {
		adviser.Advise(t.Site(), t.calleeName()+" ignores "+strings.Join(d.unknown, ", and "))
	}
	return err
}

// decoder fills Go values from Lua values.
type decoder struct {
	// lenient makes an unknown field no error. The first few are described in unknown.
	lenient bool
	unknown []string
	// cost is the work so far, in instructions.
	cost int
}

func mismatch(want string, v Value) error {
	return fmt.Errorf("%s expected, got %s", want, TypeName(v))
}

func (d *decoder) value(v Value, target reflect.Value, depth int) error {
	switch kind := target.Kind(); {
	case kind == reflect.Interface:
		target.Set(reflect.ValueOf(v))
	case target.Type() == reflect.TypeFor[Value]():
		*target.Addr().Interface().(*Value) = v
	case kind == reflect.Bool:
		b, ok := v.Bool()
		if !ok && !IsNil(v) {
			return mismatch("boolean", v)
		}
		target.SetBool(b)
	case kind == reflect.String:
		s, ok := AsString(v)
		if !ok {
			return mismatch("string", v)
		}
		if depth > 0 {
			d.cost += len(s) / 2 // A function checks or cleans the text of a field.
		}
		target.SetString(s)
	case target.CanInt(), target.CanUint(), target.CanFloat():
		digits, _ := v.Text()
		d.cost += len(digits) / 4
		return numberFromValue(v, target)
	case target.Type() == reflect.TypeFor[*Function]():
		function, ok := v.Function()
		if !ok {
			return mismatch("function", v)
		}
		target.Set(reflect.ValueOf(function))
	case kind == reflect.Pointer && target.Type() != reflect.TypeFor[*Table]():
		if !IsNil(v) {
			target.Set(reflect.New(target.Type().Elem()))
			return d.value(v, target.Elem(), depth)
		}
	default:
		return d.table(v, target, depth+1)
	}
	return nil
}

// numberFromValue sets a Go integer or float, and refuses a number that does not fit.
func numberFromValue(v Value, target reflect.Value) error {
	f, ok := ToFloat(v)
	n, whole := ToInt(v)
	switch {
	case !ok:
		return mismatch("number", v)
	case target.CanFloat():
		target.SetFloat(f)
	case !whole:
		return errors.New("number has no integer representation")
	case target.CanInt() && !target.OverflowInt(n):
		target.SetInt(n)
	case target.CanUint() && n >= 0 && !target.OverflowUint(uint64(n)):
		target.SetUint(uint64(n))
	default:
		return errors.New("number out of range")
	}
	return nil
}

// table fills a *Table, slice, map or struct.
func (d *decoder) table(v Value, target reflect.Value, depth int) error {
	table, ok := AsTable(v)
	switch {
	case !ok:
		return mismatch("table", v)
	case depth > maxConvertDepth:
		return errors.New("table nested too deeply")
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.ValueOf(table))
	case reflect.Slice:
		d.cost += table.Len() * decodeItemCost
		target.Set(reflect.MakeSlice(target.Type(), table.Len(), table.Len()))
		for i, item := range table.Items() {
			if err := d.value(item, target.Index(i), depth); err != nil {
				return fmt.Errorf("item %d: %w", i+1, err)
			}
		}
	case reflect.Map:
		d.cost += table.Slots() * 4 * decodeItemCost
		target.Set(reflect.MakeMap(target.Type()))
		for key, v := range table.All() {
			name := reflect.New(target.Type().Key()).Elem()
			item := reflect.New(target.Type().Elem()).Elem()
			if err := cmp.Or(d.value(key, name, depth), d.value(v, item, depth)); err != nil {
				return fmt.Errorf("field '%v': %w", name, err)
			}
			target.SetMapIndex(name, item)
		}
	default:
		return d.record(table, target, depth)
	}
	return nil
}

// record fills a struct.
func (d *decoder) record(table *Table, target reflect.Value, depth int) error {
	shape := shapeOf(target.Type())
	for _, field := range shape.fields {
		v := table.Get(field.key)
		if IsNil(v) && !field.required {
			continue
		}
		if err := d.value(v, target.FieldByIndex(field.index), depth); err != nil {
			return fmt.Errorf("field '%s': %w", field.key, err)
		}
	}
	// A struct that requires all its fields, such as a position, is data and no
	// table of options. It is often cut from a larger record.
	if !shape.hasOptions {
		return nil
	}
	return d.unknownFields(table, shape)
}

// unknownFields looks for string keys that the struct has no field for. A lenient decoder notes them. Any
// other decoder returns an error for a key that looks like a misspelling.
func (d *decoder) unknownFields(table *Table, shape *structShape) error {
	const mostDescribed = 4
	for key := range table.Keyed() {
		d.cost++
		name, isName := key.Text()
		if !isName || shape.keys.model.find(key) >= 0 {
			continue
		}
		if len(d.unknown) == mostDescribed {
			break
		}
		d.cost += unknownFieldCost + len(name)/4
		hint := shape.suggest(name, table)
		problem := fmt.Sprintf("unknown field '%s'%s", text.Truncate(name, maxShownName), hint)
		if d.lenient {
			d.unknown = append(d.unknown, "the "+problem)
		} else if hint != "" {
			return errors.New(problem)
		}
	}
	return nil
}

// suggest names the field, among those that the table lacks, of which name may be a misspelling.
func (shape *structShape) suggest(name string, table *Table) string {
	const shortestTypo = 5 // Shorter names are all near one another.
	if len(name) < shortestTypo {
		return ""
	}
	var absent []string
	for _, field := range shape.fields {
		if IsNil(table.Get(field.key)) {
			absent = append(absent, field.key.String())
		}
	}
	return text.Suggest(name, absent)
}
