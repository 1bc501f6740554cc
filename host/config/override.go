package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/readyroom/readyroom/internal/jsonc"
)

// Set changes one setting, as the flag --set does. An override has the form network.maximumPlayers=10.
//
// The value is JSON, with two shortcuts for the command line. A string needs no quotes, and a list of strings may be
// written as a,b.
func (c *Config) Set(override string) error {
	path, value, found := strings.Cut(override, "=")
	if !found {
		return fmt.Errorf("--set %s: expected the form section.key=value", path)
	}

	// The override becomes a small settings file, so that it passes the same checks as server.jsonc.
	keys := strings.Split(path, ".")
	document := valueAsJSON(value, kindAt(reflect.TypeFor[Config](), keys))
	for _, key := range slices.Backward(keys) {
		document = "{" + quote(key) + ":" + document + "}"
	}

	err := jsonc.Decode("", []byte(document), c)
	if fault, ok := errors.AsType[*jsonc.Error](err); ok {
		// A file name and a line number would mean nothing here.
		return fmt.Errorf("--set: %s", fault.Message)
	}
	return err
}

// kindAt returns the kind of the setting that keys lead to within section. Keys that lead to no setting count as
// a string.
func kindAt(section reflect.Type, keys []string) reflect.Kind {
	if len(keys) == 0 {
		return section.Kind()
	}

	if section.Kind() == reflect.Map {
		return kindAt(section.Elem(), keys[1:])
	}
	if section.Kind() == reflect.Struct {
		for field := range section.Fields() {
			if jsonc.Name(field) == keys[0] {
				return kindAt(field.Type, keys[1:])
			}
		}
	}
	return reflect.String
}

// valueAsJSON expands the shortcuts of [Config.Set] in the value for a setting of the given kind.
func valueAsJSON(value string, kind reflect.Kind) string {
	isJSON := jsontext.Value(value).IsValid()
	isJSONList := isJSON && strings.HasPrefix(value, "[")
	isJSONString := isJSON && strings.HasPrefix(value, `"`)

	switch {
	case kind == reflect.Slice && !isJSONList:
		return listAsJSON(value)
	case kind == reflect.String && !isJSONString, !isJSON:
		return quote(value)
	default:
		return value
	}
}

// listAsJSON turns text such as a,b into a JSON list of strings.
func listAsJSON(value string) string {
	items := strings.FieldsFunc(value, func(r rune) bool { return r == ',' })
	for i, item := range items {
		items[i] = quote(strings.TrimSpace(item))
	}
	return "[" + strings.Join(items, ",") + "]"
}

// quote returns s as a JSON string. Bytes that are not UTF-8 become the replacement character.
func quote(s string) string {
	quoted, _ := jsontext.AppendQuote(nil, s)
	return string(quoted)
}
