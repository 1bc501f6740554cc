package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/readyroom/readyroom/runtime/text"
)

// maxConvertDepth stops a table that refers to itself from filling a recursive Go type.
const maxConvertDepth = 32

// ToValue converts Go data. Slices become lists; structs, and maps with string
// keys, become tables; a nil pointer becomes nil; a function goes through Bind.
// A struct field is named by its `lua` tag, or as in Go with a lower-case
// first letter. The tag ",omitzero" leaves a zero field out.
func ToValue(data any) Value {
	if v, ok := data.(Value); ok {
		return v
	}
	return new(converter).value(reflect.ValueOf(data))
}

// ToValue is the function ToValue for running code, which pays for the memory.
func (t *Thread) ToValue(data any) Value { return t.convert(reflect.ValueOf(data)) }

func (t *Thread) convert(data reflect.Value) Value {
	var c converter
	v := c.value(data)
	t.Allocate(c.bytes)
	return v
}

// converter counts about how much memory its values take.
type converter struct{ bytes int }

func (c *converter) value(data reflect.Value) Value {
	c.bytes += 2 * slotBytes
	switch data.Kind() {
	case reflect.Invalid:
		return Nil
	case reflect.Bool:
		return Bool(data.Bool())
	case reflect.String:
		c.bytes += data.Len()
		return String(data.String())
	case reflect.Func:
		return NewFunction(Bind(data.Interface()))
	case reflect.Pointer, reflect.Interface:
		if data.IsNil() {
			return Nil
		}
		switch known := data.Interface().(type) {
		case Value:
			c.bytes += weigh(known)
			return known
		case *Table:
			c.bytes += weigh(known.Value())
			return known.Value()
		}
		return c.value(data.Elem())
	case reflect.Slice, reflect.Array:
		items := make([]Value, data.Len())
		for i := range items {
			items[i] = c.value(data.Index(i))
		}
		return NewList(items).Value()
	case reflect.Map:
		table, keys := NewTable(0, data.Len()), data.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			table.Set(c.value(key), c.value(data.MapIndex(key)))
		}
		return table.Value()
	case reflect.Struct:
		return c.record(data)
	}
	switch {
	case data.CanInt():
		return Int(data.Int())
	case data.CanUint():
		return Int(data.Uint())
	}
	return Float(data.Float())
}

func (c *converter) record(data reflect.Value) Value {
	shape := shapeOf(data.Type())
	table := shape.model.withSameKeys(slices.Clone(shape.model.raw.Pairs))
	for n, field := range shape.fields {
		v := Nil
		if member := data.FieldByIndex(field.index); !field.omitZero || !member.IsZero() {
			v = c.value(member)
		}
		table.raw.Pairs[2*n+1] = v
	}
	c.bytes += table.bytes()
	return table.Value()
}

// FromValue fills the Go value that target points to. Numbers and strings
// convert as they do for Lua's own functions, and a Go bool takes nil as false.
// A table for a struct may leave out fields not tagged ",required", and may have others, unless one
// looks like a misspelling.
func FromValue(v Value, target any) error { return fromValue(v, reflect.ValueOf(target).Elem(), 0) }

func mismatch(want string, v Value) error {
	return fmt.Errorf("%s expected, got %s", want, TypeName(v))
}

func fromValue(v Value, target reflect.Value, depth int) error {
	switch kind := target.Kind(); {
	case kind == reflect.Interface:
		target.Set(reflect.ValueOf(v))
	case kind == reflect.Bool:
		b, ok := v.(Bool)
		if !ok && !IsNil(v) {
			return mismatch("boolean", v)
		}
		target.SetBool(bool(b))
	case kind == reflect.String:
		s, ok := AsString(v)
		if !ok {
			return mismatch("string", v)
		}
		target.SetString(s)
	case target.CanInt(), target.CanUint(), target.CanFloat():
		return numberFromValue(v, target)
	case target.Type() == reflect.TypeFor[*Function]():
		if _, ok := v.(*Function); !ok {
			return mismatch("function", v)
		}
		target.Set(reflect.ValueOf(v))
	case kind == reflect.Pointer && target.Type() != reflect.TypeFor[*Table]():
		if !IsNil(v) {
			target.Set(reflect.New(target.Type().Elem()))
			return fromValue(v, target.Elem(), depth)
		}
	default:
		return tableFromValue(v, target, depth+1)
	}
	return nil
}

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

func tableFromValue(v Value, target reflect.Value, depth int) error {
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
		target.Set(reflect.MakeSlice(target.Type(), table.Len(), table.Len()))
		for i, item := range table.Items() {
			if err := fromValue(item, target.Index(i), depth); err != nil {
				return fmt.Errorf("item %d: %w", i+1, err)
			}
		}
	case reflect.Map:
		target.Set(reflect.MakeMap(target.Type()))
		for key, v := range table.All() {
			name, item := reflect.New(target.Type().Key()).Elem(), reflect.New(target.Type().Elem()).Elem()
			if err := cmp.Or(fromValue(key, name, depth), fromValue(v, item, depth)); err != nil {
				return fmt.Errorf("field '%v': %w", name, err)
			}
			target.SetMapIndex(name, item)
		}
	default:
		return structFromTable(table, target, depth)
	}
	return nil
}

func structFromTable(table *Table, target reflect.Value, depth int) error {
	fields := shapeOf(target.Type()).fields
	var absent []string
	for _, field := range fields {
		v := table.Get(field.key)
		if IsNil(v) && !field.required {
			absent = append(absent, field.key.String())
		} else if err := fromValue(v, target.FieldByIndex(field.index), depth); err != nil {
			return fmt.Errorf("field '%s': %w", field.key, err)
		}
	}
	const shortestTypo = 5 // shorter names are all near one another
	for key := range table.Keyed() {
		name, _ := key.(String)
		if len(name) < shortestTypo || slices.ContainsFunc(fields, func(f structField) bool { return f.key == key }) {
			continue
		}
		if hint := text.Suggest(string(name), absent); hint != "" {
			return fmt.Errorf("unknown field '%s'%s", string(name), hint)
		}
	}
	return nil
}

type structField struct {
	key                Value
	index              []int
	omitZero, required bool
}

type structShape struct {
	fields []structField
	model  *Table // has the keys of the fields
}

// shapes memoises shapeOf. What it holds follows from the types alone.
var shapes sync.Map

func shapeOf(structure reflect.Type) *structShape {
	if known, ok := shapes.Load(structure); ok {
		return known.(*structShape)
	}
	shape := &structShape{model: NewTable(0, 0)}
	for _, field := range reflect.VisibleFields(structure) {
		name, option, _ := strings.Cut(field.Tag.Get("lua"), ",")
		if field.IsExported() && !field.Anonymous && name != "-" {
			key := Value(String(cmp.Or(name, strings.ToLower(field.Name[:1])+field.Name[1:])))
			shape.fields = append(shape.fields, structField{key, field.Index, option == "omitzero", option == "required"})
			shape.model.Set(key, key)
		}
	}
	shapes.Store(structure, shape)
	return shape
}
