package runtime

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
)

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

// ToValue is like the function ToValue, but charges the running task for the memory.
func (t *Thread) ToValue(data any) Value { return t.convert(reflect.ValueOf(data)) }

func (t *Thread) convert(data reflect.Value) Value {
	var c converter
	v := c.value(data)
	t.Allocate(c.bytes)
	return v
}

// converter turns Go data into Lua values, and counts roughly how much memory they take.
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
		case *Function:
			return known.Value()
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
		table := NewTable(0, data.Len())
		keys := data.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			table.Set(c.value(key), c.value(data.MapIndex(key)))
		}
		return table.Value()
	case reflect.Struct:
		if known, isValue := reflect.TypeAssert[Value](data); isValue {
			c.bytes += weigh(known)
			return known
		}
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

// record converts a struct to a table that shares its keys with all others of that Go type.
func (c *converter) record(data reflect.Value) Value {
	shape := shapeOf(data.Type())
	table := shape.keys.NewTable(shape.keys.model.keys)
	for n, field := range shape.fields {
		v := Nil
		if member := data.FieldByIndex(field.index); !field.omitZero || !member.IsZero() {
			v = c.value(member)
		}
		table.values[n] = v
	}
	c.bytes += table.bytes()
	return table.Value()
}

// structField describes one field of a Go struct as Lua sees it.
type structField struct {
	key                Value
	index              []int
	omitZero, required bool
}

// structShape describes a Go struct type as Lua sees it.
type structShape struct {
	fields []structField
	keys   Shape
	// hasOptions says that some field may be left out.
	hasOptions bool
}

// shapes memoises shapeOf. What it holds follows from the types alone.
var shapes sync.Map

func shapeOf(structure reflect.Type) *structShape {
	if known, ok := shapes.Load(structure); ok {
		return known.(*structShape)
	}
	shape := new(structShape)
	var names []string
	for _, field := range reflect.VisibleFields(structure) {
		name, option, _ := strings.Cut(field.Tag.Get("lua"), ",")
		if !field.IsExported() || field.Anonymous || name == "-" {
			continue
		}
		name = cmp.Or(name, strings.ToLower(field.Name[:1])+field.Name[1:])
		names = append(names, name)
		shape.fields = append(shape.fields, structField{
			key:      Name(name),
			index:    field.Index,
			omitZero: option == "omitzero",
			required: option == "required",
		})
		shape.hasOptions = shape.hasOptions || option != "required"
	}
	shape.keys = shapeOfNames(names)
	shapes.Store(structure, shape)
	return shape
}
