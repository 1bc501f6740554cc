// Package jsonc reads JSON files that people write, with comments and trailing
// commas, into structs. Its errors name the file, the line and the field.
//
// A field's tag `range:"1,240"` or `oneof:"text,json"` limits its values.
package jsonc

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"github.com/readyroom/readyroom/internal/lua/luajson"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// MaxBytes limits one file.
const MaxBytes = 1 << 20

// maxBrackets bounds the nesting that the recursive parser can be led into.
const maxBrackets = 100000

// Error is a fault at a place in a file.
type Error struct {
	File         string
	Line, Column int
	Message      string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Load fills target from a file. Fields that the file leaves out keep their values.
func Load(path string, target any) error {
	data, err := text.ReadPath(path, MaxBytes)
	if err != nil {
		return err
	}
	return Decode(path, data, target)
}

// withLineFeeds ends every line with a line feed, which alone ends a // comment for the parser.
func withLineFeeds(data []byte) []byte {
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
}

func parse(name string, data []byte) (hujson.Value, error) {
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxBrackets {
		return hujson.Value{}, &Error{name, 1, 1, fmt.Sprintf("more than %d objects and lists", maxBrackets)}
	}
	tree, err := hujson.Parse(append(slices.Clip(data), '\n')) // a last comment needs its line ended
	if err != nil {
		fault := &Error{File: name, Line: 1, Column: 1}
		place, message, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
		_, _ = fmt.Sscanf(place, "line %d, column %d", &fault.Line, &fault.Column)
		// The text of a literal is left out, since it may be a password.
		fault.Message = message
		if strings.HasPrefix(message, `invalid literal: "`) {
			fault.Message = `invalid string; write a backslash as \\, and a tab or line break as \t or \n`
		} else if strings.HasPrefix(message, "invalid literal") {
			fault.Message = "invalid value; text needs double quotes, and true, false and null are in lower case"
		}
		return tree, fault
	}
	tree.Standardize()
	return tree, nil
}

// Value reads a text as a Lua value, and refuses an object that has a key twice.
// allocate, which may be nil, is as in luajson.Decoder.
func Value(name string, data []byte, maxBytes int, allocate func(int)) (rt.Value, error) {
	data, err := text.Read(bytes.NewReader(data), name, maxBytes)
	if err != nil {
		return rt.Nil, err
	}
	if !jsontext.Value(data).IsValid() {
		data = withLineFeeds(data)
		tree, err := parse(name, data)
		if err != nil {
			return rt.Nil, err
		}
		standard := jsontext.Value(tree.Pack())
		if fault, ok := errors.AsType[*jsontext.SyntacticError](new(standard.Clone()).Compact(jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(false))); ok {
			at := hujson.Value{StartOffset: min(int(fault.ByteOffset), len(data))}
			path := strings.Split(string(fault.JSONPointer), "/")[1:]
			if len(path) > luajson.MaxDepth {
				return rt.Nil, decoder{name, data}.fault(at, "", "nested over %d deep", luajson.MaxDepth)
			}
			return rt.Nil, decoder{name, data}.fault(at, strings.Join(path, "."), "%s", fault.Err)
		}
		data = standard
	}
	return luajson.Decoder{Allocate: allocate}.Decode(data)
}

// Decode is Load for text that is already read. An empty file sets nothing.
func Decode(name string, data []byte, target any) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	data = withLineFeeds(data)
	tree, err := parse(name, data)
	if err != nil {
		return err
	}
	return decoder{name, data}.value(tree, reflect.ValueOf(target).Elem(), "", "")
}

type decoder struct {
	name string
	data []byte
}

func (d decoder) fault(at hujson.Value, path, format string, args ...any) error {
	before := d.data[:at.StartOffset]
	message := fmt.Sprintf(format, args...)
	if path != "" {
		message = path + ": " + message
	}
	return &Error{d.name, bytes.Count(before, []byte("\n")) + 1, len(before) - bytes.LastIndexByte(before, '\n'), message}
}

func (d decoder) value(node hujson.Value, target reflect.Value, path string, tag reflect.StructTag) error {
	if node.Value.Kind() == 'n' {
		return nil // null leaves the default
	}
	if object, ok := node.Value.(*hujson.Object); ok && target.Kind() == reflect.Struct {
		return d.object(object, target, path)
	}
	if array, ok := node.Value.(*hujson.Array); ok && target.Kind() == reflect.Slice {
		target.Set(reflect.MakeSlice(target.Type(), len(array.Elements), len(array.Elements)))
		for i, element := range array.Elements {
			if err := d.value(element, target.Index(i), fmt.Sprintf("%s[%d]", path, i), tag); err != nil {
				return err
			}
		}
		return nil
	}
	// The value is not quoted back, since it may be a secret.
	if err := json.Unmarshal(node.Pack(), target.Addr().Interface()); err != nil {
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return d.fault(node, path, "%s", syntax.Err)
		}
		return d.fault(node, path, "expected %s", describe(target.Type()))
	}
	if problem := check(target, tag); problem != "" {
		return d.fault(node, path, "%s", problem)
	}
	return nil
}

func (d decoder) object(object *hujson.Object, target reflect.Value, path string) error {
	var names []string
	for field := range target.Type().Fields() {
		names = append(names, Name(field))
	}
	seen := map[string]bool{}
	for _, member := range object.Members {
		name := member.Name.Value.(hujson.Literal).String()
		index, inner := slices.Index(names, name), strings.TrimPrefix(path+"."+name, ".")
		switch {
		case name == "$schema":
			continue
		case index < 0:
			return d.fault(member.Name, "", "unknown key %q%s", inner, text.Suggest(name, names))
		case seen[name]:
			return d.fault(member.Name, inner, "given twice")
		}
		seen[name] = true
		if err := d.value(member.Value, target.Field(index), inner, target.Type().Field(index).Tag); err != nil {
			return err
		}
	}
	return nil
}

// Name gives a struct field's key.
func Name(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// rangeOf gives the bounds in a field's tag, if it has them.
func rangeOf(tag reflect.StructTag) (low, high float64, bounded bool) {
	from, to, bounded := strings.Cut(tag.Get("range"), ",")
	low, _ = strconv.ParseFloat(from, 64)
	high, _ = strconv.ParseFloat(to, 64)
	return low, high, bounded
}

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

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string in quotes"
	case reflect.Slice:
		return "a list in [ ]"
	case reflect.Map:
		return "an object in { } of strings, numbers and booleans"
	case reflect.Struct:
		return "an object in { }"
	case reflect.Float64:
		return "a number"
	}
	return "a whole number"
}
