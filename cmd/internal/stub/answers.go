package stub

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/readyroom/readyroom/internal/lua/syntax"
)

// These patterns guess what a value is from the name of its function or field.
var (
	creatingVerb = verbs("create|spawn|adopt|attach|play|register|subscribe|on")
	questionVerb = verbs("is|has|can|exists")
	listingVerb  = verbs("all|list|catalog|nearby|owned|search")
	lookupVerb   = verbs("get|find|current|closest|state|occupant|owner|driver")
	removingVerb = regexp.MustCompile(`^(remove|delete|destroy|despawn)$`)
	countName    = regexp.MustCompile(`^count|(Count|[bB]alance)$`)
	idName       = regexp.MustCompile(`^id$|Id$`)
	textName     = regexp.MustCompile(`(?i)(name|label|record|model|kind|type|state|status|reason|text)$`)
	positionName = regexp.MustCompile(`(?i)(position|coords)$`)
	axisName     = regexp.MustCompile(`^[xyz]$`)
)

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// verbs returns a pattern for the names that start with one of some verbs. The verb must end where a word of
// a camel-case name does, so that "issue" does not start with "is".
func verbs(choices string) *regexp.Regexp {
	return regexp.MustCompile(`^(` + choices + `)($|[A-Z_])`)
}

// answer is the body of one function of a stand-in.
type answer struct {
	parameters string
	lines      []string
}

func returning(value string) answer { return answer{lines: []string{"return " + value}} }

// answerOf guesses what a function should return, from its name and from what scripts
// do with its result. It answers as an empty world in which every request succeeds.
func answerOf(name string, result *shape) answer {
	switch {
	case result.awaited != nil:
		return returning("resolved(" + valueOf(name, result.awaited, "true") + ")")
	case questionVerb.MatchString(name):
		return returning("false")
	case result.isList, listingVerb.MatchString(name) && len(result.fields) == 0:
		return returning("{}")
	case countName.MatchString(name):
		return returning("0")
	case lookupVerb.MatchString(name) && result.tested && !result.isNumber:
		nothing := returning(`nil, "not_found"`)
		if len(result.fields) > 0 {
			comment := "-- When there is one, callers read " + valueOf(name, result, "")
			nothing.lines = append([]string{comment}, nothing.lines...)
		}
		return nothing
	case lookupVerb.MatchString(name):
		return returning(valueOf(name, result, "{}"))
	case creatingVerb.MatchString(name) && len(result.fields) == 0:
		return returning("nextId()")
	}
	return returning(valueOf(name, result, "true"))
}

// registryAnswer makes the usual functions of a namespace agree with each other, so that
// what `create` has made is there for `get` and `all`. It reports false for any other name.
func registryAnswer(name string, namespace *shape) (a answer, belongs bool) {
	create := namespace.fields["create"]
	createsIDs := create != nil && create.result != nil && len(create.result.fields) == 0
	if !createsIDs {
		return a, false
	}

	switch {
	case name == "create":
		thing := "{}"
		if get := namespace.fields["get"]; get != nil && get.result != nil {
			thing = tableOf(get.result)
		}
		return answer{"definition", []string{"return remember(" + thing + ", definition)"}}, true
	case name == "get":
		return answer{"id", []string{"return things[tonumber(id)]"}}, true
	case name == "exists":
		return answer{"id", []string{"return things[tonumber(id)] ~= nil"}}, true
	case name == "all":
		return returning("everything()"), true
	case removingVerb.MatchString(name):
		return answer{"id", []string{"things[tonumber(id) or 0] = nil", "return true"}}, true
	}
	return a, false
}

// valueOf returns Lua for a value that scripts can use as they do, or the fallback if nothing is known of it.
func valueOf(name string, s *shape, fallback string) string {
	switch {
	case s.isText && len(s.fields) == 0, usesStringMethods(s):
		return quote(name)
	case positionName.MatchString(name):
		return "{ x = 0.0, y = 0.0, z = 0.0 }"
	case len(s.fields) > 0, s.isList:
		return tableOf(s)
	case s.sample != "":
		return quote(s.sample)
	case idName.MatchString(name):
		return "1"
	case s.isNumber, axisName.MatchString(name):
		return "0"
	case textName.MatchString(name):
		return quote(name)
	}
	return fallback
}

// usesStringMethods reports a value on which a method is called. No function can be
// among the results of a stand-in, so only a string has any.
func usesStringMethods(s *shape) bool {
	for _, field := range s.fields {
		if field.result != nil {
			return true
		}
	}
	return false
}

// tableOf returns Lua for a table with every field that scripts read. A field of which nothing is known is false
// if scripts test it, and otherwise 0.
func tableOf(s *shape) string {
	return constructor(s, func(_ int, name string, field *shape) string {
		if field.tested {
			return valueOf(name, field, "false")
		}
		return valueOf(name, field, "0")
	})
}

// dataOf returns Lua for constants of a namespace. Those that are most likely flags or
// an enumeration get a bit each, so that they differ and can be combined.
func dataOf(name string, s *shape) string {
	const bits = 62 // A higher bit would come near the sign of a Lua integer.
	if len(s.fields) == 0 {
		return valueOf(name, s, "{}")
	}
	return constructor(s, func(at int, name string, field *shape) string {
		if len(field.fields) > 0 || field.isList {
			return dataOf(name, field)
		}
		return strconv.Itoa(1 << (at % bits))
	})
}

// constructor returns Lua for a table that has each field of a shape.
func constructor(s *shape, valueOf func(at int, name string, field *shape) string) string {
	var items []string
	for at, name := range s.fieldNames() {
		key := name
		if !isBareKey(name) {
			key = "[" + quote(name) + "]"
		}
		items = append(items, key+" = "+valueOf(at, name, s.fields[name]))
	}
	if len(items) == 0 {
		return "{}"
	}
	return "{ " + strings.Join(items, ", ") + " }"
}

// isBareKey reports whether a name can be a table's key without brackets: an identifier that is no keyword.
func isBareKey(name string) bool {
	return identifier.MatchString(name) && syntax.NewLexer("", name).Next().Kind == syntax.Identifier
}

// quote returns a string as a Lua literal in plain ASCII.
func quote(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&out, `\%03d`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return `"` + out.String() + `"`
}
