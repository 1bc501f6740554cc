// Package jsonc reads JSON files that people write, with comments and trailing
// commas, into structs. Its errors name the file, the line and the field.
//
// A field's tag `range:"1,240"` or `oneof:"text,json"` limits its values, or those of its items.
package jsonc

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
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

// parse returns the syntax tree of a file, with its comments and trailing commas blanked out.
func parse(name string, data []byte) (hujson.Value, error) {
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxBrackets {
		message := fmt.Sprintf("more than %d objects and lists", maxBrackets)
		return hujson.Value{}, &Error{File: name, Line: 1, Column: 1, Message: message}
	}
	tree, err := hujson.Parse(append(slices.Clip(data), '\n')) // A last comment needs its line ended.
	if err != nil {
		return tree, syntaxError(name, err)
	}
	tree.Standardize()
	return tree, nil
}

// syntaxError turns an error of hujson, which has its place only in its text, into an *Error.
func syntaxError(name string, err error) *Error {
	place, message, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
	fault := &Error{File: name, Line: 1, Column: 1, Message: message}
	_, _ = fmt.Sscanf(place, "line %d, column %d", &fault.Line, &fault.Column)

	// The text of a literal is left out, since it may be a password.
	if strings.HasPrefix(message, `invalid literal: "`) {
		fault.Message = `invalid string; write a backslash as \\, and a tab or line break as \t or \n`
	} else if strings.HasPrefix(message, "invalid literal") {
		fault.Message = "invalid value; text needs double quotes, and true, false and null are in lower case"
	}
	return fault
}

// Value reads a text as a Lua value, and refuses an object that has a key twice.
// allocate, which may be nil, is as in luajson.Decoder.
func Value(name string, data []byte, maxBytes int, allocate func(int)) (rt.Value, error) {
	data, err := text.Read(bytes.NewReader(data), name, maxBytes)
	if err != nil {
		return rt.Nil, err
	}
	if !jsontext.Value(data).IsValid() {
		data, err = standardize(name, withLineFeeds(data))
		if err != nil {
			return rt.Nil, err
		}
	}
	return luajson.Decoder{Allocate: allocate}.Decode(data)
}

// standardize returns a text as plain JSON, or an *Error that says where it is not valid.
func standardize(name string, data []byte) ([]byte, error) {
	tree, err := parse(name, data)
	if err != nil {
		return nil, err
	}
	standard := jsontext.Value(tree.Pack())

	// Compacting a copy finds the faults that hujson lets through, with their place.
	copied := standard.Clone()
	err = copied.Compact(jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(false))
	fault, isInvalid := errors.AsType[*jsontext.SyntacticError](err)
	if !isInvalid {
		return standard, nil
	}

	d := decoder{name: name, data: data}
	at := hujson.Value{StartOffset: min(int(fault.ByteOffset), len(data))}
	path := strings.Split(string(fault.JSONPointer), "/")[1:]
	if len(path) > luajson.MaxDepth {
		return nil, d.fault(at, "", "nested over %d deep", luajson.MaxDepth)
	}
	return nil, d.fault(at, strings.Join(path, "."), "%s", fault.Err)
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

// decoder fills Go values from the syntax tree of one file, whose name and text it keeps for its errors.
type decoder struct {
	name string
	data []byte
}

// fault returns an *Error at a node. path, unless it is "", names the field, as in network.listen.
func (d decoder) fault(at hujson.Value, path, format string, args ...any) error {
	before := d.data[:at.StartOffset]
	message := fmt.Sprintf(format, args...)
	if path != "" {
		message = path + ": " + message
	}
	return &Error{
		File:    d.name,
		Line:    bytes.Count(before, []byte("\n")) + 1,
		Column:  len(before) - bytes.LastIndexByte(before, '\n'),
		Message: message,
	}
}

// value fills target from a node, and checks it against the tag of the field that it belongs to.
func (d decoder) value(node hujson.Value, target reflect.Value, path string, tag reflect.StructTag) error {
	if node.Value.Kind() == 'n' {
		return nil // A null leaves the default.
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

// object fills a struct from an object, and refuses a key that is unknown or given twice.
func (d decoder) object(object *hujson.Object, target reflect.Value, path string) error {
	var names []string
	for field := range target.Type().Fields() {
		names = append(names, Name(field))
	}
	seen := map[string]bool{}
	for _, member := range object.Members {
		name := member.Name.Value.(hujson.Literal).String()
		index := slices.Index(names, name)
		inner := strings.TrimPrefix(path+"."+name, ".")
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

// Name returns the key that a struct field has in a file.
func Name(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// describe says, for an error, what a value of a type looks like in a file.
func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string in quotes"
	case reflect.Slice:
		return "a list in [ ]"
	case reflect.Map:
		if t.Elem().Kind() == reflect.Slice {
			return "an object in { } of lists in [ ]"
		}
		return "an object in { } of strings, numbers and booleans"
	case reflect.Struct:
		return "an object in { }"
	case reflect.Float64:
		return "a number"
	}
	return "a whole number"
}
