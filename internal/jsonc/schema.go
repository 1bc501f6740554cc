package jsonc

import (
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Schema returns the JSON Schema of the files that Load accepts for a struct, whose values are the defaults.
// descriptions holds the text that an editor shows for each field, under a dotted path such as network.listen.
func Schema(defaults any, descriptions map[string]string) []byte {
	schema := schemaOf(reflect.ValueOf(defaults), "", "", descriptions)
	schema["$schema"] = "http://json-schema.org/draft-07/schema#"
	schema["allowComments"] = true
	schema["allowTrailingCommas"] = true
	schema["properties"].(map[string]any)["$schema"] = map[string]any{"type": "string"}
	data, _ := json.Marshal(schema, json.Deterministic(true), jsontext.WithIndent("  "))
	return append(data, '\n')
}

// schemaOf returns the schema of the value at a dotted path, whose field has a tag.
func schemaOf(v reflect.Value, tag reflect.StructTag, path string, descriptions map[string]string) map[string]any {
	schema := map[string]any{"type": "integer"}
	switch v.Kind() {
	case reflect.Struct:
		properties := map[string]any{}
		for field, value := range v.Fields() {
			fieldPath := strings.TrimPrefix(path+"."+Name(field), ".")
			properties[Name(field)] = schemaOf(value, field.Tag, fieldPath, descriptions)
		}
		return map[string]any{"type": "object", "properties": properties, "additionalProperties": false}
	case reflect.Map:
		schema["type"] = "object"
		schema["additionalProperties"] = map[string]any{"type": []string{"string", "number", "boolean"}}
		if element := v.Type().Elem(); element.Kind() == reflect.Slice {
			schema["additionalProperties"] = schemaOf(reflect.Zero(element), "", path, nil)
		}
	case reflect.Slice:
		schema["type"] = "array"
		schema["items"] = schemaOf(reflect.Zero(v.Type().Elem()), tag, path, nil)
		tag = "" // It limits the items, and not the list.
	case reflect.String:
		schema["type"] = "string"
	case reflect.Bool:
		schema["type"] = "boolean"
	case reflect.Float64:
		schema["type"] = "number"
	}
	if description := descriptions[path]; description != "" {
		schema["description"] = description
		schema["default"] = v.Interface()
	}
	if choices := tag.Get("oneof"); choices != "" {
		schema["enum"] = strings.Split(choices, ",")
	}
	if low, high, bounded := rangeOf(tag); bounded {
		schema["minimum"], schema["maximum"] = low, high
	}
	return schema
}
